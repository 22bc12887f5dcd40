"""Add HTML to the Markdown in a result, for the browser. It is done outside the transaction."""

import asyncio
from typing import Any

from kollege.core.markdown import render

# A field that holds Markdown -> the field that gets its HTML.
RENDERED = {"description": "description_html", "body": "html"}
ON_THE_LOOP_CHARACTERS = 1_000


async def add_html(result: object) -> None:
    texts = _markdown_in(result)
    if sum(len(row[field]) for row, field in texts) <= ON_THE_LOOP_CHARACTERS:
        _render_all(texts)
    else:
        await asyncio.to_thread(_render_all, texts)


def _render_all(texts: list[tuple[dict[str, Any], str]]) -> None:
    for row, field in texts:
        row[RENDERED[field]] = render(row[field])


def _markdown_in(result: Any) -> list[tuple[dict[str, Any], str]]:
    texts, unseen = [], [result]
    while unseen:
        if isinstance(value := unseen.pop(), dict):
            texts += [(value, field) for field in RENDERED if isinstance(value.get(field), str)]
            value = value.values()
        unseen += [inner for inner in value if isinstance(inner, (dict, list))]
    return texts
