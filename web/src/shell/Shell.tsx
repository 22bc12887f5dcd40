import "./shell.css";
import { useSignalEffect } from "@preact/signals";
import { Compass, WifiOff } from "lucide";
import { useEffect } from "preact/hooks";
import { accountId } from "../api/client";
import { connected } from "../api/live";
import { resumeOutbox } from "../chat/outbox";
import { t } from "../lib/i18n";
import { href, navigate, route } from "../lib/router";
import { recall, remember } from "../lib/storage";
import { channelHref, isDirect, joined } from "../state/channels";
import { inboxCount } from "../state/inbox";
import { account, ownKey } from "../state/session";
import { hasDialog, openDialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { capped } from "../ui/NavItem";
import { drawerOpen, Empty, Page, pageTitle } from "../ui/Page";
import { Sidebar } from "./Sidebar";
import { Switcher } from "./Switcher";
import { sections } from "./sections";

export function Shell() {
  const [path] = route.value;
  const Section = path ? (sections().find((section) => section.path === path)?.Page ?? Missing) : Home;
  useEffect(() => {
    remember("account", accountId);
    resumeOutbox();
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, []);
  useSignalEffect(() => {
    const unread = joined.value.some((channel) => channel.unread_count && channel.notify !== "none");
    const mark = inboxCount.value ? `(${capped(inboxCount.value)}) ` : unread ? "• " : "";
    document.title = `${mark}${pageTitle.value} – ${account.value.name}`;
  });
  useSignalEffect(() => {
    if (route.value) closeDrawer();
  });
  return (
    <div class={drawerOpen.value ? "shell drawer-open" : "shell"}>
      <button type="button" class="skip button" onClick={() => document.getElementById("content")?.focus()}>
        {t("Skip to content", "Zum Inhalt")}
      </button>
      <Sidebar />
      <button
        type="button"
        class="scrim"
        aria-label={t("Close navigation", "Navigation schließen")}
        onClick={closeDrawer}
      />
      <main id="content" class="content" tabIndex={-1}>
        <Section />
        {!connected.value && (
          <p class="note warning connection" role="status">
            <Icon of={WifiOff} />
            {t("No connection. Trying again …", "Keine Verbindung. Neuer Versuch läuft …")}
          </p>
        )}
      </main>
    </div>
  );
}

function closeDrawer(): void {
  drawerOpen.value = false;
}

function onShortcut(event: KeyboardEvent): void {
  if (event.key === "Escape") closeDrawer();
  if (event.key?.toLowerCase() === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    if (!hasDialog()) openDialog(<Switcher />);
  }
}

/** Goes on to the channel that was open last. */
function Home() {
  useEffect(() => {
    const last = recall(ownKey("channel"), "");
    const oldestFirst = joined.value.filter((channel) => !isDirect(channel));
    const channel =
      joined.value.find(({ id }) => id === last) ??
      oldestFirst.find(({ name }) => name === "general") ??
      oldestFirst[0];
    navigate(channel ? channelHref(channel.id) : href("inbox"), { replace: true });
  }, []);
  return null;
}

function Missing() {
  return (
    <Page title={t("Not found", "Nicht gefunden")}>
      <Empty icon={Compass} title={t("There is no such page", "Diese Seite gibt es nicht")}>
        <p>{t("Its module may be switched off in this account.", "Vielleicht ist ihr Modul in diesem Konto aus.")}</p>
        <a class="button" href={href()}>
          {t("Back to the start", "Zurück zum Start")}
        </a>
      </Empty>
    </Page>
  );
}
