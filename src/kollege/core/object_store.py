"""The data folder or an S3 bucket, through obstore."""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import obstore
from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from kollege.core.errors import NotFound, Unavailable

log = logging.getLogger(__name__)


class Lost(NotFound):
    """The store answers, but does not hold the file as it was put there."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            "The content of this file is lost or damaged on the server. Ask for the file again, or tell the operator.",
            de="Der Inhalt dieser Datei ist auf dem Server verloren oder beschädigt. Bitte um die Datei oder sag dem "
            "Betreiber Bescheid.",
        )
        self.problem = problem


class Store:
    def __init__(self, folder: Path, url: str | None, chunk_bytes: int) -> None:
        self._chunk_bytes = chunk_bytes
        self._folder = None if url else folder
        with _outages():
            self._objects = _bucket(url) if url else LocalStore(folder, mkdir=True)

    async def put(self, key: str, chunks: AsyncIterator[bytes]) -> None:
        """Returns once the bytes are on disk. At most two parts of 5 MiB are in memory."""
        with _outages():
            await obstore.put_async(self._objects, key, chunks, max_concurrency=1)
            if self._folder:
                await asyncio.to_thread(_flush, self._folder, Path(key))

    async def open(self, key: str, size: int) -> AsyncIterator[bytes]:
        """Fails here, and not at the first chunk, if the store cannot give the file."""
        with _outages():
            try:
                found = await obstore.get_async(self._objects, key)
            except FileNotFoundError:
                raise Lost("missing") from None
        if (stored := found.meta["size"]) != size:
            raise Lost(f"{stored} bytes instead of {size}")

        async def chunks() -> AsyncIterator[bytes]:
            with _outages():
                async for chunk in found.stream(self._chunk_bytes):
                    yield bytes(chunk)

        return chunks()

    async def remove(self, key: str) -> None:
        with _outages(), suppress(FileNotFoundError):
            await obstore.delete_async(self._objects, key)

    async def remove_under(self, prefix: str) -> None:
        with _outages(), suppress(FileNotFoundError):
            if self._folder:  # obstore does not list the half-written files that a crash leaves there.
                await asyncio.to_thread(shutil.rmtree, self._folder / prefix)
            elif found := await obstore.list(self._objects, prefix).collect_async():
                await obstore.delete_async(self._objects, [entry["path"] for entry in found])


def _bucket(url: str) -> S3Store:
    # By default a whole request may take 30 s, which a download to a slow client exceeds.
    # Given any client option, obstore reads none from the environment, so AWS_ALLOW_HTTP is passed on.
    plain_http = os.environ.get("AWS_ALLOW_HTTP", "").lower() in ("true", "1")
    return S3Store.from_url(
        url,
        client_options={"timeout": "12h", "read_timeout": "60s", "allow_http": plain_http},
        retry_config={"max_retries": 3},
    )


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
