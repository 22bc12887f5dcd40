"""Slack's messages as they will be stored. All of this happens outside a write, which it would hold up."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kollege.administration.imports.slack import records, unread
from kollege.administration.imports.slack.export import Post
from kollege.administration.imports.slack.people import ImportedPerson
from kollege.administration.imports.slack.sources import SourceFile
from kollege.administration.imports.slack.summary import ImportSummary
from kollege.core.text.markdown import MAX_BODY_CHARACTERS
from kollege.core.text.slack.content import text_of
from kollege.core.text.slack.emojis import emoji_named
from kollege.core.text.slack.markup import Markup, escaped, link, without_tokens
from kollege.core.text.words import Words
from kollege.modules.chat.tools.messages import MAX_EMOJI
from kollege.services.files.limits import MAX_FILE_BYTES


@dataclass(slots=True)
class FileDraft:
    name: str
    source: SourceFile
    # Both are set once its bytes are in the store.
    public_id: str = ""
    storage_key: str = ""


@dataclass(slots=True)
class MessageDraft:
    key: str
    root_key: str | None
    user_id: int
    created_at: int
    body: str = ""
    edited_at: int | None = None
    # Only its place remains, to hold its thread.
    deleted: bool = False
    # (user, emoji)
    reactions: list[tuple[int, str]] = field(default_factory=list)
    uploads: list[FileDraft] = field(default_factory=list)
    # Both are set just before the write, and so not in a dry run.
    public_id: str = ""
    words: Words | None = None
    # Both are set by the write.
    id: int = 0
    channel_id: int = 0


class Drafter:
    def __init__(
        self,
        people: Mapping[str, ImportedPerson],
        uploads: Mapping[str, SourceFile],
        markup: Markup,
        summary: ImportSummary,
    ) -> None:
        self._people, self._uploads, self._markup, self._summary = people, uploads, markup, summary

    def draft(self, post: Post) -> MessageDraft | None:
        message = post.message
        draft = MessageDraft(post.key, post.root_key, self._people[records.author_of(message)].user_id, post.at)
        if message.get("subtype") == "tombstone":
            draft.deleted = True
            return draft
        text = text_of({**message, "text": records.own_text(message)}, self._summary.skip)
        draft.body = self._markup.markdown(text[: 2 * MAX_BODY_CHARACTERS])
        if "files" in message or "file" in message:
            self._add_files(draft, message)
        unread.count_in_message(message, self._summary)
        if not (draft.body or draft.uploads):
            self._summary.skip("messages", "they have no text and no file")
            self._summary.skip("reactions", "their message is left out", records.reaction_count(message))
            return None
        if len(draft.body) > MAX_BODY_CHARACTERS or len(text) > 2 * MAX_BODY_CHARACTERS:
            draft.body = draft.body[: MAX_BODY_CHARACTERS - 1] + "…"
            self._summary.skip("ends of messages", f"they lie past {MAX_BODY_CHARACTERS:,} characters")
        if edited := (message.get("edited") or {}).get("ts"):
            draft.edited_at = records.microseconds(edited) // 1000
        if reactions := records.reactions_to(message):
            self._add_reactions(draft, reactions)
        self._summary.messages += 1
        return draft

    def _add_files(self, draft: MessageDraft, message: records.SlackMessage) -> None:
        """One without its bytes leaves a link to Slack."""
        for file in records.named_files(message):
            name = without_tokens(file.get("name") or file.get("title", ""))
            if message.get("subtype") != "file_comment":  # That names a file which another message holds.
                source = self._uploads.get(file.get("id") or "")
                if source and source.size <= MAX_FILE_BYTES:
                    draft.uploads.append(FileDraft(name or source.name, source))
                    self._summary.files += 1
                    continue
                self._summary.skip("files", "they are larger than 100 MiB" if source else _why_missing(file))
            url = without_tokens(file.get("permalink") or file.get("url_private", ""))
            if not url or url not in draft.body:
                mention = link(url, name) if url else escaped(name or "(file)")
                draft.body = f"{draft.body}\n\n{mention}".lstrip()

    def _add_reactions(self, draft: MessageDraft, reactions: list[records.Reaction]) -> None:
        # By handle, since people have no id yet in a dry run.
        kept: dict[str, dict[str, int]] = {}
        for reaction in reactions:
            total = records.count_of(reaction)
            if not (emoji := emoji_named(reaction.get("name", ""))):
                self._summary.skip("reactions", "their emoji is a custom one, or not known by Slack's name", total)
            elif len(kept) >= MAX_EMOJI and emoji not in kept:
                self._summary.skip("reactions", f"a message takes {MAX_EMOJI} different emoji", total)
            else:
                known = [self._people[user] for user in reaction.get("users") or () if user in self._people]
                self._summary.skip("reactions", "the export does not say whose they are", total - len(known))
                kept.setdefault(emoji, {}).update({person.handle: person.user_id for person in known})
        draft.reactions = [(user_id, emoji) for emoji, reactors in kept.items() for user_id in reactors.values()]
        self._summary.reactions += len(draft.reactions)


def _why_missing(file: records.SharedFile) -> str:
    match file.get("mode"):
        case "tombstone":
            return "they were deleted in Slack"
        case "hidden_by_limit":
            return "Slack's free plan hides them"
    return "the export has only a link to them"
