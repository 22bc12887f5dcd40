import { signal } from "@preact/signals";
import { callAsUser } from "../api/client";
import type { Output } from "../api/types";
import { type Loading, useLoad } from "../lib/load";

export type Token = Output<"token_list">["tokens"][number];

/** The secrets of the tokens made in this page, by id, so that closing a dialog loses none. They are never stored. */
export const secrets = signal<Record<string, string>>({});

export function useTokens(): Loading<Token[]> {
  return useLoad(async () => (await callAsUser("token_list", {})).tokens, [], ["token."]);
}
