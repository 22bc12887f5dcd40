import { signal } from "@preact/signals";
import { CircleAlert, type IconNode, PanelLeft } from "lucide";
import type { ComponentChildren, ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { ApiError } from "../api/client";
import { type Loading, useLoad } from "../api/load";
import type { Preloadable } from "../features/types";
import { t } from "../lib/i18n";
import { Button, IconButton } from "./Button";
import { Icon } from "./Icon";

export const pageTitle = signal("");
/** On a narrow screen the sidebar is a drawer. */
export const drawerOpen = signal(false);

interface HeadProps {
  title: string;
  /** In place of the plain title. */
  heading?: ComponentChildren;
  actions?: ComponentChildren;
}

export function PageHead({ title, heading, actions }: HeadProps) {
  useEffect(() => {
    pageTitle.value = title;
  }, [title]);
  const open = () => {
    drawerOpen.value = true;
  };
  return (
    <header class="bar">
      <IconButton
        class="narrow-only drawer-button"
        icon={PanelLeft}
        label={t("Open navigation", "Navigation öffnen")}
        onClick={open}
      />
      <div class="row grow">{heading ?? <h1 class="clip">{title}</h1>}</div>
      {actions}
    </header>
  );
}

export function Page({ children, wide, ...head }: HeadProps & { wide?: boolean; children: ComponentChildren }) {
  return (
    <div class="pane">
      <PageHead {...head} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div class="page-scroll" tabIndex={0}>
        <div class={wide ? "page-body stack wide" : "page-body stack"}>{children}</div>
      </div>
    </div>
  );
}

/** The heading of a page that lies below a list. */
export function Breadcrumbs({ up, href, name }: { up: string; href: string; name: string }) {
  return (
    <>
      <a class="page-up" href={href}>
        {up}
      </a>
      <span class="muted" aria-hidden="true">
        /
      </span>
      <h1 class="clip">{name}</h1>
    </>
  );
}

export function Empty({ icon, title, children }: { icon: IconNode; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon of={icon} size={22} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Spinner() {
  return <div class="spinner" role="status" aria-label={t("Loading", "Lädt")} />;
}

export function Failed({ error, retry }: { error: ApiError; retry: () => unknown }) {
  return (
    <Empty icon={CircleAlert} title={t("That did not load", "Das ließ sich nicht laden")}>
      <p role="alert">{error.message}</p>
      <Button onClick={retry}>{t("Try again", "Erneut versuchen")}</Button>
    </Empty>
  );
}

/** The loading and failed states, and then the data. */
export function Loaded<Data>({ from, children }: { from: Loading<Data>; children: (data: Data) => ComponentChildren }) {
  if (from.error) return <Failed error={from.error} retry={from.reload} />;
  return from.data === undefined ? <Spinner /> : children(from.data);
}

export function More({ load }: { load?: () => Promise<void> }) {
  return load ? (
    <Button class="more" onClick={load}>
      {t("Show more", "Mehr anzeigen")}
    </Button>
  ) : null;
}

/** A component whose code loads when it is first shown, or preloaded. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> & Preloadable {
  let Known: ComponentType<Props> | undefined;
  const fetchCode = async () => {
    Known ??= await load().catch(() => {
      const cause = t(
        "Kollege has been updated, or the server cannot be reached.",
        "Kollege wurde aktualisiert, oder der Server ist nicht erreichbar.",
      );
      throw new ApiError("outdated", cause);
    });
  };
  const Lazy = (props: Props) => {
    const { error } = useLoad(fetchCode, [], "once");
    // A browser never asks again for a module that failed, so only a fresh page helps.
    if (error) return <Failed error={error} retry={() => location.reload()} />;
    return Known ? <Known {...props} /> : <Spinner />;
  };
  return Object.assign(Lazy, { preload: fetchCode });
}
