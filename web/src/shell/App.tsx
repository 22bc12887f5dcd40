import "../lib/theme";
import { accountId, knock, signedOut } from "../api/client";
import { timelineOf } from "../chat/timeline";
import { UnsentNote } from "../chat/Unsent";
import { count, t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { query, route } from "../lib/router";
import { recall } from "../lib/storage";
import { hasModule, lostUnsent, noteNoSession, noteSession } from "../state/session";
import { enterAccount } from "../state/start";
import { Dialogs } from "../ui/Dialog";
import { Popovers } from "../ui/Menu";
import { Failed, lazy, Spinner } from "../ui/Page";
import { Toasts } from "../ui/Toasts";
import { Shell } from "./Shell";

const Entry = lazy(async () => (await import("../entry/Entry")).Entry);

export function App() {
  const { data: visit, error } = useLoad(arrive, [], "once");
  if (signedOut.value) {
    return (
      <>
        <LostUnsent />
        <Entry is_empty={false} signed_in={false} />
      </>
    );
  }
  if (error) return <Failed error={error} retry={() => location.reload()} />;
  if (!visit) return <Spinner />;
  return (
    <>
      <LostUnsent />
      {visit.signed_in && accountId ? <Shell /> : <Entry {...visit} />}
      <UnsentNote />
      <Dialogs />
      <Popovers />
      <Toasts />
    </>
  );
}

function LostUnsent() {
  if (!lostUnsent.value) return null;
  return (
    <p class="note warning" role="status">
      {t("This device was signed out.", "Dieses Gerät wurde abgemeldet.")}{" "}
      {count(
        lostUnsent.value,
        ["unsent message was deleted.", "unsent messages were deleted."],
        ["ungesendete Nachricht wurde gelöscht.", "ungesendete Nachrichten wurden gelöscht."],
      )}
    </p>
  );
}

async function arrive() {
  const { is_empty, session } = await knock("read_installation", {});
  if (!session) {
    noteNoSession();
    return { is_empty, signed_in: false };
  }
  const { accounts } = await noteSession(session);
  if (accountId) {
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
