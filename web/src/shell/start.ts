import { onEvent, startFollowing, withRetries } from "@/kit/api/live";
import { coalesced } from "@/kit/api/load";
import { features } from "@/kit/features/installed";
import { loadChannels } from "@/kit/state/channels";
import { account, loadSession, me } from "@/kit/state/session";
import { loadWorkspaces } from "@/kit/state/workspaces";

/** Load what every page of an account shows, and keep it current. */
export async function enterAccount(): Promise<void> {
  for (const feature of features()) feature.beforeLoad?.();
  const everything = () =>
    Promise.all([loadWorkspaces(), loadChannels(), ...features().map((feature) => feature.load?.())]);
  const reload = coalesced(() => withRetries(() => loadSession().then(everything)));
  const reloadSession = coalesced(() => withRetries(loadSession));
  onEvent(({ kind, member }) => {
    if (kind === "account.changed" || kind === "workspace.changed") reload();
    if (member?.id === me.value.id) reloadSession();
  });
  const loading = everything();
  startFollowing(account.value.cursor);
  await loading;
  await Promise.all(features().map((feature) => feature.afterLoad?.()));
}
