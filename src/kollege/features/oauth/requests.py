"""A client's request for access, on its way to the consent page. It travels sealed in the link, and is not stored."""

from dataclasses import asdict, dataclass

from kollege.core.clock import HOUR
from kollege.core.errors import Refusal
from kollege.core.site import Site
from kollege.features.oauth.errors import OAuthError
from kollege.features.oauth.redirects import with_parameters

LIFETIME = HOUR

_PURPOSE = "oauth request"


@dataclass(frozen=True)
class AccessRequest:
    """Its client has been identified, and its redirect address is one of that client's."""

    client_id: str
    client_name: str
    redirect_uri: str
    code_challenge: str
    state: str | None
    issuer: str

    def answer(self, **parameters: str) -> str:
        """The address that takes an answer back to the client."""
        return with_parameters(self.redirect_uri, **parameters, state=self.state, iss=self.issuer)


def seal_request(site: Site, request: AccessRequest) -> str:
    return site.seal(_PURPOSE, {"request": asdict(request), "until": site.clock() + LIFETIME})


def seal_refusal(site: Site, refusal: Refusal) -> str:
    """Sealed too, so that nobody can make the page say something of their own."""
    return site.seal(_PURPOSE, {"refusal": refusal.messages})


def open_request(site: Site, sealed: str) -> AccessRequest:
    content = site.unseal(_PURPOSE, sealed) or {}
    if messages := content.get("refusal"):
        raise OAuthError("invalid_request", messages["en"], de=messages["de"])
    if content.get("until", 0) <= site.clock():
        raise OAuthError(
            "invalid_request",
            "This link is incomplete or more than an hour old. Start connecting again in the app.",
            de="Dieser Link ist unvollständig oder älter als eine Stunde. Starte die Verbindung in der App neu.",
        )
    return AccessRequest(**content["request"])
