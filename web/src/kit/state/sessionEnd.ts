/** What becomes of the texts in this browser when its session ends. */

import { effect, signal } from "@preact/signals";
import { callAuth, signedOut } from "../api/client";
import { withRetries } from "../api/live";
import type { Installation } from "../api/types";
import { keysUnder, remember } from "../lib/storage";

export const ending = signal<{ ranOut: boolean; unsent: number } | null>(null);

/** Of any user, in all accounts. */
const ownKeys = () => keysUnder("user_");
export const unsentCount = () => ownKeys().filter((key) => key.includes(" outgoing ")).length;
export const hasDrafts = () => ownKeys().some((key) => / (draft|files|form) /.test(key));

function forget(keys: string[]): void {
  for (const key of keys) remember(key, null);
}

/** A device that was signed out may be a lost one, so it keeps nothing. One whose time ran out waits for its user. */
export async function checkSession(asked = callAuth("read_installation", {})): Promise<Installation> {
  const installation = await asked;
  const { session, session_ran_out: ranOut = false } = installation;
  const keys = ownKeys();
  if (!session && keys.length) ending.value = { ranOut, unsent: unsentCount() };
  if (!ranOut) forget(keys.filter((key) => !session || !key.startsWith(`${session.user.id} `)));
  return installation;
}

effect(() => {
  if (signedOut.value) void withRetries(checkSession);
});

export async function signOut(): Promise<void> {
  await callAuth("sign_out", {});
  forget(ownKeys());
  location.assign("/");
}
