import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { call, newKey } from "../api/client";
import type { Input } from "../api/types";
import { reportUnreached } from "../chat/outbox";
import type { Fields, Task, TaskRef } from "./types";

type Listener = (task: Task) => unknown;

/** Changes that are shown before the server has confirmed them. */
const hoped = signal<{ id: string; preview: Partial<Task> }[]>([]);
const listeners = new Set<Listener>();
let queue: Promise<unknown> = Promise.resolve();

/** Hear of what this page has saved. Its preview stays until the listener is through. */
export function onSaved(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function asHoped<Shown extends TaskRef>(task: Shown): Shown {
  const previews = hoped.value.filter(({ id }) => id === task.id).map(({ preview }) => preview);
  return previews.length ? Object.assign({}, task, ...previews) : task;
}

/** One after the other, so that the last of two quick changes is the one that holds. */
export async function changeTask({ id }: TaskRef, fields: Fields, preview: Partial<Task> = {}): Promise<void> {
  const hope = { id, preview };
  hoped.value = [...hoped.value, hope];
  const saving = queue.then(() => call("task_update", { task_id: id, ...fields }));
  queue = saving.catch(() => {});
  try {
    const saved = await saving;
    reportUnreached(saved);
    await announce(saved.task);
  } finally {
    hoped.value = hoped.value.filter((other) => other !== hope);
  }
}

export async function createTask(fields: Input<"task_create">): Promise<Task> {
  const saved = await call("task_create", fields);
  reportUnreached(saved);
  await announce(saved.task);
  return saved.task;
}

/** Sending the same again before it has succeeded, after a lost reply or a double Enter, acts once. */
export function useOnce() {
  const last = useRef({ sent: "", key: "" });
  return async <Given, Result>(given: Given, send: (keyed: Given & { idempotency_key: string }) => Promise<Result>) => {
    const sent = JSON.stringify(given);
    if (last.current.sent !== sent) last.current = { sent, key: newKey() };
    const result = await send({ ...given, idempotency_key: last.current.key });
    last.current.sent = "";
    return result;
  };
}

function announce(task: Task): Promise<unknown> {
  return Promise.all([...listeners].map((listener) => listener(task)));
}
