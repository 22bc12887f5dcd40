"""`POST /auth/<door>`, and files by cookie."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from kollege.core.actor import Caller
from kollege.core.errors import NotFound, Unauthorized
from kollege.core.language import accepted_language
from kollege.core.pipeline import Pipeline
from kollege.core.site import Origin, Transaction
from kollege.core.validation import validate
from kollege.db.query import Row
from kollege.features.files.attachments import find_file
from kollege.features.sign_in.doors import DOORS, Visit
from kollege.interfaces import http
from kollege.interfaces.origins import OriginGuard
from kollege.interfaces.transfers import send_file
from kollege.interfaces.web.cookies import SessionCookie, require_own_page


def door_routes(pipeline: Pipeline, guard: OriginGuard, cookie: SessionCookie) -> list[Route]:
    async def session_of(request: Request) -> Caller | None:
        with suppress(Unauthorized):
            caller = await pipeline.authenticate(cookie.read(request.scope))
            return caller if caller.token.kind == "session" else None
        return None

    async def knock(request: Request) -> Response:
        guard.check(request.scope)
        require_own_page(request.scope)
        name = request.path_params["door"]
        if name not in DOORS:
            raise NotFound("There is no such page.", de="Diese Seite gibt es nicht.")
        args = validate(DOORS[name].input, http.json_object(await http.read_body(request.scope, request.receive)))
        visit = Visit(
            pipeline,
            name,
            address=request.client.host if request.client else "",
            user_agent=request.headers.get("user-agent", ""),
            language=accepted_language(request.headers.get("accept-language")),
            caller=await session_of(request),
        )
        response = JSONResponse(await DOORS[name].handler(visit, args), headers={"cache-control": "no-store"})
        if visit.new_cookie is not None:
            response.headers["set-cookie"] = cookie.set_to(request.scope, visit.new_cookie)
        return response

    async def download(request: Request) -> Response:
        def find(tx: Transaction) -> Row:
            file = find_file(
                tx, pipeline.gate.enter(tx, caller, request.path_params["account"]), request.path_params["file"]
            )
            if file.size is None:
                raise NotFound("This file has no content yet.", de="Diese Datei hat noch keinen Inhalt.")
            return file

        caller = await pipeline.authenticate(cookie.read(request.scope))
        response = await send_file(pipeline, await pipeline.read(Origin.of(caller, "file_get"), find))
        response.headers["cross-origin-resource-policy"] = "same-origin"
        return response

    return [Route("/auth/{door}", knock, methods=["POST"]), Route("/a/{account}/files/{file}", download)]
