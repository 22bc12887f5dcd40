import { Pencil, Trash2 } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, call } from "../api/client";
import type { Attachment } from "../api/types";
import { t } from "../lib/i18n";
import { account } from "../state/session";
import { Button, IconButton } from "../ui/Button";
import { confirm } from "../ui/Dialog";
import { AttachButton, Attachments, UploadList } from "../ui/Files";
import { Markdown } from "../ui/Markdown";
import { attempt } from "../ui/Toasts";
import { useUploads } from "../ui/uploads";
import { changeTask } from "./saving";
import { TextEdit } from "./TextEdit";
import type { WholeTask } from "./types";

export function Title({ task }: { task: WholeTask }) {
  const [typed, setTyped] = useState<string>();
  const save = () => {
    const title = typed?.trim();
    setTyped(undefined);
    if (title && title !== task.title) void attempt(changeTask(task, { title }, { title }));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") setTyped(undefined);
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    save();
  };
  return (
    <textarea
      class="task-title"
      rows={1}
      dir="auto"
      aria-label={t("Title", "Titel")}
      readOnly={account.value.guest}
      value={typed ?? task.title}
      onInput={(event) => setTyped(event.currentTarget.value.replace(/\s/g, " "))}
      onBlur={save}
      onKeyDown={onKeyDown}
    />
  );
}

export function Description({ task }: { task: WholeTask }) {
  const [editing, setEditing] = useState(false);
  const started = useRef(task.description);
  const canEdit = !account.value.guest;
  const edit = () => {
    started.current = task.description;
    setEditing(true);
  };
  const save = async (description: string) => {
    if (task.description !== started.current) {
      started.current = task.description;
      throw new ApiError(
        "conflict",
        t(
          "Someone else has changed the description meanwhile. Saving again replaces their text.",
          "Jemand hat die Beschreibung inzwischen geändert. Speicherst du noch einmal, ersetzt du diesen Text.",
        ),
      );
    }
    await changeTask(task, { description, version: task.version });
  };
  const label = t("Description", "Beschreibung");
  if (!canEdit && !task.description && !task.files) return null;
  return (
    <section class="panel-part" aria-label={label}>
      <header>
        <h3 class="grow">{label}</h3>
        {canEdit && <AddFiles task={task} />}
        {canEdit && (
          <IconButton icon={Pencil} label={t("Edit description", "Beschreibung bearbeiten")} onClick={edit} />
        )}
      </header>
      {editing ? (
        <TextEdit label={label} initial={task.description ?? ""} onSave={save} onClose={() => setEditing(false)} />
      ) : task.description_html ? (
        <Markdown html={task.description_html} />
      ) : (
        canEdit && (
          <Button look="quiet" class="placeholder" onClick={edit}>
            {t("Add a description …", "Beschreibung hinzufügen …")}
          </Button>
        )
      )}
      {task.files?.map((file) => (
        <div key={file.id} class="row">
          <Attachments files={[file]} />
          {canEdit && (
            <IconButton
              icon={Trash2}
              label={t(`Delete ${file.name}`, `${file.name} löschen`)}
              onClick={() => removeFile(task, file)}
            />
          )}
        </div>
      ))}
    </section>
  );
}

/** Files are attached as soon as they have arrived. */
function AddFiles({ task }: { task: WholeTask }) {
  const uploads = useUploads();
  const haveArrived = uploads.all.value.length > 0 && !uploads.unsettled;
  useEffect(() => {
    if (haveArrived) void attempt(changeTask(task, { file_ids: uploads.take().map(({ id }) => id) }));
  }, [haveArrived]);
  return (
    <>
      <AttachButton uploads={uploads} />
      <UploadList uploads={uploads} />
    </>
  );
}

function removeFile(task: WholeTask, file: Attachment): void {
  confirm(
    t(`Delete ${file.name}?`, `${file.name} löschen?`),
    t("It is gone for everyone.", "Die Datei verschwindet für alle."),
    t("Delete", "Löschen"),
    () => call("task_remove_file", { task_id: task.id, file_id: file.id }),
  );
}
