"""One parser for rendering and for mentions, so that exactly what looks like a mention notifies."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator

from kollege.core.fields import at_most
from kollege.core.words import Words

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

MAX_BODY_CHARACTERS = 40_000

# Latin letters only: Chinese and Japanese put no space around a mention.
_WORD = r"A-Za-z0-9\u00c0-\u024f"
_MENTION = re.compile(rf"(?<![{_WORD}_@/])@((?>[A-Za-z0-9][A-Za-z0-9._-]{{0,62}}[A-Za-z0-9]))(?![{_WORD}@])")


class Markdown(str):
    """A text with the handles that it mentions: lower case, each once, in order. And with its words, for search."""

    mentions: tuple[str, ...]
    words: Words

    @classmethod
    def parse(cls, text: str) -> Self:
        parsed = cls(text)
        parsed.mentions = tuple(dict.fromkeys(_mentions(text))) if "@" in text else ()
        parsed.words = Words.of(text)
        return parsed


def render(text: str) -> str:
    """HTML in which the author's own markup stays text and nothing loads from elsewhere."""
    return str(_parser().render(text))


def _mentions(text: str) -> Iterator[str]:
    for block in _parser().parse(text):
        for token in block.children or ():
            if token.type == "mention":
                yield token.content.lower()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "linkify": True, "xhtmlOut": False})
    # An image would be fetched by every reader's browser, and its URL can carry text away. It shows as a link.
    parser.enable(["table", "strikethrough", "linkify"]).disable("image")
    assert parser.linkify
    parser.linkify.set({"fuzzy_link": False})  # Or `README.md` would be a link.
    # Before escapes are joined to the text around them, so that `\@anna` stays plain.
    parser.core.ruler.before("text_join", "mentions", _mark_mentions)
    parser.add_render_rule("mention", lambda _, tokens, i, *__: f'<span class="mention">@{tokens[i].content}</span>')
    return parser


def _mark_mentions(state: "StateCore") -> None:
    for block in state.tokens:
        if block.children and "@" in block.content:
            block.children = list(_with_mentions(block.children))


def _with_mentions(tokens: list["Token"]) -> Iterator["Token"]:
    links_open = 0
    for token in tokens:
        links_open += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if token.type != "text" or links_open:
            yield token
            continue
        for position, part in enumerate(_MENTION.split(token.content)):
            yield token.copy(type="mention" if position % 2 else "text", content=part)


# The value is a `Markdown`. It is parsed while the arguments are validated, before the write joins the queue.
Body = Annotated[str, at_most(MAX_BODY_CHARACTERS), AfterValidator(Markdown.parse)]


def mentions_in(body: str) -> tuple[str, ...]:
    return (body if isinstance(body, Markdown) else Markdown.parse(body)).mentions
