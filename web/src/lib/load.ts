import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api/client";
import { onEvent } from "../api/live";

export interface Loading<Data> {
  data?: Data;
  error?: ApiError;
  /** The data is of earlier dependencies, and the new data is on its way. */
  stale: boolean;
  reload: () => Promise<void>;
}

/** Load when the dependencies change, and again on `account.changed` and on events whose kinds start with `live`. */
export function useLoad<Data>(load: () => Promise<Data>, dependencies: unknown[], live?: string[]): Loading<Data> {
  const [state, setState] = useState<{ data?: Data; error?: ApiError; by?: unknown }>({});
  const latest = useRef(0);
  const reload = useCallback(async () => {
    const turn = ++latest.current;
    const outcome = await load().then(
      (data) => ({ data }),
      (error) => ({ error: asApiError(error) }),
    );
    if (turn === latest.current) setState({ ...outcome, by: reload });
  }, dependencies);
  const kinds = live?.join(" ");
  useEffect(() => {
    void reload();
    if (kinds === undefined) return;
    const soon = coalesced(reload);
    const prefixes = ["account.", ...kinds.split(" ").filter(Boolean)];
    return onEvent((event) => prefixes.some((prefix) => event.kind.startsWith(prefix)) && soon());
  }, [reload, kinds]);
  return { data: state.data, error: state.error, stale: state.by !== reload, reload };
}

/** However often it is asked for, the work runs once at a time, and once more if it was asked for meanwhile. */
export function coalesced(work: () => Promise<unknown>): () => void {
  let running = false;
  let asked = false;
  return async () => {
    asked = true;
    if (running) return;
    running = true;
    try {
      await Promise.resolve(); // Let the other events of the same frame ask too.
      while (asked) {
        asked = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

export function useDebounced<Value>(value: Value, milliseconds: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** A list that grows page by page. */
export function usePages<Page extends { next_cursor: string | null }>(
  load: (cursor: string | null) => Promise<Page>,
  dependencies: unknown[],
  live?: string[],
): Loading<Page[]> & { more?: () => Promise<void> } {
  const wanted = useRef(1);
  useEffect(() => {
    wanted.current = 1;
  }, dependencies);
  const loading = useLoad(
    async () => {
      const pages = [await load(null)];
      for (let cursor = pages[0]?.next_cursor; cursor && pages.length < wanted.current; ) {
        const page = await load(cursor);
        pages.push(page);
        cursor = page.next_cursor;
      }
      return pages;
    },
    dependencies,
    live,
  );
  const more = () => {
    wanted.current++;
    return loading.reload();
  };
  return { ...loading, more: loading.data?.at(-1)?.next_cursor ? more : undefined };
}
