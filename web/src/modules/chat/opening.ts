/** The channel with which the app opens. */

import { pause } from "@/kit/api/live";
import type { Channel } from "@/kit/api/types";
import { recall } from "@/kit/lib/storage";
import { channelHref, isDirect, joined } from "@/kit/state/channels";
import { navigate, query, route } from "@/kit/state/router";
import { hasModule, ownKey } from "@/kit/state/session";
import { timelineOf } from "./messages/timeline";

/** After so long, the sidebar is shown without the messages. */
const LONGEST_WAIT = 150;

export function homeChannel(): Channel | undefined {
  const last = lastChannelId();
  return (
    joined.value.find(({ id }) => id === last) ??
    joined.value.find(({ name }) => name === "general") ??
    joined.value.find((one) => !isDirect(one)) ??
    joined.value[0]
  );
}

/** So that its messages travel together with the sidebar. */
export async function fetchOpenChannel(): Promise<void> {
  const [path, channelId] = route.value.length ? route.value : ["c", lastChannelId()];
  if (path === "c" && channelId && hasModule("chat") && !query.value.has("m")) await timelineOf(channelId, null).show();
}

/** Drawing the page once, with its messages, is quicker than drawing it first with a spinner. */
export function awaitOpenChannel(): Promise<void> {
  const home = !route.value.length && homeChannel();
  if (home) navigate(channelHref(home.id), { replace: true });
  return Promise.race([fetchOpenChannel(), pause(LONGEST_WAIT)]);
}

function lastChannelId(): string {
  return recall(ownKey("channel"), "");
}
