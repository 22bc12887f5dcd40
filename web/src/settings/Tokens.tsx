import { KeyRound, Plus } from "lucide";
import { accountId, callAsUser } from "../api/client";
import type { Module, Output, UserRef } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { shortTime } from "../lib/time";
import { me, session } from "../state/session";
import { Button } from "../ui/Button";
import { closeDialog, confirm, Dialog, openDialog } from "../ui/Dialog";
import { Checkbox, Field, Form, Select, type Values } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Loaded } from "../ui/Page";
import { Connect } from "./Connect";
import { moduleNames } from "./names";
import { Section } from "./Section";

type Token = Output<"token_list">["tokens"][number];

export function Tokens() {
  const lead = t(
    "A token lets a script or an MCP client act as you. An agent should have its own name and token instead.",
    "Mit einem Token handelt ein Skript oder MCP-Client in deinem Namen. Ein Agent bekommt besser einen eigenen Namen.",
  );
  return <TokensOf user={me.value} lead={lead} />;
}

export function TokensOf({ user, lead }: { user: UserRef; lead: string }) {
  const held = useLoad(() => callAsUser("token_list", {}), [user.id], ["member."]);
  const revoke = (token: Token) =>
    confirm(
      t("Revoke this token?", "Dieses Token widerrufen?"),
      t("Whatever uses it stops working at once.", "Was es benutzt, funktioniert ab sofort nicht mehr."),
      t("Revoke", "Widerrufen"),
      () => callAsUser("token_revoke", { token_id: token.id }).then(held.reload),
    );
  const create = (
    <Button icon={Plus} onClick={() => openDialog(<NewToken user={user} onCreated={held.reload} />)}>
      {t("New token", "Neues Token")}
    </Button>
  );
  return (
    <Section title="Tokens" lead={lead} action={create}>
      <Loaded from={held}>
        {({ tokens }) => {
          const own = tokens.filter((token) => token.kind === "token" && token.user.id === user.id);
          if (!own.length) return <p class="note">{t("There is no token yet.", "Es gibt noch kein Token.")}</p>;
          return (
            <ul class="rows">
              {own.map((token) => (
                <li key={token.id}>
                  <Icon of={KeyRound} size={20} />
                  <div class="grow">
                    <div class="row wrap">
                      <bdi class="clip">{token.name ?? token.id}</bdi>
                      <span class="tag">{token.profile}</span>
                      {token.read_only && <span class="tag">{t("read-only", "nur lesen")}</span>}
                    </div>
                    <span class="hint">{describeToken(token)}</span>
                  </div>
                  <Button onClick={() => revoke(token)}>{t("Revoke", "Widerrufen")}</Button>
                </li>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Section>
  );
}

export function describeToken({ last_used_at: used, expires_at: expires, modules, account_id }: Token): string {
  return [
    used
      ? t(`Last used ${shortTime(used)}`, `Zuletzt benutzt: ${shortTime(used)}`)
      : t("Never used", "Noch nie benutzt"),
    expires && t(`expires ${shortTime(expires)}`, `gilt bis ${shortTime(expires)}`),
    modules?.map((module) => moduleNames()[module]).join(", "),
    account_id ? session.value.accounts.find(({ id }) => id === account_id)?.name : t("all accounts", "alle Konten"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What a token may do. */
export function AccessFields() {
  return (
    <>
      <Select
        name="profile"
        label={t("Access profile", "Zugriffsprofil")}
        options={[
          ["basic", t("basic: everyday work", "basic: tägliche Arbeit")],
          ["full", t("full: also management", "full: auch Verwaltung")],
        ]}
      />
      <fieldset class="field">
        <legend>{t("Modules", "Module")}</legend>
        <div class="row wrap modules">
          {Object.entries(moduleNames()).map(([module, label]) => (
            <Checkbox key={module} name="modules" value={module} label={label} defaultChecked />
          ))}
        </div>
      </fieldset>
      <Checkbox name="read_only" label={t("Read-only", "Nur lesen")} />
    </>
  );
}

export function accessFrom(values: Values) {
  const modules = values.all<Module>("modules");
  return {
    profile: values.text("profile") as Token["profile"],
    // With all of them ticked, it also covers those of later releases.
    modules: modules.length === Object.keys(moduleNames()).length ? null : modules,
    read_only: values.checked("read_only"),
  };
}

function NewToken({ user, onCreated }: { user: UserRef; onCreated: () => void }) {
  const create = async (values: Values) => {
    const made = await callAsUser("token_create", {
      ...accessFrom(values),
      user_id: user.id,
      name: values.text("name"),
      only_account_id: values.checked("only_here") ? accountId : null,
      expires_in_days: values.number("expires_in_days"),
    });
    onCreated();
    closeDialog();
    openDialog(<Connect user={user} made={made} />);
  };
  return (
    <Dialog title={t(`New token for @${user.handle}`, `Neues Token für @${user.handle}`)}>
      <Form submit={t("Create token", "Token anlegen")} onSubmit={create} onCancel={closeDialog}>
        <Field name="name" label={t("What it is for", "Wofür es ist")} required autocomplete="off" />
        <AccessFields />
        <Checkbox name="only_here" label={t("Only this account", "Nur dieses Konto")} defaultChecked />
        <Select
          name="expires_in_days"
          label={t("Expires", "Läuft ab")}
          options={[
            ["", t("Never", "Nie")],
            ...[7, 30, 90, 365].map((days): [string, string] => [`${days}`, t(`In ${days} days`, `In ${days} Tagen`)]),
          ]}
        />
      </Form>
    </Dialog>
  );
}
