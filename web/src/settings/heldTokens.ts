import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { callAsUser } from "../api/client";
import { inView } from "../api/live";
import type { Output } from "../api/types";
import { coalesced, type Loading, useLoad } from "../lib/load";

export type Token = Output<"token_list">["tokens"][number];

const LOOK_EVERY = 1_500;

/** The secrets of the tokens made in this page, by id, so that closing a dialog loses none. They are never stored. */
export const secrets = signal<Record<string, string>>({});

/** A token's use leaves no event, so the list is asked for again while `awaits` a first one. */
export function useTokens(awaits: (token: Token) => boolean): Loading<Token[]> {
  const held = useLoad(async () => (await callAsUser("token_list", {})).tokens, [], ["token."]);
  const isWaiting = inView.value && held.data?.some((token) => !token.last_used_at && awaits(token));
  useEffect(() => {
    if (!isWaiting) return;
    const timer = setInterval(coalesced(held.reload), LOOK_EVERY);
    return () => clearInterval(timer);
  }, [isWaiting]);
  return held;
}
