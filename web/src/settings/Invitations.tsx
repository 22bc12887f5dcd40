import { Mail, UserPlus } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { call, newKey } from "../api/client";
import type { Output, Role } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad, usePages } from "../lib/load";
import { fullTime } from "../lib/time";
import { lookAgain, NotSent } from "../notifications/NotSent";
import { isDirect, joined } from "../state/channels";
import { allWorkspaces, workspaceName } from "../state/workspaces";
import { Button, Copyable } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Checkbox, Field, Form, type Values } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { Loaded, More } from "../ui/Page";
import { roleNames } from "./names";
import { Section } from "./Section";
import { StandingFields } from "./StandingFields";

export function Invitations() {
  const pages = usePages((cursor) => call("account_list_invitations", { cursor }), [], ["member."]);
  const open = pages.data?.flatMap((page) => page.invitations) ?? [];
  const invite = (
    <Button look="primary" icon={UserPlus} onClick={() => openDialog(<Invite onInvited={pages.reload} />)}>
      {t("Invite", "Einladen")}
    </Button>
  );
  const lead = t(
    "Each link lets one person join, as a member or a guest.",
    "Mit jedem Link tritt eine Person bei, als Mitglied oder Gast.",
  );
  return (
    <Section title={t("Invitations", "Einladungen")} lead={lead} action={invite}>
      <Loaded from={pages}>
        {() =>
          open.length > 0 && (
            <ul class="rows">
              {open.map(({ id, email, guest, roles, user, expires_at, mail_failure }) => (
                <li key={id}>
                  <Icon of={Mail} size={20} />
                  <div class="grow">
                    <div class="row wrap">
                      <bdi class="clip">{email ?? t("Anyone with the link", "Wer den Link hat")}</bdi>
                      {guest && <span class="tag warning">{t("Guest", "Gast")}</span>}
                      {roles.map((role) => (
                        <span key={role} class="tag accent">
                          {roleNames()[role]}
                        </span>
                      ))}
                    </div>
                    <span class="hint">
                      {t(
                        `By @${user.handle}, until ${fullTime(expires_at)}`,
                        `Von @${user.handle}, bis ${fullTime(expires_at)}`,
                      )}
                    </span>
                    <NotSent failure={mail_failure} />
                  </div>
                  <Button onClick={() => call("account_revoke_invitation", { invitation_id: id }).then(pages.reload)}>
                    {t("Revoke", "Zurückziehen")}
                  </Button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <More load={pages.more} />
    </Section>
  );
}

function Invite({ onInvited }: { onInvited: () => void }) {
  const [idempotency_key] = useState(newKey);
  const [made, setMade] = useState<Output<"account_invite">["invitation"]>();
  const invite = async (values: Values) => {
    const { invitation } = await call("account_invite", {
      email: values.optional("email"),
      guest: values.checked("guest"),
      roles: values.all<Role>("roles"),
      workspace_ids: values.all("workspace_ids"),
      channel_ids: values.all("channel_ids"),
      idempotency_key,
    });
    setMade(invitation);
    onInvited();
    if (invitation.mailed) lookAgain(onInvited);
  };
  const restricted = allWorkspaces.value.filter((workspace) => workspace.restricted);
  const channels = joined.value.filter((channel) => !isDirect(channel)).sort((a, b) => a.name.localeCompare(b.name));
  return (
    <Dialog title={t("Invite someone", "Jemanden einladen")}>
      {made?.url ? (
        <div class="stack">
          {made.mailed && <Mailing id={made.id} email={made.email} />}
          <p>
            {made.mailed
              ? t("You can also give them this link.", "Du kannst auch diesen Link weitergeben.")
              : t("Give them this link.", "Gib diesen Link weiter.")}{" "}
            {t(
              "It works once, within 7 days, and is shown only now.",
              "Er gilt einmal, 7 Tage lang, und wird nur jetzt gezeigt.",
            )}
          </p>
          <Copyable label={t("Invitation link", "Einladungslink")} text={made.url} />
          <div class="form-actions">
            <Button look="primary" onClick={closeDialog}>
              {t("Done", "Fertig")}
            </Button>
          </div>
        </div>
      ) : (
        <Form submit={t("Create link", "Link erstellen")} onSubmit={invite} onCancel={closeDialog}>
          <Field name="email" type="email" label={t("E-mail (optional)", "E-Mail (freiwillig)")} autocomplete="off" />
          <StandingFields />
          <Options
            name="workspace_ids"
            legend={t("Restricted workspaces to join", "Beschränkte Arbeitsbereiche")}
            options={restricted.map(({ id, name }) => [id, name])}
          />
          <Options
            name="channel_ids"
            legend={t("Channels to join", "Kanäle")}
            options={channels.map(({ id, name, workspace_id }) => [id, `#${name} · ${workspaceName(workspace_id)}`])}
          />
        </Form>
      )}
    </Dialog>
  );
}

function Mailing({ id, email }: { id: string; email?: string }) {
  const { data, reload } = useLoad(() => call("account_list_invitations", {}), [], ["member."]);
  useEffect(() => lookAgain(reload), [reload]);
  const failure = data?.invitations.find((invitation) => invitation.id === id)?.mail_failure;
  if (failure) return <NotSent failure={failure} reload={reload} />;
  return (
    <p class="note success">
      {t(`An invitation is on its way to ${email}.`, `Eine Einladung an ${email} ist unterwegs.`)}
    </p>
  );
}

function Options({ name, legend, options }: { name: string; legend: string; options: [string, string][] }) {
  if (!options.length) return null;
  return (
    <fieldset class="field">
      <legend>{legend}</legend>
      <div class="options long">
        {options.map(([value, label]) => (
          <Checkbox key={value} name={name} value={value} label={label} />
        ))}
      </div>
    </fieldset>
  );
}
