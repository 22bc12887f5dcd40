"""The one shape of every refusal. Each is written in both languages where it is raised."""

from typing import Any, ClassVar

from kollege.core.language import Language


class Refusal(Exception):
    """The message names the cause and the next step. `details` become further fields of the error."""

    code: ClassVar[str]
    status: ClassVar[int]

    def __init__(self, en: str, *, de: str, **details: Any) -> None:
        super().__init__(en)
        self.messages: dict[Language, str] = {"en": en, "de": de}
        self.details = details

    def as_json(self, language: Language) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.messages[language], **self.details}}


class Invalid(Refusal):
    code, status = "invalid", 400

    def __init__(self, field: str, en: str, *, de: str, **details: Any) -> None:
        super().__init__(f"{field}: {en}", de=f"{field}: {de}", field=field, **details)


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
