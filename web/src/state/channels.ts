import { computed, signal } from "@preact/signals";
import { call } from "../api/client";
import { consistently, onEvent } from "../api/live";
import type { Channel, LiveEvent } from "../api/types";
import { href } from "../lib/router";
import { hasModule } from "./session";

/** The joined channels, and any other that has come into view. */
export const channels = signal<ReadonlyMap<string, Channel>>(new Map());

export const joined = computed(() =>
  [...channels.value.values()].filter((channel) => channel.is_member && !channel.is_archived),
);

export async function loadChannels(): Promise<void> {
  const listing = hasModule("chat") ? call("chat_list_joined", {}) : Promise.resolve({ channels: [] });
  await consistently(
    listing,
    (listed) => {
      channels.value = new Map(listed.channels.map((channel) => [channel.id, channel]));
    },
    applyToChannels,
  );
}

export function noteChannels(fresh: Channel[]): Channel[] {
  channels.value = new Map([...channels.value, ...fresh.map((channel) => [channel.id, channel] as const)]);
  return fresh;
}

export function applyToChannels(event: LiveEvent): void {
  if (event.channel) noteChannels([event.channel]);
  if (event.kind === "channel.gone") {
    channels.value = new Map([...channels.value].filter(([id]) => id !== event.channel_id));
  }
}

export function isDirect(channel: Channel): boolean {
  return channel.workspace_id === null;
}

/** A DM's own name is opaque, so it goes by its partner's handle. */
export function titleOf(channel: Channel): string {
  return channel.partner?.handle ?? channel.members?.map((member) => member.handle).join(", ") ?? channel.name;
}

export function labelOf(channel: Channel): string {
  return isDirect(channel) ? titleOf(channel) : `#${channel.name}`;
}

export function channelHref(channelId: string, threadId?: string | null, messageId?: string): string {
  const path = threadId ? href("c", channelId, "t", threadId) : href("c", channelId);
  return messageId ? `${path}?m=${messageId}` : path;
}

onEvent(applyToChannels);
