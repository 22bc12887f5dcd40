import { batch, signal } from "@preact/signals";
import { type ApiError, asApiError, call } from "@/kit/api/client";
import { consistently, onEvent } from "@/kit/api/live";
import type { Input, LiveEvent, Message, Output } from "@/kit/api/types";

type Page = Output<"chat_get_messages">;

/** Where the reader is: at the newest message, or with one message so many pixels below the top. */
export type Place = "end" | { id: string; offset: number };

const KEPT = 20;
const PAGE = 50;

/** An unbroken run of a channel's or thread's messages, which events keep current. */
export class Timeline {
  readonly messages = signal<Message[] | null>(null);
  readonly root = signal<Message | undefined>(undefined);
  readonly olderCursor = signal<string | null>(null);
  readonly hasNewer = signal(false);
  readonly error = signal<ApiError | null>(null);
  place: Place = "end";
  watchers = 0;
  private loading: Promise<void> | null = null;
  private generation = 0;

  constructor(
    readonly channelId: string,
    readonly threadId: string | null,
  ) {}

  /** Make sure that there is something to show, and that it includes `around`. */
  async show(around?: string): Promise<void> {
    const known = this.messages.value;
    if (around ? !known?.some(({ id }) => id === around) : !known && !this.loading) void this.reload(around);
    await this.loading;
  }

  reload(around?: string): Promise<void> {
    this.generation++;
    return this.fetch({ around }, (page) => {
      this.messages.value = page.messages;
      this.root.value = page.root;
      this.olderCursor.value = page.next_cursor;
      this.hasNewer.value = !!page.has_newer;
    });
  }

  get isLoading(): boolean {
    return this.loading !== null;
  }

  toEnd(): void {
    this.place = "end";
    if (this.hasNewer.value) void this.reload();
  }

  loadOlder(): void {
    if (this.loading || !this.olderCursor.value) return;
    void this.fetch({ cursor: this.olderCursor.value }, (page) => {
      this.messages.value = [...page.messages, ...(this.messages.value ?? [])];
      this.olderCursor.value = page.next_cursor;
    });
  }

  loadNewer(): void {
    if (this.loading || !this.hasNewer.value) return;
    void this.fetch({ after: this.messages.value?.at(-1)?.id }, (page) => {
      this.messages.value = [...(this.messages.value ?? []), ...page.messages];
      this.hasNewer.value = page.next_cursor !== null;
    });
  }

  apply = ({ kind, message }: LiveEvent): void => {
    if (!message || message.channel_id !== this.channelId) return;
    if (message.id === this.threadId) this.root.value = message;
    const known = this.messages.value;
    if (!known || (message.thread_id ?? null) !== this.threadId) return;
    if (message.deleted && !message.reply_count) this.messages.value = known.filter(({ id }) => id !== message.id);
    else if (known.some(({ id }) => id === message.id)) {
      this.messages.value = known.map((other) => (other.id === message.id ? message : other));
    } else if (kind !== "message.changed") this.add(message);
  };

  /** For a new message, which may come twice: as an event, and as the reply to sending it. */
  add(message: Message): void {
    const known = this.messages.value;
    if (!known || this.hasNewer.value || known.some(({ id }) => id === message.id)) return;
    const position = known.findLastIndex((other) => other.created_at <= message.created_at) + 1;
    if (position > 0 || !this.olderCursor.value) this.messages.value = known.toSpliced(position, 0, message);
  }

  private fetch(range: Partial<Input<"chat_get_messages">>, store: (page: Page) => void): Promise<void> {
    const generation = this.generation;
    const ifCurrent =
      <Value>(use: (value: Value) => void) =>
      (value: Value) => {
        if (generation === this.generation) batch(() => use(value));
      };
    const request = call("chat_get_messages", {
      channel_id: this.channelId,
      thread_id: this.threadId,
      limit: PAGE,
      ...range,
    });
    const done = (error: ApiError | null) => {
      this.loading = null;
      this.error.value = error;
      if (error && !error.isTemporary) this.messages.value = null;
    };
    this.loading = consistently(request, ifCurrent(store), this.apply).then(
      ifCurrent(() => done(null)),
      ifCurrent((error) => done(asApiError(error))),
    );
    return this.loading;
  }
}

/** The least recently opened first. */
const timelines = new Map<string, Timeline>();

export function timelineOf(channelId: string, threadId: string | null): Timeline {
  const key = `${channelId} ${threadId}`;
  const timeline = timelines.get(key) ?? new Timeline(channelId, threadId);
  timelines.delete(key);
  timelines.set(key, timeline);
  for (const [oldKey, old] of timelines) if (timelines.size > KEPT && !old.watchers) timelines.delete(oldKey);
  return timeline;
}

onEvent((event) => {
  for (const [key, timeline] of timelines) {
    const gone = event.kind === "channel.gone" && event.channel_id === timeline.channelId;
    if (!gone && event.kind !== "account.changed") timeline.apply(event);
    else if (gone || !timeline.watchers) timelines.delete(key);
    else void timeline.reload(timeline.place === "end" ? undefined : timeline.place.id);
  }
});
