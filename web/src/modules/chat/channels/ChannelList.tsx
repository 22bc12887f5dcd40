import { ChevronDown, ChevronRight, Plus, Star } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Channel } from "@/kit/api/types";
import { t } from "@/kit/lib/i18n";
import { recall, remember } from "@/kit/lib/storage";
import { channelHref, isDirect, joined, titleOf } from "@/kit/state/channels";
import { route } from "@/kit/state/router";
import { account, ownKey } from "@/kit/state/session";
import { workspaces } from "@/kit/state/workspaces";
import { IconButton } from "@/kit/ui/Button";
import { useGradually } from "@/kit/ui/gradually";
import { Icon } from "@/kit/ui/Icon";
import { capped, NavItem } from "@/kit/ui/NavItem";
import { openDialog } from "@/kit/ui/overlays/Dialog";
import { timelineOf } from "../messages/timeline";
import { NewChannel } from "./ChannelForms";
import { ChannelMark } from "./ChannelMark";
import { NewDm } from "./NewDm";

/** Older ones stay a search away. */
const RECENT_DMS = 15;
/** About so many fit into a low window. Beyond that, the heading counts the unread ones. */
const ALWAYS_IN_VIEW = 8;

export function ChannelList() {
  const named = joined.value.filter((one) => !isDirect(one)).sort((a, b) => a.name.localeCompare(b.name));
  const starred = named.filter((one) => one.starred);
  const { box, drawn } = useGradually<HTMLDivElement>(workspaces.value.length);
  return (
    <div ref={box}>
      {starred.length > 0 && <Group id="starred" title={t("Starred", "Favoriten")} channels={starred} />}
      {workspaces.value.slice(0, drawn).map(({ id, name }) => (
        <Group key={id} id={id} title={name} channels={named.filter((one) => one.workspace_id === id && !one.starred)}>
          {!account.value.guest && (
            <IconButton
              icon={Plus}
              label={t(`New channel in ${name}`, `Neuer Kanal in ${name}`)}
              onClick={() => openDialog(<NewChannel workspaceId={id} />)}
            />
          )}
        </Group>
      ))}
    </div>
  );
}

/** They have a part of the sidebar to themselves, which grows with the unread ones, and those come first. */
export function DirectList() {
  // A DM that has no message yet was only just opened.
  const recency = (channel: Channel) => channel.last_message_at ?? (channel.id === route.value[1] ? "9" : "");
  const rank = (channel: Channel) => (isUnread(channel) ? 2 : channel.starred ? 1 : 0);
  const dms = joined.value
    .filter(isDirect)
    .sort((a, b) => rank(b) - rank(a) || recency(b).localeCompare(recency(a)))
    .filter((channel, position) => position < RECENT_DMS || channel.starred || isPressing(channel));
  const unread = dms.filter(isUnread);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (unread.length) box.current?.querySelector("ul")?.scrollTo({ top: 0 });
  }, [unread[0]?.id, unread[0]?.last_message_at]);
  return (
    <div ref={box} class="sidebar-dms" style={{ "--unread": unread.length }}>
      <Group id="dms" title={t("Direct messages", "Direktnachrichten")} channels={dms}>
        {unread.length > ALWAYS_IN_VIEW && (
          <span class="badge">{t(`${unread.length} unread`, `${unread.length} ungelesen`)}</span>
        )}
        <IconButton icon={Plus} label={t("New DM", "Neue Direktnachricht")} onClick={() => openDialog(<NewDm />)} />
      </Group>
    </div>
  );
}

function isUnread(channel: Channel): boolean {
  return !!channel.inbox_count || (channel.unread_count > 0 && channel.notify !== "none");
}

function isPressing(channel: Channel): boolean {
  return isUnread(channel) || channel.id === route.value[1];
}

interface GroupProps {
  id: string;
  title: string;
  channels: Channel[];
  /** Stand beside the title. */
  children?: ComponentChildren;
}

function Group({ id, title, channels, children }: GroupProps) {
  const [folded, setFolded] = useState(() => recall(ownKey(`folded ${id}`), false));
  const toggle = () => {
    remember(ownKey(`folded ${id}`), !folded || null);
    setFolded(!folded);
  };
  return (
    <div class="nav-group">
      <div class="nav-heading">
        <h2>
          <button type="button" aria-expanded={!folded} onClick={toggle}>
            <bdi class="clip">{title}</bdi>
            <Icon of={folded ? ChevronRight : ChevronDown} size={12} />
          </button>
        </h2>
        {children}
      </div>
      <ul class="nav-list">
        {(folded ? channels.filter(isPressing) : channels).map((channel) => (
          <Item key={channel.id} channel={channel} current={channel.id === route.value[1]} />
        ))}
      </ul>
    </div>
  );
}

function Item({ channel, current }: { channel: Channel; current: boolean }) {
  const mentions = isDirect(channel) ? 0 : (channel.inbox_count ?? 0);
  const unread = isDirect(channel) ? Math.max(channel.unread_count, channel.inbox_count ?? 0) : channel.unread_count;
  const fetchAhead = () => timelineOf(channel.id, null).show();
  return (
    <NavItem href={channelHref(channel.id)} current={current} unread={isUnread(channel)} onApproach={fetchAhead}>
      <ChannelMark channel={channel} />
      <span class="grow clip">{titleOf(channel)}</span>
      {channel.starred && isDirect(channel) && <Icon of={Star} size={12} />}
      {unread > 0 && channel.notify !== "none" && (
        <span class={isDirect(channel) ? "badge" : "badge quiet"}>
          {capped(unread)}
          <span class="unseen"> {t("unread", "ungelesen")}</span>
        </span>
      )}
      {mentions > 0 && (
        <span class="badge">
          @{capped(mentions)}
          <span class="unseen"> {t("for you", "für dich")}</span>
        </span>
      )}
    </NavItem>
  );
}
