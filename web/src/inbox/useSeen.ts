import { useEffect } from "preact/hooks";
import { call } from "../api/client";
import type { InboxItem } from "../api/types";
import { idle } from "../lib/idle";
import { inboxCount } from "../state/inbox";

/** Acknowledges the items about what the person is looking at, so that no mail or push follows. */
export function useSeen(shown: unknown, isAbout: (item: InboxItem) => boolean): void {
  const waiting = shown && !idle.value ? inboxCount.value : 0;
  useEffect(() => {
    if (!waiting) return;
    const acknowledge = async () => {
      const { items } = await call("inbox_list", { limit: 100 });
      const item_ids = items.filter(isAbout).map(({ id }) => id);
      if (item_ids.length) await call("inbox_ack", { item_ids });
    };
    acknowledge().catch(() => {}); // They stay in the inbox.
  }, [shown, waiting]);
}
