import "../inbox/inbox.css";
import { Pin, PinOff } from "lucide";
import { call } from "../api/client";
import type { Channel, Message } from "../api/types";
import { t } from "../lib/i18n";
import { usePages } from "../lib/load";
import { fullTime, shortTime } from "../lib/time";
import { channelHref, isDirect } from "../state/channels";
import { nameOf } from "../state/members";
import { account } from "../state/session";
import { IconButton } from "../ui/Button";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { Empty, Loaded, More } from "../ui/Page";
import { Avatar, Kind } from "../ui/Person";

export function mayPin(channel: Channel): boolean {
  return !account.value.guest && !channel.read_only && (isDirect(channel) || !channel.is_archived);
}

export function togglePin(message: Message): Promise<unknown> {
  return call("chat_pin", { message_id: message.id, remove: !!message.pinned });
}

export function Pins({ channel }: { channel: Channel }) {
  const pages = usePages(
    (cursor) => call("chat_get_messages", { channel_id: channel.id, pinned: true, cursor }),
    [channel.id],
    ["channel.gone", ({ message }) => message?.channel_id === channel.id && (!!message.pinned || isListed(message))],
  );
  const pinned: Message[] = pages.data?.flatMap((page) => page.messages.toReversed()) ?? [];
  const isListed = (message: Message): boolean => pages.stale || pinned.some(({ id }) => id === message.id);
  return (
    <Dialog wide title={t("Pinned messages", "Angeheftete Nachrichten")}>
      <Loaded from={pages}>
        {() =>
          pinned.length ? (
            <ul class="rows feed">
              {pinned.map((message) => (
                <Row key={message.id} {...{ channel, message }} />
              ))}
            </ul>
          ) : (
            <Empty icon={Pin} title={t("Nothing is pinned here", "Hier ist nichts angeheftet")}>
              {mayPin(channel) && (
                <p>
                  {t(
                    "Pin a message from its menu, and everyone here finds it again.",
                    "Hefte eine Nachricht über ihr Menü an, dann finden alle hier sie wieder.",
                  )}
                </p>
              )}
            </Empty>
          )
        }
      </Loaded>
      <More load={pages.more} />
    </Dialog>
  );
}

function Row({ channel, message }: { channel: Channel; message: Message }) {
  return (
    <li>
      <Avatar user={message.user} size={32} />
      <div class="grow">
        <div class="feed-head">
          <a class="row-link" href={channelHref(channel.id, message.thread_id, message.id)} onClick={closeDialog}>
            <bdi class="feed-name">{nameOf(message.user)}</bdi> <Kind user={message.user} />
          </a>
          <time dateTime={message.created_at} title={fullTime(message.created_at)}>
            {shortTime(message.created_at)}
          </time>
        </div>
        <div class="feed-text">
          {message.body ? <Markdown html={message.html} /> : message.files?.map((file) => file.name).join(", ")}
        </div>
      </div>
      {mayPin(channel) && <IconButton icon={PinOff} label={t("Unpin", "Lösen")} onClick={() => togglePin(message)} />}
    </li>
  );
}
