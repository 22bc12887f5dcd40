import "../lib/theme";
import { accountId, knock, signedOut } from "../api/client";
import { useLoad } from "../lib/load";
import { recall } from "../lib/storage";
import { loadSession } from "../state/session";
import { enterAccount } from "../state/start";
import { Dialogs } from "../ui/Dialog";
import { Popovers } from "../ui/Menu";
import { Failed, lazy, Spinner } from "../ui/Page";
import { Toasts } from "../ui/Toasts";
import { Shell } from "./Shell";

const Entry = lazy(async () => (await import("../entry/Entry")).Entry);

export function App() {
  const { data: visit, error } = useLoad(arrive, []);
  if (signedOut.value) return <Entry is_empty={false} signed_in={false} />;
  if (error) return <Failed error={error} retry={() => location.reload()} />;
  if (!visit) return <Spinner />;
  return (
    <>
      {visit.signed_in && accountId ? <Shell /> : <Entry {...visit} />}
      <Dialogs />
      <Popovers />
      <Toasts />
    </>
  );
}

async function arrive() {
  const visit = await knock("read_installation", {});
  if (visit.signed_in && accountId) await enterAccount();
  else if (visit.signed_in) {
    const { accounts } = await loadSession();
    const last = accounts.find(({ id }) => id === recall("account", "")) ?? accounts[0];
    if (last && location.pathname === "/") return void location.replace(`/a/${last.id}`);
  }
  return visit;
}
