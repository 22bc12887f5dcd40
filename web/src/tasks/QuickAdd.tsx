import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../lib/i18n";
import { attempt } from "../ui/Toasts";
import { type Draft, placesForTasks, rememberPlace, usualPlace } from "./NewTask";
import { createTask } from "./saving";

/** A title and Enter make a task, and the field stays for the next one. */
export function QuickAdd({ fields, onClose }: { fields: Draft; onClose: () => void }) {
  const [title, setTitle] = useState("");
  const [underWay, setUnderWay] = useState<{ title: string }[]>([]);
  const [place, setPlace] = useState(usualPlace);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const add = async (event: SubmitEvent) => {
    event.preventDefault();
    if (!title.trim()) return;
    const entry = { title };
    setTitle("");
    setUnderWay((entries) => [...entries, entry]);
    const task = await attempt(createTask({ ...fields, workspace_id: fields.workspace_id ?? place, title }));
    setUnderWay((entries) => entries.filter((other) => other !== entry));
    if (!task) return setTitle((typed) => [entry.title, typed].filter(Boolean).join(" "));
    requestAnimationFrame(() => document.querySelector(`[data-task=${task.id}]`)?.scrollIntoView({ block: "nearest" }));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    onClose();
  };
  const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent) => {
    if (!title && !underWay.length && !(currentTarget as Node).contains(relatedTarget as Node)) onClose();
  };
  return (
    <form class="quick-add" onSubmit={add} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <input
        ref={field}
        class="input"
        aria-label={t("Title of the new task", "Titel der neuen Aufgabe")}
        placeholder={t("Title, then Enter", "Titel, dann Enter")}
        enterkeyhint="done"
        value={title}
        onInput={(event) => setTitle(event.currentTarget.value)}
      />
      {!fields.workspace_id && placesForTasks().length > 1 && (
        <select
          class="input"
          aria-label={t("Workspace of the new task", "Arbeitsbereich der neuen Aufgabe")}
          value={place}
          onChange={(event) => setPlace(rememberPlace(event.currentTarget.value))}
        >
          {placesForTasks().map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
      {underWay.map((entry) => (
        <bdi key={entry} class="hint clip">
          {entry.title}
        </bdi>
      ))}
    </form>
  );
}
