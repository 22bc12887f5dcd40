import "./approvals.css";
import { Pause, Play } from "lucide";
import { call, everyPage } from "../api/client";
import type { Channel, Member, Output } from "../api/types";
import { listOf, t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { Section, saved } from "../settings/Section";
import { hasModule, hasRole, me } from "../state/session";
import { workspaceName } from "../state/workspaces";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Checkbox, Form, type Values } from "../ui/Form";
import { Loaded } from "../ui/Page";
import { deedOf } from "./wording";

type Known = Output<"agent_get_controls"> & { channels: Channel[] };
type Rule = Known["default"];
type Party = "owner" | "admin";

async function load(user_id: string): Promise<Known> {
  const listing = hasModule("chat")
    ? everyPage(
        (paging) => call("chat_list_channels", { ...paging, include_archived: true }),
        (page) => page.channels,
      )
    : [];
  const [controls, channels] = await Promise.all([call("agent_get_controls", { user_id }), listing]);
  return { ...controls, channels };
}

/** The pause switch and the approval rules, for the agent's owner and for admins. */
export function Controls({ agent }: { agent: Member }) {
  const loading = useLoad(() => load(agent.id), [agent.id, agent.owner, agent.paused], ["account."]);
  const may = { owner: agent.owner === me.value.handle, admin: hasRole("admin") };
  return (
    <Loaded from={loading}>
      {(known) => (
        <>
          <PauseSwitch agent={agent} by={known.paused_by} changed={loading.reload} />
          <Section
            title={t("Approvals", "Freigaben")}
            lead={t(
              "A held call waits in the inbox of the owner, and of whoever woke the agent. It is held if either rule says so.",
              "Ein zurückgehaltener Aufruf wartet im Eingang der zuständigen Person und bei dem, der den Agenten geweckt hat. Dafür genügt eine der beiden Regeln.",
            )}
          >
            <ul class="rows">
              {known.default_holds && (
                <li>
                  <Summary
                    title={t("The default, until an admin sets a rule", "Standard, bis ein Admin eine Regel festlegt")}
                    rule={known.default}
                    known={known}
                  />
                </li>
              )}
              {(["owner", "admin"] as const).map((party) => (
                <li key={party}>
                  <Summary title={titleOf(party)} rule={known[party]} known={known} />
                  {may[party] && (
                    <Button
                      aria-label={`${t("Edit", "Bearbeiten")}: ${titleOf(party)}`}
                      onClick={() => openDialog(<EditRule {...{ agent, party, known }} changed={loading.reload} />)}
                    >
                      {t("Edit", "Bearbeiten")}
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          </Section>
        </>
      )}
    </Loaded>
  );
}

function PauseSwitch({ agent, by, changed }: { agent: Member; by?: Party; changed: () => Promise<void> }) {
  const leads = {
    running: t(
      "Stops its runs and refuses all its calls at once. Its inbox keeps what arrives.",
      "Stoppt seine Läufe und lehnt sofort alle seine Aufrufe ab. Sein Eingang behält, was ankommt.",
    ),
    owner: t("It can do nothing until it is resumed.", "Er kann nichts tun, bis er fortgesetzt wird."),
    admin: t(
      "An admin paused it, and only an admin can resume it.",
      "Ein Admin hat ihn pausiert. Nur ein Admin kann ihn fortsetzen.",
    ),
  };
  const toggle = (
    <Button
      look={by ? "primary" : undefined}
      icon={by ? Play : Pause}
      disabled={by === "admin" && !hasRole("admin")}
      onClick={() => call("agent_pause", { user_id: agent.id, paused: !by }).then(changed)}
    >
      {by ? t("End the pause", "Pause beenden") : t("Pause agent", "Agent pausieren")}
    </Button>
  );
  return <Section title={by ? t("Paused", "Pausiert") : "Pause"} lead={leads[by ?? "running"]} action={toggle} />;
}

function titleOf(party: Party): string {
  return party === "owner"
    ? t("The owner's rule", "Regel der zuständigen Person")
    : t("The admins' rule", "Regel der Admins");
}

function Summary({ title, rule, known }: { title: string; rule?: Rule; known: Known }) {
  return (
    <div class="grow rule">
      <strong>{title}</strong>
      <span class="hint">{rule ? inWords(rule, known.channels) : t("Not set", "Nicht festgelegt")}</span>
    </div>
  );
}

function inWords(rule: Rule, channels: Channel[]): string {
  const parts = [
    ...(rule.guests ? [t("whatever guests would see", "alles, was Gäste sehen würden")] : []),
    ...(rule.management ? [t("management", "Verwaltung")] : []),
    ...rule.tools,
  ];
  const held = rule.all_writes ? t("every write", "jede Änderung") : listOf(parts) || t("nothing", "nichts");
  const exempt = listOf(
    channels.filter(({ id }) => rule.exempt_channel_ids.includes(id)).map(({ name }) => `#${name}`),
  );
  return (
    t(`Holds ${held}.`, `Freigabe für: ${held}.`) + (exempt && t(` Exempt: ${exempt}.`, ` Ausgenommen: ${exempt}.`))
  );
}

function EditRule({
  agent,
  party,
  known,
  changed,
}: {
  agent: Member;
  party: Party;
  known: Known;
  changed: () => unknown;
}) {
  const rule = known[party] ?? known.default;
  const done = () => {
    closeDialog();
    saved();
    return changed();
  };
  const save = (values: Values) =>
    call("agent_set_rule", {
      user_id: agent.id,
      party,
      guests: values.checked("guests"),
      management: values.checked("management"),
      all_writes: values.checked("all_writes"),
      tools: values.all("tools"),
      exempt_channel_ids: values.all("exempt"),
    }).then(done);
  const channels = known.channels.filter(
    (channel) => rule.exempt_channel_ids.includes(channel.id) || (channel.workspace_id && !channel.is_archived),
  );
  return (
    <Dialog title={titleOf(party)}>
      <Form submit={t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        {known.default_holds && !hasRole("admin") && (
          <p class="note">
            {t(
              "Your rule can only hold more. What guests would see, and management, stay held until an admin frees them.",
              "Deine Regel kann nur mehr zurückhalten. Was Gäste sehen würden und die Verwaltung brauchen eine Freigabe, bis ein Admin das ändert.",
            )}
          </p>
        )}
        <fieldset class="field">
          <legend>{t("Needs approval", "Braucht eine Freigabe")}</legend>
          <div class="options">
            <Checkbox
              name="guests"
              defaultChecked={rule.guests}
              label={t("Whatever guests would see", "Alles, was Gäste sehen würden")}
              hint={t(
                "Messages, edits, files, shared tasks, adding a guest.",
                "Nachrichten, Änderungen, Dateien, geteilte Aufgaben, Gäste hinzufügen.",
              )}
            />
            <Checkbox
              name="management"
              defaultChecked={rule.management}
              label={t("Management", "Verwaltung")}
              hint={t(
                "Members, roles, workspaces, settings, standups and others' working time.",
                "Mitglieder, Rollen, Arbeitsbereiche, Einstellungen, Standups und die Arbeitszeit anderer.",
              )}
            />
            <Checkbox
              name="all_writes"
              defaultChecked={rule.all_writes}
              label={t("Every write", "Jede Änderung")}
              hint={t(
                "Apart from read marks, acknowledgements and uploads.",
                "Außer Lesemarken, Bestätigungen und Uploads.",
              )}
            />
          </div>
        </fieldset>
        <details class="rule-tools" open={rule.tools.length > 0}>
          <summary>{t("Single tools", "Einzelne Tools")}</summary>
          <div class="options long">
            {known.tools.map(({ name }) => (
              <Checkbox
                key={name}
                name="tools"
                value={name}
                label={name}
                hint={deedOf(name)}
                defaultChecked={rule.tools.includes(name)}
              />
            ))}
          </div>
        </details>
        {channels.length > 0 && (
          <fieldset class="field">
            <legend>{t("Writes freely in", "Schreibt ohne Freigabe in")}</legend>
            <div class="options long">
              {channels.map(({ id, name, workspace_id }) => (
                <Checkbox
                  key={id}
                  name="exempt"
                  value={id}
                  label={`#${name} · ${workspaceName(workspace_id)}`}
                  defaultChecked={rule.exempt_channel_ids.includes(id)}
                />
              ))}
            </div>
          </fieldset>
        )}
        {known[party] && (
          <div>
            <Button onClick={() => call("agent_set_rule", { user_id: agent.id, party, remove: true }).then(done)}>
              {t("Remove this rule", "Diese Regel entfernen")}
            </Button>
          </div>
        )}
      </Form>
    </Dialog>
  );
}
