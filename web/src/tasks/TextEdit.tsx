import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { EditActions, Editor } from "../ui/Editor";
import { attempt } from "../ui/Toasts";

interface Props {
  label: string;
  initial: string;
  onSave: (text: string) => Promise<unknown>;
  onClose: () => void;
}

/** For a longer text: Enter breaks the line, and Ctrl+Enter saves. */
export function TextEdit({ label, initial, onSave, onClose }: Props) {
  const [text, setText] = useState(initial);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const save = () => onSave(text).then(onClose);
  const onKey = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void attempt(save());
    if (event.key === "Escape" && text === initial) onClose();
  };
  return (
    <div class="compose-box">
      <div class="compose-row">
        <Editor value={text} onInput={setText} {...{ label, field, onKey }} />
      </div>
      <EditActions onSave={save} onCancel={onClose} />
    </div>
  );
}
