"""Where the bytes are kept: the data folder, or an S3 bucket."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import obstore
from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from kollege.core.errors import Unavailable
from kollege.core.settings import Settings

CHUNK_BYTES = 256 * 1024

log = logging.getLogger(__name__)


class Store:
    def __init__(self, folder: Path, url: str | None) -> None:
        self._folder = None if url else folder
        self._objects = S3Store.from_url(url) if url else LocalStore(folder, automatic_cleanup=True, mkdir=True)

    async def put(self, key: str, chunks: AsyncIterator[bytes]) -> None:
        """Returns once the bytes are on disk. At most two parts of 5 MiB are in memory."""
        with _outages():
            await obstore.put_async(self._objects, key, chunks, max_concurrency=1)
            if self._folder:
                await asyncio.to_thread(_flush, self._folder, Path(key))

    async def open(self, key: str) -> AsyncIterator[bytes]:
        """Fails here, and not at the first chunk, if the store cannot give the file."""
        with _outages():
            found = await obstore.get_async(self._objects, key)
        return (bytes(chunk) async for chunk in found.stream(CHUNK_BYTES))

    async def remove_under(self, prefix: str) -> None:
        with _outages():
            keys = [found["path"] for found in await obstore.list(self._objects, prefix).collect_async()]
            await obstore.delete_async(self._objects, keys)


def store_for(settings: Settings) -> Store:
    return _store(settings.data / "files", settings.files_url)


@cache
def _store(folder: Path, url: str | None) -> Store:
    return Store(folder, url)


def _flush(folder: Path, key: Path) -> None:
    """obstore leaves a local file in the page cache. Its new directories must last too."""
    for path in (key, *key.parents):
        descriptor = os.open(folder / path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        log.warning("The file store failed: %s", error)
        raise Unavailable(
            "The file store is down or full. Retry shortly.",
            de="Der Dateispeicher ist nicht erreichbar oder voll. Versuche es gleich noch einmal.",
        ) from None
