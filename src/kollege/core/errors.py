"""The one shape of every refusal. Each is written in both languages where it is raised."""

from typing import Any, ClassVar

from kollege.core.language import Language

# English and German, or the English alone where the German needs nothing.
Wording = tuple[str, str] | str

# For what a person can only have sent from a page that is older than the server, or than the data.
STALE_PAGE = ("This page is out of date. Reload it.", "Diese Seite ist veraltet. Lade sie neu.")


class Refusal(Exception):
    """The message names the cause and the next step. `details` become further fields of the error.

    A person knows no tools, parameters or ids. So only programs hear the `hint` that follows the message, and people
    hear `plain` in its place. `subject` is the argument's value that was refused, by which a form finds its field.
    """

    code: ClassVar[str]
    status: ClassVar[int]

    def __init__(
        self, en: str, *, de: str, hint: Wording = "", plain: Wording = "", subject: str = "", **details: Any
    ) -> None:
        (hint_en, hint_de), (plain_en, plain_de) = _both(hint), _both(plain)
        self.messages: dict[Language, str] = {"en": f"{en} {hint_en}".rstrip(), "de": f"{de} {hint_de}".rstrip()}
        self.plain: dict[Language, str] = {"en": plain_en or en, "de": plain_de or de}
        self.subject = subject
        self.details = details
        super().__init__(self.messages["en"])

    def as_json(self, language: Language) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.messages[language], **self.details}}


class Invalid(Refusal):
    code, status = "invalid", 400

    def __init__(self, field: str, en: str, *, de: str, plain: Wording = "", **details: Any) -> None:
        if plain != STALE_PAGE:
            plain_en, plain_de = _both(plain)
            plain = (f"{field}: {plain_en or en}", f"{field}: {plain_de or de}")
        super().__init__(f"{field}: {en}", de=f"{field}: {de}", plain=plain, field=field, **details)


class Unauthorized(Refusal):
    code, status = "unauthorized", 401


class Forbidden(Refusal):
    code, status = "forbidden", 403


class ModuleOff(Refusal):
    code, status = "module_off", 403


class NotFound(Refusal):
    code, status = "not_found", 404


class Stalled(Refusal):
    code, status = "stalled", 408


class Conflict(Refusal):
    code, status = "conflict", 409


class ApprovalPending(Refusal):
    code, status = "approval_pending", 409


class TooLarge(Refusal):
    code, status = "too_large", 413


class RateLimited(Refusal):
    code, status = "rate_limited", 429


class Unavailable(Refusal):
    code, status = "unavailable", 503


class Fault(Refusal):
    """A fault in Kollege itself. The cause goes to the log, never to the caller."""

    code, status = "internal", 500


def _both(wording: Wording) -> tuple[str, str]:
    return (wording, "") if isinstance(wording, str) else wording
