import { OctagonAlert, Plus, UserPlus, X } from "lucide";
import { useState } from "preact/hooks";
import { newKey } from "../api/client";
import type { UserRef } from "../api/types";
import { t } from "../lib/i18n";
import { nameOf } from "../state/members";
import { Button, IconButton } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { MemberPicker } from "../ui/MemberPicker";
import { Avatar } from "../ui/Person";
import { type Standup, WEEKDAYS, type Weekday, weekdayName } from "./names";

export interface Row {
  key: string;
  text: string;
  blocker?: boolean;
}

export function rowsOf(standup: Standup | undefined): Row[] {
  const usual = [
    t("What did you get done?", "Was hast du geschafft?"),
    t("What are you working on today?", "Woran arbeitest du heute?"),
    t("Is anything in your way?", "Was hält dich auf?"),
  ];
  const blocker = standup ? standup.blocker_question : usual.at(-1);
  return (standup?.questions ?? usual).map((text) => ({ key: newKey(), text, blocker: text === blocker }));
}

export function Questions({ rows, onChange }: { rows: Row[]; onChange: (rows: Row[]) => void }) {
  return (
    <fieldset class="field">
      <legend>{t("Questions", "Fragen")}</legend>
      <ol class="standup-questions">
        {rows.map((row, place) => (
          <li key={row.key} class="row">
            <input
              class="input"
              dir="auto"
              aria-label={t(`Question ${place + 1}`, `Frage ${place + 1}`)}
              value={row.text}
              onInput={({ currentTarget: { value } }) => onChange(rows.with(place, { ...row, text: value }))}
            />
            <IconButton
              icon={OctagonAlert}
              label={t("Asks for blockers", "Fragt nach Hindernissen")}
              aria-pressed={!!row.blocker}
              onClick={() => onChange(rows.map((one) => ({ ...one, blocker: one === row && !row.blocker })))}
            />
            <IconButton
              icon={X}
              label={t("Remove question", "Frage entfernen")}
              onClick={() => onChange(rows.filter((one) => one !== row))}
            />
          </li>
        ))}
        <li class="row wrap">
          <Button icon={Plus} onClick={() => onChange([...rows, { key: newKey(), text: "" }])}>
            {t("Add question", "Frage hinzufügen")}
          </Button>
          <span class="hint">
            {t(
              "Answers to the marked question lead the digest, as blockers.",
              "Antworten auf die markierte Frage stehen als Hindernisse ganz oben.",
            )}
          </span>
        </li>
      </ol>
    </fieldset>
  );
}

interface ParticipantsProps {
  users: UserRef[];
  onChange: (users: UserRef[]) => void;
  workspaceId: string;
}

export function Participants(props: ParticipantsProps) {
  const { users, onChange } = props;
  return (
    <fieldset class="field">
      <legend>{t("Participants", "Teilnehmende")}</legend>
      <ul class="row wrap">
        {users.map((user) => (
          <li key={user.id} class="standup-chip" title={`@${user.handle}`}>
            <Avatar user={user} size={22} />
            <bdi class="clip">{nameOf(user)}</bdi>
            <IconButton
              icon={X}
              label={t(`Remove @${user.handle}`, `@${user.handle} entfernen`)}
              onClick={() => onChange(users.filter((one) => one !== user))}
            />
          </li>
        ))}
        <li>
          <Button icon={UserPlus} onClick={() => openDialog(<PickParticipants {...props} />)}>
            {t("Add", "Hinzufügen")}
          </Button>
        </li>
      </ul>
    </fieldset>
  );
}

/** It stays open, since a team is picked at one go. */
function PickParticipants({ users, onChange, workspaceId }: ParticipantsProps) {
  const [picked, setPicked] = useState(users);
  return (
    <Dialog title={t("Add participants", "Teilnehmende hinzufügen")}>
      <div class="stack">
        <MemberPicker
          label={t("Name or handle", "Name oder Handle")}
          workspaceId={workspaceId}
          offers={(member) => !member.guest && !picked.some(({ id }) => id === member.id)}
          onPick={(member) => {
            setPicked([...picked, member]);
            onChange([...picked, member]);
          }}
        />
        <div class="row">
          <span class="grow hint">{picked.map(({ handle }) => `@${handle}`).join(", ")}</span>
          <Button look="primary" onClick={closeDialog}>
            {t("Done", "Fertig")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function Weekdays({ initial }: { initial: Weekday[] }) {
  return (
    <fieldset class="field">
      <legend>{t("Days", "Tage")}</legend>
      <div class="standup-weekdays">
        {WEEKDAYS.map((weekday) => (
          <label key={weekday}>
            <input type="checkbox" name="weekdays" value={weekday} defaultChecked={initial.includes(weekday)} />
            {weekdayName(weekday)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
