"""Files' bytes into and out of an archive, a chunk at a time."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from zipfile import ZipFile

from kollege.core.settings import Settings
from kollege.features.files.store import CHUNK_BYTES, store_for


def copy_into_archive(settings: Settings, archive: ZipFile, names_by_key: Mapping[str, str]) -> None:
    async def copy() -> None:
        for key, name in names_by_key.items():
            chunks = await store_for(settings).open(key)
            with archive.open(name, "w", force_zip64=True) as entry:
                async for chunk in chunks:
                    entry.write(chunk)

    asyncio.run(copy())


def copy_from_archive(settings: Settings, archive: ZipFile, names_by_key: Mapping[str, str]) -> None:
    async def chunks(name: str) -> AsyncIterator[bytes]:
        with archive.open(name) as entry:
            while chunk := entry.read(CHUNK_BYTES):
                yield chunk

    async def copy() -> None:
        for key, name in names_by_key.items():
            await store_for(settings).put(key, chunks(name))

    asyncio.run(copy())
