import { useState } from "preact/hooks";
import { t } from "../lib/i18n";
import { hasModule } from "../state/session";
import { workspaces } from "../state/workspaces";
import { Field, Select, type Values } from "../ui/Form";
import type { Label } from "./format";

const HIDDEN = "hidden";

function initialValues(label?: Label) {
  const workspace_id = label?.workspace?.id ?? (label?.restricted ? HIDDEN : "");
  return { workspace_id, task_id: label?.task?.key ?? "", note: label?.note ?? "" };
}

/** Only what was changed, so that a workspace or task that the user cannot see stays. */
export function labelChanges(values: Values, label?: Label): Partial<ReturnType<typeof initialValues>> {
  const changed = Object.entries(initialValues(label)).filter(([name, old]) => values.text(name).trim() !== old);
  return Object.fromEntries(changed.map(([name]) => [name, values.text(name).trim()]));
}

/** For the entry after a switch. A task that was typed in brings its own workspace. */
export function nextLabel(values: Values, label?: Label): Partial<ReturnType<typeof initialValues>> {
  const { workspace_id, ...rest } = labelChanges(values);
  const leftAlone = workspace_id === initialValues(label).workspace_id;
  return workspace_id === HIDDEN || (leftAlone && rest.task_id) ? rest : { workspace_id, ...rest };
}

/** A task belongs to its workspace, and leaves with it. With `switching`, so does the old note. */
export function LabelFields({ label, switching }: { label?: Label; switching?: boolean }) {
  const initial = initialValues(label);
  const [task, setTask] = useState(initial.task_id);
  const [note, setNote] = useState(initial.note);
  const leaveNote = () => switching && note === initial.note && setNote("");
  const leaveWorkspace = () => {
    if (task === initial.task_id) setTask("");
    leaveNote();
  };
  const options: [string, string][] = [["", t("None", "Keiner")]];
  if (initial.workspace_id === HIDDEN) options.push([HIDDEN, t("Restricted", "Nicht sichtbar")]);
  for (const { id, name } of workspaces.value) options.push([id, name]);
  return (
    <>
      <div class="time-fields">
        <Select
          name="workspace_id"
          label={t("Workspace", "Arbeitsbereich")}
          options={options}
          initial={initial.workspace_id}
          onChange={leaveWorkspace}
        />
        {hasModule("tasks") && (
          <Field
            name="task_id"
            label={t("Task", "Aufgabe")}
            placeholder="WEB-12"
            value={task}
            onInput={(event) => {
              setTask(event.currentTarget.value);
              if (initial.task_id) leaveNote();
            }}
            autoComplete="off"
          />
        )}
      </div>
      <Field
        name="note"
        label={t("Note", "Notiz")}
        value={note}
        onInput={(event) => setNote(event.currentTarget.value)}
        autoComplete="off"
      />
    </>
  );
}
