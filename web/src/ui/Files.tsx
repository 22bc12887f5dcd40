import "./files.css";
import { FileText, Paperclip, X } from "lucide";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ApiError } from "../api/client";
import type { Attachment } from "../api/types";
import { locale, t } from "../lib/i18n";
import { href } from "../lib/router";
import { IconButton } from "./Button";
import { Icon } from "./Icon";
import { Preview } from "./Preview";
import type { Upload, Uploads } from "./uploads";

const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;

function sizeOf(bytes: number): string {
  const [amount, unit] = bytes < 1e3 ? [bytes, "B"] : bytes < 1e6 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${amount.toLocaleString(locale(), { maximumFractionDigits: 1 })} ${unit}`;
}

export function Attachments({ files }: { files?: Attachment[] }) {
  return files?.length ? (
    <div class="attachments">
      {files.map((file) => (
        <Attached key={file.id} file={file} />
      ))}
    </div>
  ) : null;
}

function Attached({ file }: { file: Attachment }) {
  const [broken, setBroken] = useState(false);
  if (file.preview && !broken) return <Preview file={file} onFailure={() => setBroken(true)} />;
  return (
    <a class="file" href={href("files", file.id)} download>
      <span class="file-icon">
        <Icon of={FileText} size={18} />
      </span>
      <span class="grow">
        <bdi class="clip">{file.name}</bdi>
        <span class="hint">{sizeOf(file.size)}</span>
      </span>
    </a>
  );
}

export function UploadList({ uploads }: { uploads: Uploads }) {
  return uploads.all.value.length ? (
    <ul class="attachments uploading" aria-label={t("Attached files", "Angehängte Dateien")}>
      {uploads.all.value.map((upload) => (
        <Uploading key={upload} upload={upload} onRemove={() => uploads.remove(upload)} />
      ))}
    </ul>
  ) : null;
}

function Uploading({ upload: { file, progress, outcome }, onRemove }: { upload: Upload; onRemove: () => void }) {
  const preview = useMemo(() => (PICTURE.test(file.type) ? URL.createObjectURL(file) : ""), [file]);
  useEffect(() => () => URL.revokeObjectURL(preview), [preview]);
  return (
    <li class="file">
      <span class="file-icon">{preview ? <img src={preview} alt="" /> : <Icon of={FileText} size={18} />}</span>
      <span class="grow">
        <bdi class="clip">{file.name}</bdi>
        {outcome.value instanceof ApiError ? (
          <span class="problem" role="alert">
            {outcome.value.message}
          </span>
        ) : outcome.value ? (
          <span class="hint">{sizeOf(file.size)}</span>
        ) : (
          <progress value={progress.value} aria-label={t("Uploading", "Wird hochgeladen")} />
        )}
      </span>
      <IconButton icon={X} label={t(`Remove ${file.name}`, `${file.name} entfernen`)} onClick={onRemove} />
    </li>
  );
}

export function AttachButton({ uploads }: { uploads: Uploads }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    uploads.add(currentTarget.files ?? []);
    currentTarget.value = "";
  };
  return (
    <>
      <input ref={input} type="file" multiple hidden onChange={take} />
      <IconButton
        icon={Paperclip}
        label={t("Attach files", "Dateien anhängen")}
        onClick={() => input.current?.click()}
      />
    </>
  );
}

/** Spread the result on the element that takes dropped files. */
export function useDropZone(uploads: Uploads) {
  const [over, setOver] = useState(false);
  return {
    "data-drop": over ? t("Drop to attach", "Zum Anhängen loslassen") : undefined,
    onDragOver: (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop: (event: DragEvent) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      setOver(false);
      uploads.add(event.dataTransfer.files);
    },
  };
}
