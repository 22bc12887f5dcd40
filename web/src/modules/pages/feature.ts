import { BookOpen } from "lucide";
import { OwnAgentSections } from "@/identity/accounts/slots";
import { fill } from "@/kit/features/slots";
import type { Feature } from "@/kit/features/types";
import { t } from "@/kit/lib/i18n";
import { href } from "@/kit/state/router";
import { hasModule } from "@/kit/state/session";
import { lazy } from "@/kit/ui/Page";
import { words } from "./words";

declare module "@/kit/api/load" {
  interface Topics {
    page: true;
  }
}

const name = () => t("Pages", "Seiten");
const AgentPages = lazy(async () => (await import("./AgentPages")).AgentPages);

export const pages = {
  module: { id: "pages", name },
  pages: [
    {
      path: "pages",
      Page: lazy(async () => (await import("./PagesPage")).PagesPage),
      label: name,
      icon: BookOpen,
      position: 45,
    },
  ],
  slots: [fill(OwnAgentSections, AgentPages, () => hasModule("pages"))],
  words,
  inbox: {
    owns: (item) => !!item.page,
    isChangedBy: (item, { page, page_id }) => item.page?.id === (page?.id ?? page_id),
    doneWhenOpened: true,
  },
  search: {
    placeOf: ({ page }) => page && t(`on the page ${page.title}`, `auf der Seite ${page.title}`),
    isChangedBy: (hit, { page }) => !!page && page.id === hit.page?.id,
  },
  links: [
    {
      pattern: /(?<![\w/])page_[0-9a-f]{20}\b/g,
      clue: /page_/,
      target: (id) => (hasModule("pages") ? href("pages", id) : undefined),
    },
  ],
} satisfies Feature;
