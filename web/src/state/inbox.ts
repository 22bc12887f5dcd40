import { signal } from "@preact/signals";
import { call, callAsUser } from "../api/client";
import type { InboxItem } from "../api/types";
import { summaryOf } from "../inbox/summary";
import { navigate } from "../lib/router";
import { nameOf } from "./members";

export const inboxCount = signal(0);

let newest: string | undefined;

export async function loadInbox(): Promise<void> {
  const { items, count } = await call("inbox_list", { limit: 5 });
  inboxCount.value = count;
  const since = newest;
  newest = [newest ?? "", items[0]?.created_at ?? ""].sort().at(-1);
  if (since !== undefined) items.filter((item) => item.created_at > since).forEach(announce);
}

async function announce(item: InboxItem): Promise<void> {
  if (!("Notification" in window) || Notification.permission !== "granted" || document.hasFocus()) return;
  const settings = await callAsUser("notifications_get", {}).catch(() => undefined);
  if (settings?.quiet_now || settings?.push_endpoint) return; // In the second case a push brings it.
  const { headline, text, link } = summaryOf(item);
  try {
    // The tag makes one notification of those from all open tabs.
    const notification = new Notification(`${nameOf(item.user)} ${headline}`, {
      body: text.slice(0, 200),
      tag: item.id,
    });
    notification.onclick = () => {
      focus();
      navigate(link);
      notification.close();
    };
  } catch {
    // Phones let only a service worker show one.
  }
}
