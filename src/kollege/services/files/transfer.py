"""Moving a file's bytes into the store and, in the end, out of it. No transaction is open meanwhile."""

from collections.abc import AsyncIterator
from contextlib import suppress

from sqlalchemy import ClauseElement, exists, func, or_, select, true

from kollege.core import events
from kollege.core.actor import Actor
from kollege.core.calls.pipeline import Pipeline
from kollege.core.clock import MINUTE
from kollege.core.errors import Conflict, Refusal, Unavailable
from kollege.core.site import Origin, Site, Transaction
from kollege.db.query import query
from kollege.db.rows import Row
from kollege.db.session import Session
from kollege.db.sql import among, integer
from kollege.services.files.attachments import Attachment, describe_attachment, find_file
from kollege.services.files.limits import UploadAllowance, allowance_for
from kollege.services.files.previews import may_have_preview, preview_of
from kollege.services.files.reading.indexing import remove_passages
from kollege.services.files.store import folder_of, new_storage_key, store_for
from kollege.services.files.tables import FileRow, files


class _DiscardedRow(Row):
    public_id: str
    # The public id under which the bytes are stored.
    original: str
    is_shared: bool


def require_empty(file: FileRow) -> None:
    if file.size is not None:
        raise Conflict(
            "This file already has its content.",
            de="Diese Datei hat schon ihren Inhalt.",
            hint=("Call file_upload for another file.", "Rufe für eine weitere file_upload auf."),
        )


async def receive(
    pipeline: Pipeline, actor: Actor, file_id: str, chunks: AsyncIterator[bytes], announced_size: int | None
) -> Attachment:
    """Give an empty file its content."""
    async with allowance_for(pipeline, actor, file_id, announced_size) as allowance:
        file = await _fill(pipeline, actor, file_id, chunks, allowance)
    if may_have_preview(file):
        with suppress(Refusal):  # The file is stored, and its first reader tries again.
            await preview_of(pipeline, file)
            file = await pipeline.read(Origin.of(actor, "file_upload"), lambda tx: find_file(tx, actor, file_id))
    return describe_attachment(file)


async def _fill(
    pipeline: Pipeline, actor: Actor, file_id: str, chunks: AsyncIterator[bytes], allowance: UploadAllowance
) -> FileRow:
    size = 0

    async def counted() -> AsyncIterator[bytes]:
        nonlocal size
        async for chunk in chunks:
            size += len(chunk)
            allowance.require(size)
            yield chunk

    def complete(tx: Transaction) -> FileRow:
        events.lock_account(tx, actor.account.public_id)
        still = pipeline.gate.enter_again(tx, actor, actor.account.public_id)
        file = find_file(tx, still, file_id)
        require_empty(file)
        tx.update(files, {"id": file.id}, size=size, storage_key=key)
        events.record(tx, actor.account.id, "file.stored", file_id, user_id=actor.user.id)
        return tx.get_one(files, id=file.id)

    key = new_storage_key(file_id)
    store = store_for(pipeline.site.settings)
    await store.put(key, counted())
    try:
        return await pipeline.write(Origin.of(actor, "file_upload"), complete, lane=actor.account.public_id)
    except Refusal as refusal:
        if not isinstance(refusal, Unavailable):  # That commit may have gone through all the same.
            await store.remove(key)
        raise


async def remove_discarded_files(site: Site) -> None:
    """Bytes first and rows after, so that a crash in between leaves no bytes that nothing names."""
    # A minute late, so that no write that found the file still there is under way.
    before = site.clock() - MINUTE
    gone = await site.database.read(lambda connection: Session(connection).rows(_discarded(), before=before))
    with_text_left = await remove_passages(site, [file.public_id for file in gone])
    for original in {file.original for file in gone if not file.is_shared}:
        await store_for(site.settings).remove_under(folder_of(original))
    if file_ids := [file.public_id for file in gone if file.public_id not in with_text_left]:
        await site.database.write(lambda connection: Session(connection).run(_delete(), ids=file_ids), lane="files")


@query(rows=_DiscardedRow)
def _discarded() -> ClauseElement:
    """A file and its copies share their bytes, which go with the last of them."""
    original, other = func.coalesce(files.c.copy_of, files.c.public_id), files.alias()
    stays = func.coalesce(other.c.discard_at > integer("before"), true())
    is_shared = or_(*(exists().where(other.c[name] == original, stays) for name in ("public_id", "copy_of")))
    gone = select(files.c.public_id, original.label("original"), is_shared.label("is_shared"))
    return gone.where(files.c.discard_at <= integer("before")).limit(1000)


@query
def _delete() -> ClauseElement:
    return files.delete().where(among(files.c.public_id, "ids"))
