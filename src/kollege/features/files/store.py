"""Where the bytes are kept. The library for that is large, so the first file loads it."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kollege.core.settings import Settings

if TYPE_CHECKING:
    from kollege.core.object_store import Store

CHUNK_BYTES = 256 * 1024


def store_for(settings: Settings) -> "Store":
    return _store(settings.data / "files", settings.files_url)


@cache
def _store(folder: Path, url: str | None) -> "Store":
    from kollege.core.object_store import Store

    return Store(folder, url, CHUNK_BYTES)
