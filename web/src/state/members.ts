import { batch, type Signal, signal } from "@preact/signals";
import { call } from "../api/client";
import { inView, onEvent, onSignal, persistently } from "../api/live";
import type { Member, UserRef } from "../api/types";
import { coalesced } from "../lib/load";

/** An account may have thousands of members, so only those who appear on the screen are fetched. */
const known = new Map<string, Signal<Member | undefined>>();
const wanted = new Set<string>();
const PRESENCE_REFRESH = 40_000;
const AT_ONCE = 200;
/** The handle under which Kollege itself writes. It is no member. */
export const KOLLEGE = "_kollege";

const fetchWanted = coalesced(async () => {
  while (wanted.size) {
    const user_ids = [...wanted].slice(0, AT_ONCE);
    for (const id of user_ids) wanted.delete(id);
    await persistently(async () => noteMembers((await call("account_get_members", { user_ids })).members));
  }
});

/** Undefined until it is loaded, and for someone whom a guest no longer shares anything with. */
export function memberOf(user: Pick<UserRef, "id">): Member | undefined {
  if (!known.has(user.id)) {
    known.set(user.id, signal());
    wanted.add(user.id);
    fetchWanted();
  }
  return known.get(user.id)?.value;
}

export function nameOf(user: UserRef): string {
  return user.handle === KOLLEGE ? "Kollege" : (memberOf(user)?.name ?? user.handle);
}

export function noteMembers(members: Member[]): Member[] {
  batch(() => {
    for (const member of members) {
      const entry = known.get(member.id) ?? signal();
      known.set(member.id, entry);
      if (JSON.stringify(entry.peek()) !== JSON.stringify(member)) entry.value = member;
    }
  });
  return members;
}

export async function findMembers(query: string, workspace_id?: string | null): Promise<Member[]> {
  return noteMembers((await call("account_list_members", { query, workspace_id })).members);
}

function refresh(): void {
  for (const id of known.keys()) wanted.add(id);
  fetchWanted();
}

onEvent((event) => {
  if (event.member) noteMembers([event.member]);
  if (event.kind === "account.changed") refresh();
});

onSignal((news) => {
  if (news.kind !== "present") return;
  for (const entry of known.values()) {
    if (entry.value && news.users.includes(entry.value.db_id)) entry.value = { ...entry.value, present: true };
  }
});

// Leaving is silent, so it has to be asked for.
setInterval(() => inView.value && known.size && refresh(), PRESENCE_REFRESH);
