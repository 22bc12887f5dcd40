import { ChevronDown, ChevronRight, Plus } from "lucide";
import { useState } from "preact/hooks";
import type { Channel } from "../api/types";
import { t } from "../lib/i18n";
import { route } from "../lib/router";
import { recall, remember } from "../lib/storage";
import { channelHref, isDirect, joined, titleOf } from "../state/channels";
import { account, ownKey } from "../state/session";
import { workspaces } from "../state/workspaces";
import { IconButton } from "../ui/Button";
import { openDialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { capped, NavItem } from "../ui/NavItem";
import { NewChannel } from "./ChannelForms";
import { ChannelMark } from "./ChannelMark";
import { NewDm } from "./NewDm";
import { timelineOf } from "./timeline";

/** Older ones stay a search away. */
const RECENT_DMS = 15;

export function ChannelList() {
  const isGuest = account.value.guest;
  // A DM that has no message yet was only just opened.
  const recency = (channel: Channel) => channel.last_message_at ?? (channel.id === route.value[1] ? "9" : "");
  const dms = joined.value
    .filter(isDirect)
    .sort((a, b) => recency(b).localeCompare(recency(a)))
    .filter((channel, position) => position < RECENT_DMS || isPressing(channel));
  return (
    <>
      {workspaces.value.map(({ id, name }) => (
        <Group
          key={id}
          id={id}
          title={name}
          channels={joined.value.filter((one) => one.workspace_id === id).sort((a, b) => a.name.localeCompare(b.name))}
          addLabel={t(`New channel in ${name}`, `Neuer Kanal in ${name}`)}
          onAdd={isGuest ? undefined : () => openDialog(<NewChannel workspaceId={id} />)}
        />
      ))}
      {!isGuest && (
        <Group
          id="dms"
          title={t("Direct messages", "Direktnachrichten")}
          channels={dms}
          addLabel={t("New DM", "Neue Direktnachricht")}
          onAdd={() => openDialog(<NewDm />)}
        />
      )}
    </>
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
  addLabel: string;
  onAdd?: () => void;
}

function Group({ id, title, channels, addLabel, onAdd }: GroupProps) {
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
        {onAdd && <IconButton icon={Plus} label={addLabel} onClick={onAdd} />}
      </div>
      {/* The messages are on their way once the pointer rests on a channel, or a finger touches it. */}
      <ul class="nav-list" onPointerDown={prefetch} onPointerOver={prefetchAtRest} onPointerLeave={stopResting}>
        {(folded ? channels.filter(isPressing) : channels).map((channel) => (
          <Item key={channel.id} channel={channel} current={channel.id === route.value[1]} />
        ))}
      </ul>
    </div>
  );
}

const REST = 80;
let resting: ReturnType<typeof setTimeout> | undefined;

function stopResting(): void {
  clearTimeout(resting);
}

function prefetchAtRest(event: PointerEvent): void {
  stopResting();
  resting = setTimeout(() => prefetch(event), REST);
}

function prefetch(event: PointerEvent): void {
  const channelId = (event.target as Element).closest("a")?.pathname.split("/").at(-1);
  if (channelId) timelineOf(channelId, null).show();
}

function Item({ channel, current }: { channel: Channel; current: boolean }) {
  const mentions = isDirect(channel) ? 0 : (channel.inbox_count ?? 0);
  const unread = isDirect(channel) ? Math.max(channel.unread_count, channel.inbox_count ?? 0) : channel.unread_count;
  return (
    <NavItem href={channelHref(channel.id)} current={current} unread={isUnread(channel)}>
      <ChannelMark channel={channel} />
      <span class="grow clip">{titleOf(channel)}</span>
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
