import { Hash } from "lucide";
import { MemberActions } from "@/identity/accounts/slots";
import { fill, OverApp, SidebarFoot, SidebarLists } from "@/kit/features/slots";
import type { Feature } from "@/kit/features/types";
import { t } from "@/kit/lib/i18n";
import { channelHref, channels } from "@/kit/state/channels";
import { hasModule, isInternal } from "@/kit/state/session";
import { lazy } from "@/kit/ui/Page";
import { ChannelList, DirectList } from "./channels/ChannelList";
import { ChannelPage } from "./channels/ChannelPage";
import { DmButton } from "./channels/NewDm";
import { Permalink } from "./messages/Permalink";
import { awaitOpenChannel, fetchOpenChannel } from "./opening";
import { words } from "./words";
import { resumeOutbox } from "./writing/outbox";
import { UnsentNote } from "./writing/Unsent";

declare module "@/kit/api/load" {
  interface Topics {
    message: true;
  }
}

export const chat = {
  module: { id: "chat", name: () => "Chat" },
  pages: [
    { path: "c", Page: ChannelPage },
    { path: "m", Page: Permalink },
    {
      path: "channels",
      Page: lazy(async () => (await import("./channels/BrowsePage")).BrowsePage),
      label: () => t("All channels", "Alle Kanäle"),
      icon: Hash,
      position: 90,
    },
  ],
  slots: [
    fill(SidebarLists, ChannelList, hasChat),
    fill(SidebarFoot, DirectList, () => hasChat() && isInternal()),
    fill(OverApp, UnsentNote),
    fill(MemberActions, DmButton, hasChat),
  ],
  words,
  inbox: {
    owns: (item) => !!item.message && !item.approval,
    isChangedBy: ({ message, channel_name: name }, event) =>
      event.message?.id === message?.id ||
      (!!name && event.channel?.id === message?.channel_id && event.channel?.name !== name),
    doneWhenOpened: true,
  },
  search: { isChangedBy: (hit, { message }) => message?.id === hit.id },
  links: [
    { pattern: /(?<![\p{L}\p{N}&/])#[\p{L}\p{N}](?:[\p{L}\p{N}._-]*[\p{L}\p{N}])?/gu, clue: /#/, target: hrefOfName },
  ],
  beforeLoad: fetchOpenChannel,
  afterLoad: () => {
    resumeOutbox();
    return awaitOpenChannel();
  },
} satisfies Feature;

function hasChat(): boolean {
  return hasModule("chat");
}

/** Of `#name`, if only one channel is called so. */
function hrefOfName(word: string): string | undefined {
  const name = word.slice(1).toLowerCase();
  const [only, another] = [...channels.peek().values()].filter((channel) => channel.name === name);
  return only && !another ? channelHref(only.id) : undefined;
}
