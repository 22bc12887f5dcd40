import "@/kit/lib/theme";
import "@/kit/ui/doubleClick";
import { SessionEnded } from "@/identity/sign_in/signingOut";
import { accountId, signedOut } from "@/kit/api/client";
import { useLoad } from "@/kit/api/load";
import type { Installation, Locked } from "@/kit/api/types";
import { features } from "@/kit/features/installed";
import { OverApp } from "@/kit/features/slots";
import type { Visit } from "@/kit/features/types";
import { recall } from "@/kit/lib/storage";
import { noteSession } from "@/kit/state/session";
import { checkSession } from "@/kit/state/sessionEnd";
import { Dialogs } from "@/kit/ui/overlays/Dialog";
import { Popovers } from "@/kit/ui/overlays/Menu";
import { Toasts } from "@/kit/ui/overlays/Toasts";
import { Failed, lazy, Spinner } from "@/kit/ui/Page";
import { firstRequest } from "./firstRequest";
import { Shell } from "./Shell";
import { enterAccount } from "./start";

const SignInPages = lazy(async () => (await import("@/identity/sign_in/SignInPages")).SignInPages);
const SecondStepPage = lazy(async () => (await import("@/identity/factors/SecondStep")).SecondStepPage);
const LockedAccount = lazy(async () => (await import("@/identity/factors/LockedAccount")).LockedAccount);

export function App() {
  const { data: arrival, error } = useLoad(begin, [], "once");
  if (signedOut.value) {
    return (
      <>
        <SessionEnded />
        <Outside is_empty={false} signed_in={false} />
      </>
    );
  }
  if (error) return <Failed error={error} retry={() => location.reload()} />;
  if (!arrival) return <Spinner />;
  return (
    <>
      {!arrival.second_step && <SessionEnded />}
      <Screen {...arrival} />
      <OverApp />
      <Dialogs />
      <Popovers />
      <Toasts />
    </>
  );
}

interface Arrival extends Visit {
  second_step?: Installation["second_step"];
  locked?: Locked;
}

function Screen({ second_step, locked, ...visit }: Arrival) {
  if (second_step) return <SecondStepPage {...second_step} />;
  if (locked) return <LockedAccount {...locked} />;
  return visit.signed_in && accountId ? <Shell /> : <Outside {...visit} />;
}

function Outside(visit: Visit) {
  const pages = features().flatMap(({ outsidePages }) => outsidePages ?? []);
  const Current = pages.find(({ path }) => path === location.pathname)?.Page ?? SignInPages;
  return <Current {...visit} />;
}

async function begin(): Promise<Arrival | undefined> {
  const { is_empty, session, second_step } = await checkSession(firstRequest);
  if (!session || second_step) return { is_empty, signed_in: false, second_step };
  const { accounts, locked = [] } = await noteSession(session);
  const visit = { is_empty, signed_in: true };
  if (accountId) {
    const closed = locked.find(({ id }) => id === accountId);
    if (!closed) await enterAccount();
    return { ...visit, locked: closed };
  }
  const all = [...accounts, ...locked];
  const last = all.find(({ id }) => id === recall("account", "")) ?? all[0];
  if (last && location.pathname === "/") return void location.replace(`/a/${last.id}`);
  // An app that was connected now would reach nothing.
  return { ...visit, locked: !accounts.length && location.pathname === "/consent" ? locked[0] : undefined };
}
