import { CircleUserRound, Hash, type IconNode, Inbox, Search, Settings, SquareKanban, Sunrise, Timer } from "lucide";
import type { ComponentType } from "preact";
import { ChannelPage } from "../chat/ChannelPage";
import { Permalink } from "../chat/Permalink";
import { t } from "../lib/i18n";
import { inboxCount } from "../state/inbox";
import { account, hasModule } from "../state/session";
import { hasClock, status as timeStatus } from "../time/status";
import { lazy } from "../ui/Page";

/** A part of the app under `/a/<account>/<path>`. Its page reads the rest of the path from `route`. */
export interface Section {
  path: string;
  Page: ComponentType;
  available?: () => boolean;
  /** With these two, the switcher offers it. */
  label?: () => string;
  icon?: IconNode;
  inSidebar?: boolean;
  count?: () => number;
}

const chat = () => hasModule("chat");
const TasksPage = lazy(async () => (await import("../tasks/TasksPage")).TasksPage);

const SECTIONS: Section[] = [
  {
    path: "inbox",
    Page: lazy(async () => (await import("../inbox/InboxPage")).InboxPage),
    label: () => t("Inbox", "Eingang"),
    icon: Inbox,
    inSidebar: true,
    count: () => inboxCount.value,
  },
  {
    path: "search",
    Page: lazy(async () => (await import("../search/SearchPage")).SearchPage),
    label: () => t("Search", "Suche"),
    icon: Search,
    inSidebar: true,
  },
  {
    path: "my-tasks",
    Page: TasksPage,
    available: () => hasModule("tasks") && !account.value.guest,
    label: () => t("My tasks", "Meine Aufgaben"),
    icon: CircleUserRound,
    inSidebar: true,
  },
  {
    path: "tasks",
    Page: TasksPage,
    available: () => hasModule("tasks"),
    label: () => t("Tasks", "Aufgaben"),
    icon: SquareKanban,
    inSidebar: true,
  },
  {
    path: "standups",
    Page: lazy(async () => (await import("../standups/StandupsPage")).StandupsPage),
    available: () => hasModule("standups") && !account.value.guest,
    label: () => "Standups",
    icon: Sunrise,
    inSidebar: true,
  },
  {
    path: "time",
    Page: lazy(async () => (await import("../time/TimePage")).TimePage),
    available: hasClock,
    label: () => t("Time", "Arbeitszeit"),
    icon: Timer,
    inSidebar: true,
    count: () => timeStatus.value?.open_requests ?? 0,
  },
  { path: "c", Page: ChannelPage, available: chat },
  { path: "m", Page: Permalink, available: chat },
  {
    path: "channels",
    Page: lazy(async () => (await import("../chat/BrowsePage")).BrowsePage),
    available: chat,
    label: () => t("All channels", "Alle Kanäle"),
    icon: Hash,
    inSidebar: true,
  },
  {
    path: "settings",
    Page: lazy(async () => (await import("../settings/SettingsPage")).SettingsPage),
    label: () => t("Settings", "Einstellungen"),
    icon: Settings,
  },
];

export function sections(): Section[] {
  return SECTIONS.filter((section) => section.available?.() ?? true);
}
