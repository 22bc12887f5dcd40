import { useState } from "preact/hooks";
import { ApiError, call } from "../api/client";
import { consistently, inView } from "../api/live";
import type { Output } from "../api/types";
import { useLoad } from "../lib/load";
import { applyToChannels, channels, forgetChannel, noteChannels } from "../state/channels";

type Opened = Output<"chat_get_channel">;

/** What the server knows of the reader's place in a channel or thread, asked again when `occasion` changes. */
export function useOpened(channelId: string, threadId: string | null, occasion: unknown) {
  const channel = channels.value.get(channelId);
  const [opened, setOpened] = useState<Opened>();
  const store = (fresh: Opened) => {
    noteChannels([fresh.channel]);
    // The line stays where it was while one reads, and moves only for what comes while one is away.
    const moves = !inView.value && fresh.first_unread_id;
    setOpened((shown) => (shown && !moves ? { ...fresh, first_unread_id: shown.first_unread_id } : fresh));
  };
  const load = async () => {
    try {
      const request = call("chat_get_channel", { channel_id: channelId, thread_id: threadId });
      await consistently(request, store, applyToChannels);
    } catch (error) {
      if (!threadId && error instanceof ApiError && !error.passing) forgetChannel(channelId);
      throw error;
    }
  };
  // Not on every message, which would have all who watch a busy channel ask at once.
  const isAwayWithNews = !inView.value && !!channel?.unread_count;
  const occasions = [channel?.inbox_count, isAwayWithNews, occasion];
  const { error, reload } = useLoad(load, occasions, ["workspace.", "channel.gone"]);
  return { channel, opened, error, reload };
}
