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

export function LabelFields({ label }: { label?: Label }) {
  const initial = initialValues(label);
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
        />
        {hasModule("tasks") && (
          <Field
            name="task_id"
            label={t("Task", "Aufgabe")}
            placeholder="WEB-12"
            defaultValue={initial.task_id}
            autoComplete="off"
          />
        )}
      </div>
      <Field name="note" label={t("Note", "Notiz")} defaultValue={initial.note} autoComplete="off" />
    </>
  );
}
