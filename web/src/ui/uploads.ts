import { type Signal, signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { ApiError, asApiError, call, offline } from "../api/client";
import type { Attachment } from "../api/types";
import { language } from "../lib/i18n";

export interface Upload {
  file: File;
  /** From 0 to 1. */
  progress: Signal<number>;
  outcome: Signal<Attachment | ApiError | undefined>;
  cancel: () => void;
}

/** Files on their way to the server, before they are attached to anything. */
export class Uploads {
  readonly all = signal<Upload[]>([]);

  add(files: Iterable<File>): void {
    this.all.value = [...this.all.value, ...[...files].map(start)];
  }

  remove(upload: Upload): void {
    upload.cancel();
    this.all.value = this.all.value.filter((other) => other !== upload);
  }

  /** One is still under way, or has failed and not been removed. */
  get unsettled(): boolean {
    return this.all.value.some(({ outcome }) => !outcome.value || outcome.value instanceof ApiError);
  }

  take(): Attachment[] {
    const done = this.all.value.map(({ outcome }) => outcome.value as Attachment);
    this.all.value = [];
    return done;
  }
}

export function useUploads(): Uploads {
  return useState(() => new Uploads())[0];
}

const drafted = new Map<string, Uploads>();

/** Those of a conversation's draft, which wait there while one looks elsewhere. */
export function uploadsOf(conversationId: string): Uploads {
  const uploads = drafted.get(conversationId) ?? new Uploads();
  drafted.set(conversationId, uploads);
  return uploads;
}

/** For a single file that belongs to no draft. */
export function uploaded(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    start(file).outcome.subscribe((outcome) => {
      if (outcome instanceof ApiError) reject(outcome);
      else if (outcome) resolve(outcome);
    });
  });
}

function start(file: File): Upload {
  // Unlike fetch, it reports progress.
  const request = new XMLHttpRequest();
  const upload: Upload = { file, progress: signal(0), outcome: signal(), cancel: () => request.abort() };
  const settle = (outcome: Attachment | ApiError) => {
    upload.outcome.value = outcome;
  };
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => {
    upload.progress.value = loaded / total;
  };
  request.onloadend = () => {
    const { file: stored, error } = request.response ?? {};
    settle(stored ?? (error ? new ApiError(error.code, error.message, error.field) : offline()));
  };
  call("file_upload", { name: file.name, content_type: file.type || null }).then(
    (created) => {
      request.open("PUT", new URL(created.file.upload_url ?? "").pathname);
      request.setRequestHeader("accept-language", language.value);
      request.send(file);
    },
    (error) => settle(asApiError(error)),
  );
  return upload;
}
