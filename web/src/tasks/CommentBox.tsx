import { SendHorizontal } from "lucide";
import { useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Attachment } from "../api/types";
import { reportUnreached } from "../chat/outbox";
import { listOf, t } from "../lib/i18n";
import { recall, remember } from "../lib/storage";
import { ownKey } from "../state/session";
import { IconButton } from "../ui/Button";
import { Editor } from "../ui/Editor";
import { AttachButton, UploadList } from "../ui/Files";
import { Checkbox } from "../ui/Form";
import { attempt } from "../ui/Toasts";
import { uploadsOf } from "../ui/uploads";
import { useOnce } from "./saving";
import type { WholeTask } from "./types";

export function CommentBox({ task, onSent }: { task: WholeTask; onSent: () => Promise<void> }) {
  const draftKey = ownKey(`draft ${task.id}`);
  const [body, setBody] = useState(() => recall(draftKey, ""));
  const [toGuests, setToGuests] = useState(false);
  const [uploads, once] = [uploadsOf(task.id), useOnce()];
  const box = useRef<HTMLDivElement>(null);
  const guests = task.shared_with && listOf(task.shared_with.map((handle) => `@${handle}`));
  const ready = !uploads.unsettled && (body.trim() !== "" || uploads.all.value.length > 0);
  const write = (text: string) => {
    setBody(text);
    remember(draftKey, text || null);
  };
  const send = async () => {
    const file_ids = uploads.all.value.map(({ outcome }) => (outcome.value as Attachment).id);
    const comment = { task_id: task.id, body: body.trimEnd(), file_ids, to_guests: guests && toGuests ? true : null };
    reportUnreached(await once(comment, (keyed) => call("task_comment", keyed)));
    uploads.take();
    // What was typed while it travelled stays.
    const typed = box.current?.querySelector("textarea")?.value ?? "";
    write(typed.startsWith(body) ? typed.slice(body.length) : typed);
    setToGuests(false);
    await onSent();
    requestAnimationFrame(() => box.current?.previousElementSibling?.scrollTo({ top: 1e9 }));
  };
  const label = !guests
    ? t("Write a comment", "Kommentar schreiben")
    : toGuests
      ? t(`Write to ${guests} too`, `Auch an ${guests} schreiben`)
      : t("Write an internal comment", "Intern kommentieren");
  return (
    <div ref={box} class="comment-box">
      {guests && (
        <Checkbox
          name="to_guests"
          label={t(`Visible to ${guests}`, `Sichtbar für ${guests}`)}
          checked={toGuests}
          onChange={(event) => setToGuests(event.currentTarget.checked)}
        />
      )}
      <div class={guests && toGuests ? "compose-box to-guests" : "compose-box"}>
        <UploadList uploads={uploads} />
        <div class="compose-row">
          <AttachButton uploads={uploads} />
          <Editor
            label={label}
            value={body}
            onInput={write}
            onSubmit={() => ready && attempt(send())}
            onFiles={(files) => uploads.add(files)}
          />
          <IconButton
            look="primary"
            icon={SendHorizontal}
            label={t("Send", "Senden")}
            disabled={!ready}
            onClick={send}
          />
        </div>
      </div>
    </div>
  );
}
