import { computed } from "@preact/signals";
import { MessagesSquare, Pin } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Message, UserRef } from "../api/types";
import { count, t } from "../lib/i18n";
import { clockTime, fullTime, shortTime } from "../lib/time";
import { channelHref } from "../state/channels";
import { memberOf, nameOf } from "../state/members";
import { me } from "../state/session";
import { useSight } from "../state/sight";
import { TaskLink } from "../tasks/marks";
import { Button } from "../ui/Button";
import { EditActions, Editor } from "../ui/Editor";
import { Attachments } from "../ui/Files";
import { Icon } from "../ui/Icon";
import { Markdown } from "../ui/Markdown";
import { capped } from "../ui/NavItem";
import { Avatar, Kind } from "../ui/Person";
import { attempt } from "../ui/Toasts";
import { editing, MessageActions } from "./MessageActions";
import { discard, type Outgoing, reportUnreached, send, takenBack } from "./outbox";
import { Reactions } from "./Reactions";

interface Props {
  message: Message;
  channelId: string;
  /** The same author wrote the one before it, a moment earlier. */
  continues?: boolean;
  marked?: boolean;
  unreadReplies?: number;
  /** It stands at the top of its own thread. */
  isRoot?: boolean;
}

export function MessageRow({ message, channelId, continues, marked, unreadReplies, isRoot }: Props) {
  // The buttons exist only for the row in use, which keeps a long list light.
  const [inUse, setInUse] = useState(false);
  const editKey = isRoot ? `root ${message.id}` : message.id;
  const isEditing = useMemo(() => computed(() => editing.value === editKey), [editKey]).value;
  const inThread = isRoot || !!message.thread_id;
  const link = channelHref(channelId, message.thread_id, message.id);
  const time = (
    <a class="message-time" href={link} title={fullTime(message.created_at)} tabIndex={-1}>
      {inThread && !continues ? shortTime(message.created_at) : clockTime(message.created_at)}
    </a>
  );
  return (
    <article
      ref={useSight(message.id)}
      class={`message ${continues ? "continues" : ""} ${marked ? "marked" : ""}`}
      data-message={message.id}
      tabIndex={-1}
      onPointerEnter={() => setInUse(true)}
      onFocusIn={() => setInUse(true)}
    >
      <Author user={message.user} continues={continues} time={time}>
        {message.pinned && (
          <span class="pinned">
            <Icon of={Pin} size={12} />
            {t("Pinned", "Angeheftet")}
          </span>
        )}
        {message.deleted ? (
          <p class="muted deleted">{t("This message was deleted.", "Diese Nachricht wurde gelöscht.")}</p>
        ) : isEditing ? (
          <EditBox message={message} />
        ) : (
          <Markdown html={message.html} />
        )}
        {message.edited_at && !isEditing && (
          <span class="edited" title={fullTime(message.edited_at)}>
            {t("edited", "bearbeitet")}
          </span>
        )}
        <Attachments files={message.files} />
        {message.tasks?.map((task) => (
          <TaskLink key={task.id} task={task} />
        ))}
        <Reactions message={message} />
        {!isRoot && message.reply_count && (
          <a class="replies" href={channelHref(channelId, message.id)}>
            <Icon of={MessagesSquare} size={14} />
            {count(message.reply_count, ["reply", "replies"], ["Antwort", "Antworten"])}
            {unreadReplies && (
              <span class="badge">{t(`${capped(unreadReplies)} new`, `${capped(unreadReplies)} neu`)}</span>
            )}
            <span class="muted">{message.last_reply_at && shortTime(message.last_reply_at)}</span>
          </a>
        )}
      </Author>
      {inUse && !message.deleted && !isEditing && <MessageActions {...{ message, channelId, inThread, editKey }} />}
    </article>
  );
}

interface AuthorProps {
  user: UserRef;
  continues?: boolean;
  time?: ComponentChildren;
  children: ComponentChildren;
}

function Author({ user, continues, time, children }: AuthorProps) {
  const owner = memberOf(user)?.owner;
  return (
    <>
      <div class="message-gutter">{continues ? time : <Avatar user={user} presence={user.is_agent} />}</div>
      <div class="grow">
        {!continues && (
          <div class="message-head">
            <bdi class="clip author">{nameOf(user)}</bdi>
            {/* A name is anyone's to choose. The handle is not. */}
            <span class="clip muted small">@{user.handle}</span>
            <Kind user={user} />
            {owner && <span class="clip muted small">{t(`of @${owner}`, `von @${owner}`)}</span>}
            {time}
          </div>
        )}
        {children}
      </div>
    </>
  );
}

function EditBox({ message }: { message: Message }) {
  const [body, setBody] = useState(message.body);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(-1, -1);
  }, []);
  const close = () => {
    field.current?.closest(".pane")?.querySelector<HTMLElement>(".composer textarea")?.focus();
    editing.value = null;
  };
  const save = async () => {
    reportUnreached(await call("chat_edit_message", { message_id: message.id, body }));
    close();
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    close();
  };
  return (
    <div class="compose-box edit-box">
      <div class="compose-row">
        <Editor
          label={t("Edit message", "Nachricht bearbeiten")}
          value={body}
          onInput={setBody}
          onSubmit={() => attempt(save())}
          {...{ field, onKey }}
        />
      </div>
      <EditActions onSave={save} onCancel={close} />
    </div>
  );
}

export function OutgoingRow({ outgoing, continues }: { outgoing: Outgoing; continues: boolean }) {
  const again = () => {
    discard(outgoing);
    send(outgoing.channelId, outgoing.threadId, outgoing.body, outgoing.files);
  };
  const takeBack = () => {
    takenBack.value = outgoing;
  };
  return (
    <article class={`message outgoing ${continues ? "continues" : ""}`}>
      <Author user={me.value} continues={continues}>
        <p class="plain" dir="auto">
          {outgoing.body}
        </p>
        <Attachments files={outgoing.files} />
        {outgoing.failure ? (
          <div class="row wrap">
            <span class="problem" role="alert">
              {t("Not sent.", "Nicht gesendet.")} {outgoing.failure}
            </span>
            <Button onClick={again}>{t("Send again", "Erneut senden")}</Button>
            {!outgoing.files.length && <Button onClick={takeBack}>{t("Edit", "Bearbeiten")}</Button>}
            <Button onClick={() => discard(outgoing)}>{t("Discard", "Verwerfen")}</Button>
          </div>
        ) : (
          outgoing.delayed && <span class="hint">{t("Waiting to be sent …", "Wartet aufs Senden …")}</span>
        )}
      </Author>
    </article>
  );
}
