import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Filter, Status } from "../types";
import { Columns } from "./columns";

const KEPT_AHEAD = 5_000;

/** Those that were fetched before their page was opened. Events keep them current meanwhile. */
const ahead = new Map<string, Columns>();

export function fetchColumnsAhead(filter: Filter, statuses: Status[]): void {
  const key = JSON.stringify([filter, statuses]);
  if (ahead.has(key)) return;
  const columns = new Columns(filter, statuses);
  ahead.set(key, columns);
  const stop = columns.follow();
  void columns.load();
  setTimeout(() => {
    ahead.delete(key);
    stop();
  }, KEPT_AHEAD);
}

export function useColumns(filter: Filter, statuses: Status[]): Columns {
  const key = JSON.stringify([filter, statuses]);
  const [columns, isFetched] = useMemo(() => {
    const fetched = ahead.get(key);
    return fetched && !fetched.error.peek() ? [fetched, true] : [new Columns(filter, statuses), false];
  }, [key]);
  // Before the paint, so that the requests are a frame ahead.
  useLayoutEffect(() => {
    if (!isFetched) void columns.load();
    return columns.follow();
  }, [columns]);
  return columns;
}
