import { ChevronsUpDown, Command, LogOut, Settings } from "lucide";
import { askToSignOut } from "@/identity/sign_in/signingOut";
import { connected } from "@/kit/api/live";
import { SidebarFoot, SidebarLists } from "@/kit/features/slots";
import type { Page } from "@/kit/features/types";
import { t } from "@/kit/lib/i18n";
import { memberOf } from "@/kit/state/members";
import { href, navigate, route } from "@/kit/state/router";
import { account, me } from "@/kit/state/session";
import { Icon } from "@/kit/ui/Icon";
import { capped, NavItem } from "@/kit/ui/NavItem";
import { openDialog } from "@/kit/ui/overlays/Dialog";
import { Menu, MenuItem, openPopover } from "@/kit/ui/overlays/Menu";
import { Avatar } from "@/kit/ui/people/Person";
import { AccountMenu } from "./AccountMenu";
import { pages } from "./pages";
import { Switcher } from "./Switcher";

const SHORTCUT = /Mac|iP/.test(navigator.platform) ? "⌘K" : undefined;

export function Sidebar() {
  return (
    <nav class="sidebar" aria-label={t("Main", "Hauptnavigation")}>
      <button
        type="button"
        class="sidebar-button account"
        aria-haspopup="menu"
        onClick={(event) => openPopover(event, <AccountMenu />)}
      >
        <span class="account-mark" aria-hidden="true">
          {[...account.value.name][0]}
        </span>
        <bdi class="grow clip">{account.value.name}</bdi>
        <Icon of={ChevronsUpDown} size={14} />
      </button>
      <div class="sidebar-scroll">
        <ul class="nav-list">
          <li>
            <button type="button" class="nav-item" onClick={() => openDialog(<Switcher />)}>
              <Icon of={Command} />
              <span class="grow clip">{t("Go to …", "Gehe zu …")}</span>
              <kbd>{SHORTCUT ?? t("Ctrl K", "Strg K")}</kbd>
            </button>
          </li>
          {pages()
            .filter((page) => page.position !== undefined)
            .map((page) => (
              <PageLink key={page.path} {...page} />
            ))}
        </ul>
        <SidebarLists />
      </div>
      <SidebarFoot />
      <button
        type="button"
        class="sidebar-button"
        aria-haspopup="menu"
        onClick={(event) => openPopover(event, <OwnMenu />)}
      >
        <Avatar user={me.value} size={30} presence />
        <span class="grow">
          <bdi class="clip own-name">{me.value.name}</bdi>
          <span class="hint clip">{memberOf(me.value)?.status ?? `@${me.value.handle}`}</span>
        </span>
        <Icon of={Settings} />
      </button>
    </nav>
  );
}

function PageLink({ path, Page, icon, label, count, fetchAhead }: Page) {
  const current = route.value[0] === path;
  const prepare = () => {
    // Not without a connection, since a browser never asks again for a module that failed.
    if (!current && connected.value) void Promise.allSettled([Page.preload?.(), fetchAhead?.()]);
  };
  return (
    <NavItem href={href(path)} current={current} onApproach={prepare}>
      {icon && <Icon of={icon} />}
      <span class="grow clip">{label?.()}</span>
      {!!count?.() && <span class="badge">{capped(count())}</span>}
    </NavItem>
  );
}

function OwnMenu() {
  return (
    <Menu>
      <MenuItem icon={Settings} onClick={() => navigate(href("settings"))}>
        {t("Settings", "Einstellungen")}
      </MenuItem>
      <MenuItem icon={LogOut} onClick={askToSignOut}>
        {t("Sign out", "Abmelden")}
      </MenuItem>
    </Menu>
  );
}
