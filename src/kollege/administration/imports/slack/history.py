"""Adding messages to the end of a channel in bulk: the rows that sending and reading them would leave, and no news."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ClauseElement, select

from kollege.administration.imports.slack.drafts import MessageDraft
from kollege.administration.imports.tables import slack_messages
from kollege.core.actor import ACCOUNT
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.sql import among, integer
from kollege.modules.chat.messages import FILES
from kollege.modules.chat.search_kind import index_messages, reindex_message
from kollege.modules.chat.tables import ChannelRow, channel_members, channels, messages, reactions, thread_followers
from kollege.services.files.tables import files
from kollege.services.search.indexing import IndexEntry

# Replies, by the id of their thread's root.
Threads = dict[int, list[MessageDraft]]


class _KnownMessageRow(Row):
    slack_id: str
    id: int
    channel_id: int
    thread_id: int | None


class _RootRow(Row):
    id: int
    user_id: int
    last_reply_id: int | None


def imported_before(tx: Transaction, account_id: int, keys: Iterable[str]) -> set[str]:
    return set(tx.values(_known_keys(), account=account_id, keys=keys))


def append(tx: Transaction, channel: ChannelRow, drafts: Sequence[MessageDraft]) -> None:
    """They are in the order of time, and none is older than the channel's newest message."""
    _insert(tx, channel, drafts)
    keys = {draft.key: draft.id for draft in drafts}
    threads = _find_roots(tx, channel, drafts, keys)
    tx.insert_many(
        slack_messages,
        [{"account_id": channel.account_id, "slack_id": key, "message_id": found} for key, found in keys.items()],
    )
    _hang_replies(tx, channel, threads)
    tx.insert_many(
        reactions,
        [
            {"message_id": draft.id, "user_id": user_id, "emoji": emoji}
            for draft in drafts
            for user_id, emoji in draft.reactions
        ],
    )
    replies = {reply.id for thread in threads.values() for reply in thread}
    last_post_id = max((draft.id for draft in drafts if draft.id not in replies), default=channel.last_post_id)
    tx.update(channels, {"id": channel.id}, last_message_at=drafts[-1].created_at, last_post_id=last_post_id)
    tx.run(_keep_channel_read(), channel=channel.id, before=channel.last_post_id, newest=last_post_id)


def complete(tx: Transaction, account_id: int, drafts: Sequence[MessageDraft]) -> None:
    """Index all that a write has appended, and attach its files.

    This comes last, since any update makes FTS5 write out its terms, which is better left to the commit.
    """
    entries = (
        IndexEntry(d.id, d.channel_id, d.user_id, d.created_at, d.words or d.body) for d in drafts if not d.deleted
    )
    index_messages(tx, account_id, entries)
    for draft in drafts:
        if draft.uploads:
            _attach(tx, draft)


def _insert(tx: Transaction, channel: ChannelRow, drafts: Sequence[MessageDraft]) -> None:
    """All outside threads for now, since a root gets its id only here."""
    rows = [
        {
            "public_id": draft.public_id,
            "channel_id": channel.id,
            "user_id": draft.user_id,
            "body": draft.body,
            "created_at": draft.created_at,
            "edited_at": draft.edited_at,
            "deleted_at": draft.created_at if draft.deleted else None,
            "has_reactions": bool(draft.reactions),
            "has_files": bool(draft.uploads),
        }
        for draft in drafts
    ]
    tx.insert_many(messages, rows)
    newest = tx.values(_newest(), channel=channel.id, limit=len(rows))
    for draft, message_id in zip(drafts, reversed(newest), strict=True):
        draft.id, draft.channel_id = message_id, channel.id


def _find_roots(tx: Transaction, channel: ChannelRow, drafts: Sequence[MessageDraft], keys: dict[str, int]) -> Threads:
    """Where a root is missing from the channel, its first reply stands in for it. That is noted in `keys`."""

    def stand_in(root_key: str) -> str:
        return f"{root_key} in {channel.id}"

    wanted = {key for draft in drafts if draft.root_key for key in (draft.root_key, stand_in(draft.root_key))}
    found = tx.rows(_known_messages(), account=channel.account_id, keys=wanted)
    roots = {row.slack_id: row.thread_id or row.id for row in found if row.channel_id == channel.id}
    threads: Threads = defaultdict(list)
    for draft in drafts:
        root_id = draft.root_key and (roots.get(stand_in(draft.root_key)) or roots.get(draft.root_key))
        if root_id and not draft.deleted:
            threads[root_id].append(draft)
        elif draft.root_key and not root_id:
            keys[stand_in(draft.root_key)] = roots[stand_in(draft.root_key)] = draft.id
        roots[draft.key] = root_id or draft.id
    return threads


def _hang_replies(tx: Transaction, channel: ChannelRow, threads: Threads) -> None:
    if not threads:
        return
    moves = [{"reply": reply.id, "root": root_id} for root_id, thread in threads.items() for reply in thread]
    tx.run_many(_move_into_thread(), moves)
    members = set(tx.values(_members(), channel=channel.id))
    counts: list[dict[str, Any]] = []
    followers: list[dict[str, Any]] = []
    following = set(tx.rows(_followers(), ids=threads))
    followed = {root_id for root_id, _ in following}
    for root in tx.rows(_roots(), ids=threads):
        last = threads[root.id][-1]
        counts.append({"root": root.id, "added": len(threads[root.id]), "newest": last.id, "at": last.created_at})
        if root.id in followed:
            tx.run(_keep_thread_read(), root=root.id, before=root.last_reply_id, newest=last.id)
        authors = {root.user_id, *(reply.user_id for reply in threads[root.id])}
        followers += [
            {"thread_id": root.id, "user_id": user_id, "read_up_to": last.id}
            for user_id in (members if channel.member_key else authors & members)
            if (root.id, user_id) not in following
        ]
    tx.run_many(_count_replies(), counts)
    tx.insert_many(thread_followers, followers)


def _attach(tx: Transaction, draft: MessageDraft) -> None:
    for upload in draft.uploads:
        content = {"size": upload.source.size, "storage_key": upload.storage_key, "discard_at": None}
        tx.update(files, {"public_id": upload.public_id}, **content, target=FILES.name, target_id=draft.id)
    reindex_message(tx, draft.id, draft.words or draft.body)


@query
def _known_keys() -> ClauseElement:
    known = slack_messages.c
    return select(known.slack_id).where(known.account_id == ACCOUNT, among(known.slack_id, "keys"))


@query(rows=_KnownMessageRow)
def _known_messages() -> ClauseElement:
    known = slack_messages.c
    found = select(known.slack_id, *messages.c["id", "channel_id", "thread_id"]).join_from(slack_messages, messages)
    return found.where(known.account_id == ACCOUNT, among(known.slack_id, "keys"))


@query
def _newest() -> ClauseElement:
    posts = select(messages.c.id).where(messages.c.channel_id == integer("channel"), messages.c.thread_id.is_(None))
    return posts.order_by(messages.c.id.desc()).limit(integer("limit"))


@query
def _move_into_thread() -> ClauseElement:
    return messages.update().where(messages.c.id == integer("reply")).values(thread_id=integer("root"))


@query(rows=_RootRow)
def _roots() -> ClauseElement:
    return select(*messages.c["id", "user_id", "last_reply_id"]).where(among(messages.c.id, "ids"))


@query
def _count_replies() -> ClauseElement:
    root = messages.update().where(messages.c.id == integer("root"))
    count = messages.c.reply_count + integer("added")
    return root.values(reply_count=count, last_reply_id=integer("newest"), last_reply_at=integer("at"))


@query
def _members() -> ClauseElement:
    return select(channel_members.c.user_id).where(channel_members.c.channel_id == integer("channel"))


@query
def _followers() -> ClauseElement:
    return select(*thread_followers.c["thread_id", "user_id"]).where(among(thread_followers.c.thread_id, "ids"))


@query
def _keep_channel_read() -> ClauseElement:
    """Whoever has not read what a colleague wrote here keeps their place."""
    member = channel_members.c
    caught_up = (member.channel_id == integer("channel"), member.read_up_to >= integer("before"))
    return channel_members.update().where(*caught_up).values(read_up_to=integer("newest"))


@query
def _keep_thread_read() -> ClauseElement:
    follower = thread_followers.c
    caught_up = (follower.thread_id == integer("root"), follower.read_up_to >= integer("before"))
    return thread_followers.update().where(*caught_up).values(read_up_to=integer("newest"))
