import { batch, computed, signal } from "@preact/signals";
import { type ApiError, asApiError, call } from "@/kit/api/client";
import { onEvent, pause, withRetries } from "@/kit/api/live";
import { coalesced } from "@/kit/api/load";
import type { LiveEvent, Output } from "@/kit/api/types";
import { onSaved, optimistically } from "../saving";
import type { Card, Fields, Filter, Status, Task } from "../types";

const PAGE = 40;
const LARGEST_PAGE = 200;
const BETWEEN_REFRESHES = 400;

interface Extent {
  /** The server stops counting at a thousand. */
  count: number;
  hasMore: boolean;
}

/**
 * The first tasks of each status that fit a filter. An event moves its card at once. Whether a card
 * fits the filter only the server knows, so the columns concerned are then fetched again.
 */
export class Columns {
  readonly error = signal<ApiError | undefined>(undefined);
  readonly extents = signal<Partial<Record<Status, Extent>>>({});
  private readonly cards = signal(new Map<string, Card>());
  private readonly sorted = computed(() =>
    [...this.cards.value.values()].map(optimistically).sort((a, b) => (a.order < b.order ? -1 : 1)),
  );
  private readonly wanted = new Map<Status, number>();
  /** Fetches are numbered, so that a slow reply does not replace that of a later one. */
  private fetches = 0;
  private readonly stored = new Map<Status, number>();
  private readonly outdated = new Set<Status>();
  /** For each fetch under way, the cards that have changed since it began. */
  private readonly overtaken = new Set<Set<string>>();
  /** What was saved here stays in sight, even if its place is past the cards that are loaded. */
  private readonly ownWork = new Set<string>();
  private followers = 0;
  private stops: (() => void)[] = [];

  constructor(
    readonly filter: Filter,
    readonly statuses: Status[],
  ) {}

  get loaded(): boolean {
    return this.statuses.every((status) => this.extents.value[status]);
  }

  of(status: Status): Card[] {
    return this.sorted.value.filter((card) => card.status === status);
  }

  find(id: string | undefined): Card | undefined {
    return this.sorted.value.find((card) => card.id === id);
  }

  async load(): Promise<void> {
    try {
      await Promise.all(this.statuses.map((status) => this.fetch(status)));
      this.error.value = undefined;
    } catch (error) {
      const failure = asApiError(error);
      if (failure.isTemporary && this.loaded) {
        // The cards stay while the server is away, and are fetched once it is back.
        for (const status of this.statuses) this.outdated.add(status);
        this.refresh();
      } else {
        this.error.value = failure;
      }
    }
  }

  more(status: Status): Promise<void> {
    this.wanted.set(status, (this.wanted.get(status) ?? PAGE) + 2 * PAGE);
    return this.fetch(status);
  }

  /** Gives a function that stops. They are kept current until all who follow have called theirs. */
  follow(): () => void {
    if (!this.followers++) {
      this.stops = [onEvent((event) => this.apply(event)), onSaved((task, fields) => this.keep(task, fields))];
    }
    return () => {
      if (--this.followers) return;
      for (const stop of this.stops) stop();
      this.outdated.clear();
    };
  }

  private apply({ kind, card, task_id }: LiveEvent): void {
    if (kind === "account.changed" || kind === "workspace.changed") {
      this.ownWork.clear();
      void this.load();
    }
    if (task_id) this.change(task_id, undefined);
    if (!card) return;
    const { workspace_id } = this.filter;
    const isKnown = this.cards.peek().has(card.id);
    if (workspace_id && workspace_id !== card.workspace_id) {
      if (isKnown) this.change(card.id, undefined);
    } else if (isKnown || !this.isNarrow) {
      this.change(card.id, card);
    } else {
      this.refreshAround(card.status, undefined);
    }
  }

  /** It filters by more than the workspace. */
  private get isNarrow(): boolean {
    return Object.entries(this.filter).some(([name, value]) => value && name !== "workspace_id");
  }

  private async keep(task: Task, fields?: Fields): Promise<void> {
    if (this.filter.workspace_id && this.filter.workspace_id !== task.workspace_id) return;
    const isNew = !fields && task.version === 1;
    if (isNew && this.isNarrow && !(await this.fits(task))) return;
    const known = this.cards.peek().get(task.id);
    // Its event brings the true order.
    if (known ? known.version < task.version : isNew) this.change(task.id, { ...task, order: known?.order ?? "~" });
    isNew || !this.isNarrow ? this.ownWork.add(task.id) : this.ownWork.delete(task.id);
    // Or it would jump back for a moment, if its event is slower than the reply.
    if (fields?.before || fields?.after) await this.fetch(task.status);
  }

  /** For a task that has just changed. */
  private async fits({ id, status, updated_at }: Task): Promise<boolean> {
    const updated_after = new Date(Date.parse(updated_at) - 1).toISOString();
    const latest = { ...this.filter, status: [status], updated_after, limit: LARGEST_PAGE };
    return (await call("task_list_cards", latest)).cards.some((card) => card.id === id);
  }

  private change(id: string, card: Card | undefined): void {
    const cards = new Map(this.cards.peek());
    const before = cards.get(id);
    if (card && before && before.version > card.version) return;
    card && this.statuses.includes(card.status) ? cards.set(id, card) : cards.delete(id);
    this.cards.value = cards;
    for (const ids of this.overtaken) ids.add(id);
    this.refreshAround(card?.status, before?.status);
  }

  private refreshAround(now: Status | undefined, before: Status | undefined): void {
    for (const status of this.statuses) {
      // A card that was not loaded may have come from any column that has more.
      const mayHaveHeldIt = before ? status === before : this.extents.peek()[status]?.hasMore;
      if (status === now || mayHaveHeldIt) this.outdated.add(status);
    }
    this.refresh();
  }

  private readonly refresh = coalesced(async () => {
    const statuses = [...this.outdated];
    this.outdated.clear();
    await Promise.all(statuses.map((status) => withRetries(() => this.fetch(status))));
    await pause(BETWEEN_REFRESHES);
  });

  private async fetch(status: Status): Promise<void> {
    const [turn, changed] = [++this.fetches, new Set<string>()];
    this.overtaken.add(changed);
    try {
      const wanted = this.wanted.get(status) ?? PAGE;
      const found: Card[] = [];
      let [count, cursor]: [number, string | null] = [0, null];
      do {
        const limit = Math.min(wanted - found.length, LARGEST_PAGE);
        const page: Output<"task_list_cards"> = await call("task_list_cards", {
          ...this.filter,
          status: [status],
          limit,
          cursor,
        });
        found.push(...page.cards);
        count = page.count ?? count;
        cursor = page.next_cursor;
      } while (cursor && found.length < wanted);
      if (turn < (this.stored.get(status) ?? 0)) return;
      this.stored.set(status, turn);
      this.store(status, found, { count, hasMore: !!cursor }, changed);
    } finally {
      this.overtaken.delete(changed);
    }
  }

  private store(status: Status, found: Card[], extent: Extent, changed: Set<string>): void {
    const cards = new Map(this.cards.peek());
    const last = found.at(-1)?.order ?? "";
    for (const { id, order } of [...cards.values()].filter((card) => card.status === status)) {
      const staysInSight = extent.hasMore && order > last && this.ownWork.has(id);
      if (!changed.has(id) && !staysInSight) cards.delete(id);
    }
    for (const card of found) if (!changed.has(card.id)) cards.set(card.id, card);
    batch(() => {
      this.cards.value = cards;
      this.extents.value = { ...this.extents.peek(), [status]: extent };
    });
  }
}
