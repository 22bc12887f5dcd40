import { onEvent, persistently, startFollowing } from "../api/live";
import { coalesced } from "../lib/load";
import { keepPush } from "../notifications/push";
import { loadChannels } from "./channels";
import { loadInbox } from "./inbox";
import { account, loadSession, me } from "./session";
import { loadWorkspaces } from "./workspaces";

/** Load what every page of an account shows, and keep it current. */
export async function enterAccount(): Promise<void> {
  startFollowing(account.value.cursor);
  const everything = () => Promise.all([loadWorkspaces(), loadChannels(), loadInbox()]);
  const reload = coalesced(() => persistently(() => loadSession().then(everything)));
  const reloadInbox = coalesced(() => persistently(loadInbox));
  const reloadSession = coalesced(() => persistently(loadSession));
  onEvent(({ kind, member }) => {
    if (kind === "account.changed" || kind === "workspace.changed") reload();
    if (kind === "inbox.changed" || kind.endsWith(".gone")) reloadInbox();
    if (member?.id === me.value.id) reloadSession();
  });
  await everything();
  keepPush().catch(console.warn);
}
