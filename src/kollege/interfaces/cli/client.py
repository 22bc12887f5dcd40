"""A small client of the JSON API. `http.client` loads quickly, and follows no redirect with the token."""

import json
import os
from contextlib import closing, suppress
from copy import copy
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, Self
from urllib.parse import quote, urlsplit

from kollege.interfaces.api import PREFIX
from kollege.interfaces.cli.output import CommandError

# Longer than any tool waits.
TIMEOUT_SECONDS = 90


class Client:
    """Of the server at KOLLEGE_URL, as the user of KOLLEGE_TOKEN."""

    def __init__(self) -> None:
        self.url = os.environ.get("KOLLEGE_URL", "").strip().rstrip("/")
        self.token = os.environ.get("KOLLEGE_TOKEN", "").strip()
        if not _is_base_url(self.url):
            raise CommandError(
                "invalid", "Set KOLLEGE_URL to the server's address without a path, such as http://127.0.0.1:8765."
            )
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise CommandError("unauthorized", "Set KOLLEGE_TOKEN to a token from `kollege token create`.")

    def with_token(self, token: str) -> Self:
        other = copy(self)
        other.token = token
        return other

    def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return self._request("POST", quote(tool, safe="", errors="replace"), json.dumps(arguments).encode())

    def parameters_of(self, tool: str) -> dict[str, Any]:
        """Each parameter's schema, as this server has it. An unknown tool has none, and is refused when called."""
        route = self._request("GET", "openapi.json").get("paths", {}).get(PREFIX + tool)
        schema = route["post"]["requestBody"]["content"]["application/json"]["schema"] if route else {}
        return dict(schema.get("properties", {}))

    def _request(self, method: str, name: str, body: bytes | None = None) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"} if body else {}
        try:
            with closing(self._connect()) as connection:
                connection.request(method, PREFIX + name, body, headers)
                response = connection.getresponse()
                content = response.read()
        except (OSError, HTTPException, UnicodeError) as error:
            raise CommandError("unavailable", f"No answer from {self.url}: {error}") from None
        with suppress(ValueError):
            match response.status, json.loads(content):
                case 200, dict(result):
                    return result
                case _, {"error": {"code": str(), "message": str()}} as refusal:
                    raise CommandError(**refusal["error"])
        moved = f", a redirect to {location}" if (location := response.getheader("Location")) else ""
        raise CommandError(
            "unavailable", f"{self.url} did not answer as Kollege (HTTP {response.status}{moved}). Check KOLLEGE_URL."
        )

    def _connect(self) -> HTTPConnection:
        address = urlsplit(self.url)
        connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
        return connect(address.netloc, timeout=TIMEOUT_SECONDS)


def _is_base_url(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        extras = parts.path or parts.query or parts.fragment or "@" in parts.netloc
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and not extras
    return False
