"""The tool `file_get`: a file's URL, its text in pages, and for a model its picture."""

import base64
import re
from contextlib import suppress
from typing import Literal, NotRequired, cast

from typing_extensions import TypedDict

from kollege.core.actor import Actor
from kollege.core.calls.fields import AccountInput
from kollege.core.calls.operation import operation
from kollege.core.calls.paging import position_in
from kollege.core.calls.pictured import Pictured
from kollege.core.calls.pipeline import Pipeline
from kollege.core.calls.room import RESULT_CHARACTERS, Room
from kollege.core.errors import Conflict, Unavailable
from kollege.core.io.documents.outcomes import Problem, format_of
from kollege.core.site import Origin, Transaction
from kollege.services.files.attachments import describe_attachment, find_file, note_file
from kollege.services.files.file_tools import File
from kollege.services.files.links import link_to
from kollege.services.files.previews import may_have_preview, shrink_stored
from kollege.services.files.reading.passages import text_from
from kollege.services.files.reading.worker import wait_for_text
from kollege.services.files.store import content_of, read_whole, store_for
from kollege.services.files.tables import FileRow

# As Base64 this still fits into a tool result.
INLINE_BYTES = 29_000
# A screenshot stays legible, and models scale down whatever is larger.
PICTURE_BOX = (1568, 1568)


class GetFile(AccountInput):
    file_id: str
    """From `files`."""
    cursor: str | None = None


class ReadFile(File):
    text_cut: NotRequired[bool]
    """The file goes on where its last page of text ends."""
    no_text: NotRequired[Literal["not_yet_read", "picture", Problem]]
    """Why there is no `text`. After `not_yet_read`, ask again in a minute."""


class FileWithCursor(TypedDict):
    file: ReadFile
    next_cursor: NotRequired[str]
    """For the rest of a long text."""


async def _add_content(
    pipeline: Pipeline, origin: Origin, actor: Actor, args: GetFile, result: FileWithCursor
) -> FileWithCursor:
    file, room = result["file"], Room(origin)
    start = position_in(pipeline.site, file["id"], args.cursor, 0)
    row = await pipeline.read(origin, lambda tx: find_file(tx, actor, args.file_id))
    content = await read_whole(pipeline.site.settings, content_of(row)) if file["size"] <= INLINE_BYTES else None
    if content is not None and (whole := _as_text(content, row.name)) is not None:
        text, content = whole[start:], None
    elif may_have_preview(row):
        text, file["no_text"] = "", "picture"
    else:
        text = await _extracted(pipeline, origin, actor, row, start, file)
    room.reserve(result)
    if content and not args.cursor and room.start_of(encoded := base64.b64encode(content).decode()) == encoded:
        file["base64"] = encoded  # Whole or not at all, since a part of it is of no use.
        room.reserve(encoded)
    if "no_text" not in file:
        file["text"] = room.start_of(text[:RESULT_CHARACTERS])
        room.reserve(file["text"])
        if len(file["text"]) < len(text):
            result["next_cursor"] = pipeline.site.seal(file["id"], start + len(file["text"]))
    if origin.over_mcp and file.get("no_text") == "picture":
        with suppress(Unavailable):  # Its URL still serves.
            if shrunk := await shrink_stored(pipeline.site, content_of(row), PICTURE_BOX, "still"):
                return cast(FileWithCursor, Pictured(result, shrunk.content))
    return result


def _as_text(content: bytes, name: str) -> str | None:
    """Small UTF-8 needs no reading. Control characters mean binary content, and JSON takes six characters for each."""
    with suppress(UnicodeDecodeError):
        if format_of(content, name) == "plain" and not re.search(rb"[\x00-\x08\x0e-\x1f]", content):
            return content.decode()
    return None


async def _extracted(pipeline: Pipeline, origin: Origin, actor: Actor, row: FileRow, start: int, file: ReadFile) -> str:
    """More than a page, if there is more. It notes in `file` what is missing."""

    def read(tx: Transaction) -> tuple[FileRow, str]:
        """The caller's rights may have changed while they waited."""
        still = pipeline.gate.enter_again(tx, actor, actor.account.public_id)
        found = find_file(tx, still, row.public_id)
        return found, text_from(tx, found, start, RESULT_CHARACTERS + 1)

    if row.text_state is None:
        await store_for(pipeline.site.settings).open(*content_of(row))  # Nobody waits for a file that is lost.
        await wait_for_text(pipeline, row)
    found, text = await pipeline.read(origin, read)
    if found.text_state == "cut":
        file["text_cut"] = True
    elif found.text_state != "whole":
        file["no_text"] = found.text_state or "not_yet_read"
    return text


@operation("Get File", guests=True, then=_add_content, notes_sources=True)
def file_get(tx: Transaction, actor: Actor, args: GetFile) -> FileWithCursor:
    """Get a file's text (PDF, Office, plain) or picture, and a short-lived URL."""
    row = find_file(tx, actor, args.file_id)
    if row.size is None:
        raise Conflict(
            "This file has no content yet.",
            de="Diese Datei hat noch keinen Inhalt.",
            hint=("PUT the bytes to its upload_url first.", "Sende die Bytes zuerst mit PUT an die upload_url."),
        )
    note_file(tx, actor, row)
    return {"file": cast(ReadFile, {**describe_attachment(row), "url": link_to(tx, actor, row, "files")})}
