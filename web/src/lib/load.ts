import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api/client";
import { connected, onEvent } from "../api/live";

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
  const missed = useRef(false);
  const reload = useCallback(async () => {
    const turn = ++latest.current;
    const outcome: { data?: Data; error?: ApiError } = await load().then(
      (data) => ({ data }),
      (error) => ({ error: asApiError(error) }),
    );
    if (turn !== latest.current) return;
    missed.current = !!outcome.error?.passing;
    // A refresh that finds the server away must not take a half-filled form off the screen.
    setState((shown) => (missed.current && shown.by === reload && shown.data ? shown : { ...outcome, by: reload }));
  }, dependencies);
  useEffect(() => connected.subscribe((isBack) => isBack && missed.current && void reload()), [reload]);
  const kinds = live?.join(" ");
  // Before the paint, so that the request is a frame ahead.
  useLayoutEffect(() => {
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
  useLayoutEffect(() => {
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
