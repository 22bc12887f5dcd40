import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ApiError, call } from "../api/client";
import { consistently, inView, onEvent } from "../api/live";
import type { Output } from "../api/types";
import { coalesced, useLoad } from "../lib/load";
import { applyToChannels, channels, forgetChannel, noteChannels } from "../state/channels";

type Opened = Output<"chat_get_channel">;

/** What the server knows of the reader's place in a channel or thread, kept current while it is open. */
export function useOpened(channelId: string, threadId: string | null) {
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
  const { error, reload } = useLoad(load, [], ["workspace.", "channel.gone"]);

  const hasUnreadThreads = useRef(false);
  hasUnreadThreads.current = !!opened?.unread_threads?.length;
  const refresh = useMemo(() => coalesced(reload), [reload]);
  useEffect(
    () =>
      onEvent(({ message, channel }) => {
        const isNews = message?.channel_id === channelId && (message.thread_id || !inView.value);
        if (isNews || (channel?.id === channelId && hasUnreadThreads.current)) refresh();
      }),
    [refresh],
  );
  return { channel: channels.value.get(channelId), opened, error, reload };
}
