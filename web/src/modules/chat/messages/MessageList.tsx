import { effect } from "@preact/signals";
import { ArrowDown, ArrowUp, Check } from "lucide";
import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { connected } from "@/kit/api/live";
import type { Channel, Message } from "@/kit/api/types";
import { t } from "@/kit/lib/i18n";
import { dayName, dayOf } from "@/kit/lib/time";
import { me } from "@/kit/state/session";
import { Button } from "@/kit/ui/Button";
import { useGradually } from "@/kit/ui/gradually";
import { Failed, Spinner } from "@/kit/ui/Page";
import { inSight } from "@/kit/ui/sight";
import { UnreadActions } from "../slots";
import { outbox } from "../writing/outbox";
import { MessageRow, OutgoingRow } from "./MessageRow";
import type { Reading } from "./reading";
import type { Timeline } from "./timeline";
import { useScroll } from "./useScroll";

const GROUPED_WITHIN = 5 * 60_000;

interface Props {
  channel: Channel;
  timeline: Timeline;
  reading: Reading;
  /** A message to scroll to and mark. */
  target?: string;
  unreadThreads?: { id: string; unread_count: number }[];
  /** Stands above the first message. */
  beginning: ComponentChildren;
}

export function MessageList({ channel, timeline, reading, target, unreadThreads, beginning }: Props) {
  const messages = timeline.messages.value;
  // Only from the end can it be drawn gradually. Any other place needs the rows around it.
  const { box, drawn } = useGradually<HTMLDivElement>(messages?.length, !!target || timeline.place !== "end");
  const skipped = (messages?.length ?? 0) - drawn;
  const { scroller, onScroll, atEnd, jumpTo, rowOf } = useScroll(timeline, skipped > 0);
  const hasOlder = !!timeline.olderCursor.value;
  const error = timeline.error.value;
  const outgoing = outbox.value.filter(
    (one) => one.channelId === channel.id && one.threadId === timeline.threadId && !one.arrived,
  );
  useLayoutEffect(() => {
    timeline.watchers++;
    target ? jumpTo(target) : void timeline.show();
    return () => void timeline.watchers--;
  }, [timeline, target]);
  useEffect(() => {
    if (connected.value && timeline.error.value?.isTemporary) void timeline.reload();
  }, [connected.value]);
  useEffect(
    () => effect(() => reading.see(timeline.messages.value ?? [], inSight.value, channel.unread_count)),
    [timeline, reading, channel.unread_count],
  );

  const firstUnread = reading.firstUnread.value;
  const [unreadIsAbove, setUnreadIsAbove] = useState(false);
  const lookForUnread = () => {
    const row = firstUnread && rowOf(firstUnread);
    const isAbove = row ? row.offsetTop + row.offsetHeight / 2 < (scroller.current?.scrollTop ?? 0) : hasOlder;
    setUnreadIsAbove(isAbove);
  };
  useLayoutEffect(lookForUnread);
  const place = { channelId: channel.id, threadId: timeline.threadId };
  const newest = timeline.hasNewer.value ? undefined : messages?.at(-1);
  return (
    <div class="timeline">
      <div
        ref={scroller}
        class={timeline.threadId ? "timeline-scroll" : "timeline-scroll from-bottom"}
        role="log"
        aria-live={atEnd && messages && !skipped ? "polite" : "off"}
        aria-label={timeline.threadId ? t("Replies", "Antworten") : t("Messages", "Nachrichten")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys lead from here to each message.
        tabIndex={0}
        onScroll={() => {
          onScroll();
          lookForUnread();
        }}
        onKeyDown={moveFocus}
      >
        <div ref={box} class="timeline-content">
          {error && <Failed error={error} retry={() => timeline.reload()} />}
          {!error && !skipped && (!messages || hasOlder ? <Spinner /> : beginning)}
          {messages?.map((message, position) => {
            if (position < skipped) return null;
            const before = messages[position - 1];
            const newDay = !timeline.threadId && (!before || dayOf(before.created_at) !== dayOf(message.created_at));
            const isFirstUnread = message.id === reading.line.value;
            return (
              <Fragment key={message.id}>
                {newDay && <p class="divider">{dayName(message.created_at)}</p>}
                {isFirstUnread && (
                  <div class="unread-line">
                    <p class="divider unread">{t("New messages", "Neue Nachrichten")}</p>
                    <UnreadActions {...place} firstId={message.id} />
                  </div>
                )}
                <MessageRow
                  message={message}
                  channelId={channel.id}
                  continues={!newDay && !isFirstUnread && !message.pinned && continues(before, message)}
                  marked={message.id === target}
                  unreadReplies={unreadThreads?.find(({ id }) => id === message.id)?.unread_count}
                />
              </Fragment>
            );
          })}
          {outgoing.map((one, position) => (
            <OutgoingRow
              key={one.key}
              outgoing={one}
              continues={position > 0 || continues(messages?.at(-1), { user: me.value, created_at: one.createdAt })}
            />
          ))}
        </div>
      </div>
      {firstUnread && newest && (unreadIsAbove || reading.held.value) && (
        <div class="row jump up">
          {unreadIsAbove && (
            <Button icon={ArrowUp} onClick={() => jumpTo(firstUnread)}>
              {t("To the first unread", "Zur ersten ungelesenen")}
            </Button>
          )}
          <UnreadActions {...place} firstId={firstUnread} />
          <Button icon={Check} onClick={() => reading.mark(newest.id)}>
            {t("Mark as read", "Gelesen")}
          </Button>
        </div>
      )}
      {messages && !atEnd && (
        <Button class="jump down" icon={ArrowDown} onClick={() => jumpTo(null)}>
          {t("To the newest", "Zur neuesten")}
        </Button>
      )}
    </div>
  );
}

function continues(before: Message | undefined, message: Pick<Message, "user" | "webhook" | "created_at">): boolean {
  if (!before || before.deleted || before.reply_count || before.user.id !== message.user.id) return false;
  if (before.webhook !== message.webhook) return false;
  return Date.parse(message.created_at) - Date.parse(before.created_at) < GROUPED_WITHIN;
}

function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const from = event.target as HTMLElement;
  if (!step || event.altKey || !(from === event.currentTarget || from.dataset.message)) return;
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("[data-message]")];
  event.preventDefault();
  (from.dataset.message ? rows[rows.indexOf(from) + step] : rows.at(-1))?.focus();
}
