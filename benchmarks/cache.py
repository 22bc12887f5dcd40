"""Folders that take long to prepare. They are kept between runs, and only ever used as a copy."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

DEFAULT_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kollege" / "benchmarks"


def prepared(cache: Path, name: str, version: str, prepare: Callable[[Path], None]) -> Path:
    """The folder that `prepare` fills. Once it is whole, it replaces the other versions of that name."""
    folder = cache / name / version
    if not folder.exists():
        progress(f"Preparing {folder}")
        unfinished = folder.with_name(f"unfinished-{os.getpid()}")
        unfinished.mkdir(parents=True)
        prepare(unfinished)
        unfinished.rename(folder)
        for other in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(other)
    return folder


def fingerprint(sources: Iterable[Path], settings: str = "") -> str:
    texts = [*(path.read_bytes() for path in sorted(sources)), settings.encode()]
    return hashlib.sha256(b"".join(texts)).hexdigest()[:8]


def progress(text: str) -> None:
    """Standard output is for the tables alone."""
    print(text, file=sys.stderr, flush=True)
