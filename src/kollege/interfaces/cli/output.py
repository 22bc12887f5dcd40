"""What commands print: text for people, or JSON for programs."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# What a terminal would obey instead of showing: control characters, and those that reorder the rest of a line.
_OBEYED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class CommandError(Exception):
    """Ends the command. It has the fields of the one error shape."""

    status = 1

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code, self.message, self.details = code, message, details


class Misuse(CommandError):
    """A missing, unknown or malformed option."""

    status = 2

    def __init__(self, message: str) -> None:
        super().__init__("invalid", message)


def harmless(text: str) -> str:
    """The text with an escape such as `\\x1b` for each character that the terminal would obey or cannot encode."""
    escaped = _OBEYED.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    encoding = sys.stdout.encoding
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def show(result: Mapping[str, Any], as_json: bool, text: str) -> None:
    print(json.dumps(result) if as_json else harmless(text), flush=True)


def show_error(failure: CommandError, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"error": {"code": failure.code, "message": failure.message, **failure.details}}))
    else:
        print(f"Error: {harmless(' '.join(failure.message.split()))}", file=sys.stderr)


def table(rows: Sequence[Mapping[str, Any]], *columns: str, empty: str) -> str:
    """Put free text in the last column, where its width cannot shift the others."""
    if not rows:
        return empty
    lines = [[name.upper() for name in columns], *([_cell(row.get(name)) for name in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (",".join(value) if isinstance(value, list) else str(value or "")) or "-"


def outline(result: Mapping[str, Any]) -> str:
    """Any result as indented `name: value` lines."""
    return "\n".join(_lines(result))


def _lines(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for name, part in value.items():
            lines = list(_lines(part))
            if len(lines) == 1 and not (part and isinstance(part, dict | list)):
                yield f"{name}: {lines[0]}"
            else:
                yield f"{name}:"
                yield from (f"  {line}" for line in lines)
    elif isinstance(value, list) and value:
        for part in value:
            yield from (f"{'  ' if number else '- '}{line}" for number, line in enumerate(_lines(part)))
    elif isinstance(value, str) and "\n" in value:
        # The bar keeps a line of someone's text from passing for a field.
        yield from (f"| {line}" for line in re.split(r"\r?\n", value))
    else:
        yield value if isinstance(value, str) else json.dumps(value)
