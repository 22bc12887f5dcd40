import { ArrowDown, ArrowUp } from "lucide";
import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import { connected, inView, persistently } from "../api/live";
import type { Channel, Message } from "../api/types";
import { t } from "../lib/i18n";
import { dayName, dayOf } from "../lib/time";
import { me } from "../state/session";
import { Button } from "../ui/Button";
import { Failed, Spinner } from "../ui/Page";
import { MessageRow, OutgoingRow } from "./MessageRow";
import { outbox } from "./outbox";
import type { Timeline } from "./timeline";
import { useScroll } from "./useScroll";

const SAME_BREATH = 5 * 60_000;
const USUAL_ROW_HEIGHT = 48;

interface Props {
  channel: Channel;
  timeline: Timeline;
  /** A message to scroll to and mark. */
  target?: string;
  firstUnread?: string;
  unreadThreads?: { id: string; unread_count: number }[];
  /** Stands above the first message. */
  beginning: ComponentChildren;
}

export function MessageList({ channel, timeline, target, firstUnread, unreadThreads, beginning }: Props) {
  const messages = timeline.messages.value;
  const skipped = useFirstPaint(timeline, !target);
  const { scroller, onScroll, atEnd, jumpTo } = useScroll(timeline, skipped > 0);
  const error = timeline.error.value;
  const outgoing = outbox.value.filter(
    (one) => one.channelId === channel.id && one.threadId === timeline.threadId && !one.arrived,
  );
  useLayoutEffect(() => {
    timeline.watchers++;
    target ? jumpTo(target) : timeline.show();
    return () => void timeline.watchers--;
  }, [timeline, target]);
  useEffect(() => {
    if (connected.value && timeline.error.value?.passing) void timeline.reload();
  }, [connected.value]);
  useMarkSeen(channel, timeline, atEnd && inView.value ? messages?.at(-1) : undefined, scroller);

  const [lineSeen, setLineSeen] = useState<string>();
  const lookForLine = () => {
    const line = scroller.current?.querySelector<HTMLElement>(".divider.unread");
    if (line && line.offsetTop >= (scroller.current?.scrollTop ?? 0)) setLineSeen(firstUnread);
  };
  useLayoutEffect(lookForLine);
  const hasAnswered = messages?.at(-1)?.user.id === me.value.id;
  const unreadIsAbove = firstUnread && firstUnread !== lineSeen && messages && atEnd && !hasAnswered;
  return (
    <div class="timeline">
      <div
        ref={scroller}
        class={timeline.threadId ? "timeline-scroll" : "timeline-scroll from-bottom"}
        role="log"
        aria-live={atEnd && messages ? "polite" : "off"}
        aria-label={timeline.threadId ? t("Replies", "Antworten") : t("Messages", "Nachrichten")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys lead from here to each message.
        tabIndex={0}
        onScroll={() => {
          onScroll();
          lookForLine();
        }}
        onKeyDown={moveFocus}
      >
        <div class="timeline-content">
          {error && <Failed error={error} retry={() => timeline.reload()} />}
          {!error && !skipped && (!messages || timeline.olderCursor.value ? <Spinner /> : beginning)}
          {messages?.map((message, position) => {
            if (position < skipped) return null;
            const before = messages[position - 1];
            const newDay = !timeline.threadId && (!before || dayOf(before.created_at) !== dayOf(message.created_at));
            const isFirstUnread = message.id === firstUnread;
            return (
              <Fragment key={message.id}>
                {newDay && <p class="divider">{dayName(message.created_at)}</p>}
                {isFirstUnread && <p class="divider unread">{t("New messages", "Neue Nachrichten")}</p>}
                <MessageRow
                  message={message}
                  channelId={channel.id}
                  continues={!newDay && !isFirstUnread && continues(before, message)}
                  marked={message.id === target}
                  unreadReplies={unreadThreads?.find(({ id }) => id === message.id)?.unread_count}
                />
              </Fragment>
            );
          })}
          {!timeline.hasNewer.value &&
            outgoing.map((one, position) => (
              <OutgoingRow
                key={one.key}
                outgoing={one}
                continues={position > 0 || continues(messages?.at(-1), { user: me.value, created_at: one.createdAt })}
              />
            ))}
        </div>
      </div>
      {unreadIsAbove && (
        <Button class="jump up" icon={ArrowUp} onClick={() => jumpTo(firstUnread)}>
          {t("To the first unread", "Zur ersten ungelesenen")}
        </Button>
      )}
      {messages && !atEnd && (
        <Button class="jump down" icon={ArrowDown} onClick={() => jumpTo(null)}>
          {t("To the newest", "Zur neuesten")}
        </Button>
      )}
    </div>
  );
}

/** How many of the oldest messages to leave out. The first frame has only those that fill the screen. */
function useFirstPaint(timeline: Timeline, opensAtEnd: boolean): number {
  const [painted, setPainted] = useState(!opensAtEnd || timeline.place !== "end");
  const length = timeline.messages.value?.length;
  useEffect(() => {
    if (length !== undefined) setPainted(true);
  }, [length]);
  return painted ? 0 : Math.max((length ?? 0) - Math.ceil(innerHeight / USUAL_ROW_HEIGHT), 0);
}

function continues(before: Message | undefined, message: Pick<Message, "user" | "created_at">): boolean {
  if (!before || before.deleted || before.reply_count || before.user.id !== message.user.id) return false;
  return Date.parse(message.created_at) - Date.parse(before.created_at) < SAME_BREATH;
}

/** `last` is the newest message, while the reader has it before them. */
function useMarkSeen(
  channel: Channel,
  timeline: Timeline,
  last: Message | undefined,
  box: { current: Element | null },
) {
  const marked = useRef("");
  const waiting = `${last?.id} ${channel.unread_count} ${channel.inbox_count}`;
  useEffect(() => {
    const isDue = channel.inbox_count || (timeline.threadId ? marked.current !== last?.id : channel.unread_count);
    if (!last || !isDue) return;
    const timer = setTimeout(() => {
      if (!box.current?.clientHeight) return; // On a phone, a thread covers its channel.
      marked.current = last.id;
      void persistently(() =>
        call("chat_mark_seen", { channel_id: channel.id, thread_id: timeline.threadId, message_id: last.id }),
      );
    }, 300);
    return () => clearTimeout(timer);
  }, [waiting]);
}

function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const from = event.target as HTMLElement;
  if (!step || event.altKey || !(from === event.currentTarget || from.dataset.message)) return;
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("[data-message]")];
  event.preventDefault();
  (from.dataset.message ? rows[rows.indexOf(from) + step] : rows.at(-1))?.focus();
}
