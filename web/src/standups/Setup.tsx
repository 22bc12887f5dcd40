import { Pause, Play } from "lucide";
import { useState } from "preact/hooks";
import { call, newKey } from "../api/client";
import type { UserRef } from "../api/types";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { href, navigate } from "../lib/router";
import { timeZoneOptions } from "../settings/Profile";
import { channels, isDirect, loadUnjoined } from "../state/channels";
import { hasModule, hasRole, me } from "../state/session";
import { workspaceName, workspaces } from "../state/workspaces";
import { Button } from "../ui/Button";
import { Field, Form, Select, type Values } from "../ui/Form";
import { toast } from "../ui/Toasts";
import { type Standup, standupHref, WEEKDAYS, type Weekday } from "./names";
import { Participants, Questions, type Row, rowsOf, Weekdays } from "./SetupFields";

/** The choice of a channel that the user cannot see, and so leaves as it is. */
const KEEP = "keep";

export function Setup({ standup }: { standup?: Standup }) {
  const [key] = useState(newKey);
  const [workspaceId, setWorkspaceId] = useState(standup?.workspace_id ?? workspaces.value[0]?.id ?? "");
  const [rows, setRows] = useState<Row[]>(() => rowsOf(standup));
  const [initial] = useState<UserRef[]>(standup?.participants ?? [me.value]);
  const [participants, setParticipants] = useState(initial);
  const save = async (values: Values) => {
    const filled = rows.filter((row) => row.text.trim());
    const channel = values.text("channel_id");
    const settings = {
      workspace_id: workspaceId,
      name: values.text("name"),
      questions: filled.map((row) => row.text),
      blocker_question: filled.find((row) => row.blocker)?.text ?? "",
      user_ids: participants.map(({ id }) => id),
      weekdays: values.all<Weekday>("weekdays"),
      ask_at: values.text("ask_at"),
      digest_at: values.text("digest_at"),
      time_zone: values.text("time_zone"),
      channel_id: hasModule("chat") && channel !== KEEP ? channel : undefined,
    };
    // The list leaves out whoever cannot take part at present, and sending it would remove them for good.
    const user_ids = participants === initial ? undefined : settings.user_ids;
    const saved = standup
      ? await call("standup_update", { ...settings, user_ids, standup_id: standup.id })
      : await call("standup_create", { ...settings, idempotency_key: key });
    toast(t("Saved.", "Gespeichert."));
    navigate(standupHref(saved.standup));
  };
  const zone = standup?.time_zone ?? me.value.time_zone;
  return (
    <>
      {standup && <Pausing standup={standup} />}
      <Form
        submit={standup ? t("Save", "Speichern") : t("Create standup", "Standup anlegen")}
        onSubmit={save}
        onCancel={() => navigate(standup ? standupHref(standup) : href("standups"))}
      >
        <div class="standup-fields">
          <Field name="name" label="Name" defaultValue={standup?.name ?? "Daily"} required autocomplete="off" />
          {(!standup || hasRole("admin")) && (
            <Select
              name="workspace_id"
              label={t("Workspace", "Arbeitsbereich")}
              hint={t("Its internal members can read all answers.", "Seine internen Mitglieder lesen alle Antworten.")}
              initial={workspaceId}
              options={workspaces.value.map(({ id, name }) => [id, name])}
              onChange={setWorkspaceId}
            />
          )}
        </div>
        <Questions rows={rows} onChange={setRows} />
        <Participants users={participants} onChange={setParticipants} workspaceId={workspaceId} />
        <Weekdays initial={standup?.weekdays ?? WEEKDAYS.slice(0, 5)} />
        <div class="standup-fields">
          <Field
            name="ask_at"
            type="time"
            label={t("Ask at", "Fragen um")}
            defaultValue={standup?.ask_at ?? "09:00"}
            required
          />
          <Field
            name="digest_at"
            type="time"
            label={t("Digest at", "Zusammenfassung um")}
            hint={t("An earlier time means the next day.", "Eine frühere Zeit meint den Folgetag.")}
            defaultValue={standup?.digest_at ?? "10:30"}
            required
          />
          <Select name="time_zone" label={t("Time zone", "Zeitzone")} initial={zone} options={timeZoneOptions(zone)} />
        </div>
        {hasModule("chat") && <ChannelChoice standup={standup} />}
      </Form>
    </>
  );
}

function Pausing({ standup: { id, paused } }: { standup: Standup }) {
  return (
    <div class={paused ? "note warning" : "note"}>
      <span class="grow">
        {paused
          ? t("It is paused: nobody is asked.", "Es pausiert: Niemand wird gefragt.")
          : t("Pause it to ask nobody for a while.", "Pausiere es, um eine Weile niemanden zu fragen.")}
      </span>
      <Button icon={paused ? Play : Pause} onClick={() => call("standup_update", { standup_id: id, paused: !paused })}>
        {paused ? t("Resume", "Fortsetzen") : t("Pause", "Pausieren")}
      </Button>
    </div>
  );
}

function ChannelChoice({ standup }: { standup?: Standup }) {
  useLoad(loadUnjoined, [], ["account."]);
  const options = [...channels.value.values()]
    .filter((channel) => !isDirect(channel) && (!channel.is_archived || channel.id === standup?.channel_id))
    .map(({ id, name, workspace_id }): [string, string] => [id, `#${name} (${workspaceName(workspace_id)})`])
    .sort((a, b) => a[1].localeCompare(b[1]));
  const current = standup?.has_hidden_channel ? KEEP : (standup?.channel_id ?? "");
  if (current && !options.some(([id]) => id === current)) options.unshift([current, t("As it is", "Wie bisher")]);
  return (
    <Select
      name="channel_id"
      label={t("Channel for the digest", "Kanal für die Zusammenfassung")}
      hint={t(
        "All who can read it must be able to see the standup, so it has no guests.",
        "Wer ihn liest, muss das Standup sehen dürfen. Gäste hat er also nicht.",
      )}
      initial={current}
      options={[["", t("None", "Keiner")], ...options]}
    />
  );
}
