"""Add HTML to the Markdown in a result, for the browser. It is done outside the transaction."""

import asyncio
from collections.abc import Iterator
from typing import Any

from kollege.core.markdown import render

# A field that holds Markdown -> the field that gets its HTML.
RENDERED = {"description": "description_html", "body": "html"}
ON_THE_LOOP_CHARACTERS = 1_000


async def add_html(result: object) -> None:
    texts = list(_markdown_in(result))
    if sum(len(row[field]) for row, field in texts) <= ON_THE_LOOP_CHARACTERS:
        _render_all(texts)
    else:
        await asyncio.to_thread(_render_all, texts)


def _render_all(texts: list[tuple[dict[str, Any], str]]) -> None:
    for row, field in texts:
        row[RENDERED[field]] = render(row[field])


def _markdown_in(value: Any) -> Iterator[tuple[dict[str, Any], str]]:
    if isinstance(value, dict):
        for field, inner in value.items():
            if field in RENDERED and isinstance(inner, str):
                yield value, field
            elif isinstance(inner, dict | list):
                yield from _markdown_in(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _markdown_in(inner)
