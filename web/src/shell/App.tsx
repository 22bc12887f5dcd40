import "../lib/theme";
import "../ui/doubleClick";
import { accountId, signedOut } from "../api/client";
import { timelineOf } from "../chat/timeline";
import { UnsentNote } from "../chat/Unsent";
import { carryOverDrafts } from "../forms/earlierDrafts";
import { useLoad } from "../lib/load";
import { query, route } from "../lib/router";
import { recall } from "../lib/storage";
import { hasModule, noteSession } from "../state/session";
import { checkSession } from "../state/sessionEnd";
import { enterAccount } from "../state/start";
import { Dialogs } from "../ui/Dialog";
import { Popovers } from "../ui/Menu";
import { Failed, lazy, Spinner } from "../ui/Page";
import { Toasts } from "../ui/Toasts";
import { Shell } from "./Shell";
import { SessionEnded } from "./signingOut";

const Entry = lazy(async () => (await import("../entry/Entry")).Entry);

export function App() {
  const { data: visit, error } = useLoad(arrive, [], "once");
  if (signedOut.value) {
    return (
      <>
        <SessionEnded />
        <Entry is_empty={false} signed_in={false} />
      </>
    );
  }
  if (error) return <Failed error={error} retry={() => location.reload()} />;
  if (!visit) return <Spinner />;
  return (
    <>
      <SessionEnded />
      {visit.signed_in && accountId ? <Shell /> : <Entry {...visit} />}
      <UnsentNote />
      <Dialogs />
      <Popovers />
      <Toasts />
    </>
  );
}

async function arrive() {
  const { is_empty, session } = await checkSession();
  if (!session) return { is_empty, signed_in: false };
  const { accounts } = await noteSession(session);
  if (accountId) {
    carryOverDrafts();
    const [path, channelId] = route.value;
    // The messages travel together with the sidebar.
    if (path === "c" && channelId && hasModule("chat") && !query.value.has("m")) timelineOf(channelId, null).show();
    await enterAccount();
  } else {
    const last = accounts.find(({ id }) => id === recall("account", "")) ?? accounts[0];
    if (last && location.pathname === "/") return void location.replace(`/a/${last.id}`);
  }
  return { is_empty, signed_in: true };
}
