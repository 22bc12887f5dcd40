import "./marks.css";
import { useState } from "preact/hooks";
import type { Input, Message, Workspace } from "../api/types";
import { t } from "../lib/i18n";
import { recall, remember } from "../lib/storage";
import { account, hasModule, ownKey } from "../state/session";
import { workspaces } from "../state/workspaces";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Field, Form, Select, TextField, type Values } from "../ui/Form";
import { MemberField } from "../ui/MemberField";
import { toast } from "../ui/Toasts";
import { createTask, useOnce } from "./saving";
import type { Filter, Priority, Status } from "./types";
import { PRIORITIES, priorityName, STATUSES, statusName } from "./words";

const TITLE_FROM_MESSAGE = 100;

export type Draft = Partial<Input<"task_create">>;

export function placesForTasks(): Workspace[] {
  return workspaces.value.filter((one) => hasModule("tasks") && (!account.value.guest || one.guests_can_file_tasks));
}

export function usualPlace(wanted?: string | null): string {
  const ids = placesForTasks().map(({ id }) => id);
  return [wanted, recall(ownKey("task workspace"), "")].find((id) => id && ids.includes(id)) ?? ids[0] ?? "";
}

export function rememberPlace(id: string): string {
  remember(ownKey("task workspace"), id);
  return id;
}

/** So that a new task shows up in the list that it was made in. */
export function fieldsFrom({ workspace_id, assignee, label, priority }: Filter): Draft {
  const place = { workspace_id: workspace_id ?? undefined };
  return account.value.guest ? place : { ...place, assignee, priority, labels: label ? [label] : null };
}

export function makeTaskFrom(message: Message, workspace_id: string | null | undefined): void {
  const text = message.body.trim();
  const title = [...(text.split(/[\n\r]/)[0] ?? "").replace(/\s+/g, " ")].slice(0, TITLE_FROM_MESSAGE).join("");
  openDialog(
    <NewTask
      draft={{
        workspace_id: workspace_id ?? undefined,
        title,
        description: title === text ? "" : text,
        from_message: message.id,
      }}
    />,
  );
}

export function NewTask({ draft }: { draft: Draft }) {
  const [place, setPlace] = useState(usualPlace(draft.workspace_id));
  const once = useOnce();
  const isGuest = account.value.guest;
  const create = async (values: Values) => {
    const fields = {
      ...draft,
      workspace_id: rememberPlace(place),
      title: values.text("title"),
      description: values.optional("description"),
      status: values.optional("status") as Status | undefined,
      priority: values.optional("priority") as Priority | undefined,
      assignee: values.optional("assignee"),
      due_on: values.optional("due_on"),
    };
    const { key } = await once(fields, createTask);
    closeDialog();
    toast(t(`Created ${key}.`, `${key} angelegt.`));
  };
  const copied = t(
    "Whoever sees the task reads its title and description, even if they cannot see the message.",
    "Wer die Aufgabe sieht, liest Titel und Beschreibung, auch ohne Zugang zur Nachricht.",
  );
  return (
    <Dialog wide title={t("New task", "Neue Aufgabe")}>
      <Form submit={t("Create task", "Anlegen")} onSubmit={create} onCancel={closeDialog}>
        <Field name="title" label={t("Title", "Titel")} defaultValue={draft.title} required autocomplete="off" />
        <TextField
          name="description"
          label={t("Description", "Beschreibung")}
          defaultValue={draft.description ?? ""}
          hint={draft.from_message && copied}
        />
        <div class="new-task-fields">
          <Select
            name="workspace_id"
            label={t("Workspace", "Arbeitsbereich")}
            options={placesForTasks().map(({ id, name }) => [id, name])}
            initial={place}
            onChange={setPlace}
          />
          {!isGuest && (
            <>
              <Select
                name="status"
                label="Status"
                options={STATUSES.map((one) => [one, statusName(one)])}
                initial="todo"
              />
              <Select
                name="priority"
                label={t("Priority", "Priorität")}
                options={PRIORITIES.map((one) => [one, priorityName(one)])}
                initial={draft.priority ?? "normal"}
              />
              <MemberField
                name="assignee"
                label={t("Assignee", "Zuständig")}
                initial={draft.assignee}
                workspaceId={place}
                offers={({ guest }) => !guest}
              />
            </>
          )}
          <Field name="due_on" type="date" label={t("Due", "Fällig")} />
        </div>
      </Form>
    </Dialog>
  );
}
