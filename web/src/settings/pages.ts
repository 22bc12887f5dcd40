import {
  Bell,
  Bot,
  Building2,
  FolderKanban,
  type IconNode,
  KeyRound,
  Plug,
  ScrollText,
  ShieldCheck,
  UserRound,
  Users,
} from "lucide";
import type { ComponentType } from "preact";
import { AuditLog } from "../audit/AuditLog";
import { t } from "../lib/i18n";
import { Notifications } from "../notifications/Notifications";
import { ConnectedApps } from "../oauth/ConnectedApps";
import { account, hasRole } from "../state/session";
import { AccountSettings } from "./AccountSettings";
import { Agents } from "./Agents";
import { Members } from "./Members";
import { Profile } from "./Profile";
import { Security } from "./Security";
import { Tokens } from "./Tokens";
import { Workspaces } from "./Workspaces";

/** A page under `/a/<account>/settings/<path>`. */
export interface SettingsPage {
  path: string;
  group: "own" | "account";
  label: () => string;
  icon: IconNode;
  Page: ComponentType;
  available?: () => boolean;
}

const admin = () => hasRole("admin");
const internal = () => !account.value.guest;

export const PAGES: SettingsPage[] = [
  { path: "profile", group: "own", label: () => t("Profile", "Profil"), icon: UserRound, Page: Profile },
  {
    path: "notifications",
    group: "own",
    label: () => t("Notifications", "Benachrichtigungen"),
    icon: Bell,
    Page: Notifications,
  },
  { path: "security", group: "own", label: () => t("Sign-in", "Anmeldung"), icon: ShieldCheck, Page: Security },
  { path: "apps", group: "own", label: () => t("Connected apps", "Verbundene Apps"), icon: Plug, Page: ConnectedApps },
  { path: "tokens", group: "own", label: () => "Tokens", icon: KeyRound, Page: Tokens },
  {
    path: "agents",
    group: "account",
    label: () => t("Agents", "Agenten"),
    icon: Bot,
    Page: Agents,
    available: internal,
  },
  {
    path: "members",
    group: "account",
    label: () => t("Members", "Mitglieder"),
    icon: Users,
    Page: Members,
    available: internal,
  },
  {
    path: "workspaces",
    group: "account",
    label: () => t("Workspaces", "Arbeitsbereiche"),
    icon: FolderKanban,
    Page: Workspaces,
    available: admin,
  },
  {
    path: "audit",
    group: "account",
    label: () => t("Audit log", "Protokoll"),
    icon: ScrollText,
    Page: AuditLog,
    available: internal,
  },
  {
    path: "account",
    group: "account",
    label: () => t("Account", "Konto"),
    icon: Building2,
    Page: AccountSettings,
    available: admin,
  },
];
