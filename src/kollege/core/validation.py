"""Turn a caller's raw arguments into a typed input, or into an error that names the field."""

from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from kollege.core.errors import Invalid, Refusal, TooLarge
from kollege.core.fields import BadValue, Input

InputT = TypeVar("InputT", bound=Input)

_PROBLEMS = {
    "missing": ("is required.", "fehlt."),
    "string_type": ("must be a string.", "muss eine Zeichenkette sein."),
    "int_type": ("must be a whole number.", "muss eine ganze Zahl sein."),
    "float_type": ("must be a number.", "muss eine Zahl sein."),
    "bool_type": ("must be true or false.", "muss true oder false sein."),
    "list_type": ("must be a list.", "muss eine Liste sein."),
    "dict_type": ("must be an object.", "muss ein Objekt sein."),
    "model_type": ("must be an object.", "muss ein Objekt sein."),
    "extra_forbidden": ("is not a known field.", "ist kein bekanntes Feld."),
    "literal_error": ("must be {expected}.", "muss einer dieser Werte sein: {choices}."),
    "greater_than_equal": ("must be at least {ge}.", "muss mindestens {ge} sein."),
    "less_than_equal": ("must be at most {le}.", "darf höchstens {le} sein."),
    "too_short": ("needs at least {min_length} entries.", "braucht mindestens {min_length} Einträge."),
    "too_long": ("takes at most {max_length} entries.", "darf höchstens {max_length} Einträge haben."),
}


def validate(model: type[InputT], arguments: dict[str, Any]) -> InputT:
    names, has_optional = _parameters(model)
    known = {}
    for name, value in arguments.items():
        if name in names:
            known[name] = _checked(name, value)
        elif has_optional:
            # A typo in an optional name would silently change what the call means.
            raise _unknown(name, names)
    try:
        return model.model_validate(known)
    except ValidationError as failure:
        raise _refusal(failure.errors(include_input=False, include_url=False)[0]) from None


@cache
def _parameters(model: type[Input]) -> tuple[tuple[str, ...], bool]:
    fields = model.model_fields
    return tuple(fields), not all(field.is_required() for field in fields.values())


def _checked(name: str, value: Any) -> Any:
    if isinstance(value, str) and ("\0" in value or not _encodes(value)):
        raise Invalid(
            name,
            "holds a NUL character or a lone surrogate, which cannot be stored. Remove it.",
            de="enthält ein NUL-Zeichen oder ein einzelnes Surrogat, das sich nicht speichern lässt.",
        )
    if isinstance(value, list):
        return [_checked(name, part) for part in value]
    if isinstance(value, dict):
        return {_checked(name, key): _checked(name, part) for key, part in value.items()}
    # In JSON Schema 5.0 is an integer, and some clients write every number that way.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _encodes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _unknown(name: str, names: tuple[str, ...]) -> Invalid:
    shown = name[:60].encode(errors="replace").decode()
    known = ", ".join(names)
    nearest = get_close_matches(shown, names, n=1, cutoff=0.5)
    hint_en = f" Did you mean {nearest[0]}?" if nearest else ""
    hint_de = f" Meintest du {nearest[0]}?" if nearest else ""
    return Invalid(
        shown,
        f"is not a parameter of this tool.{hint_en} It takes: {known}.",
        de=f"ist kein Parameter dieses Tools.{hint_de} Es kennt: {known}.",
    )


def _refusal(error: ErrorDetails) -> Refusal:
    field = ".".join(str(part)[:60] for part in error["loc"]) or "arguments"
    context = error.get("ctx", {})
    if isinstance(problem := context.get("error"), BadValue):
        if problem.too_large:
            return TooLarge(f"{field}: {problem.en}", de=f"{field}: {problem.de}", field=field)
        return Invalid(field, problem.en, de=problem.de)
    if error["type"] not in _PROBLEMS:
        return Invalid(field, f"{error['msg']}.", de=f"ist ungültig ({error['msg']}).")
    en, de = _PROBLEMS[error["type"]]
    if field == "account_id":
        en, de = f"{en} Call whoami to learn it.", f"{de} whoami nennt die Konto-ID."
    choices = str(context.get("expected", "")).replace(" or ", ", ")
    return Invalid(field, en.format(**context), de=de.format(**context, choices=choices))
