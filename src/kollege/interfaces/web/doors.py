"""`POST /auth/<door>`."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from kollege.core.actor import Caller
from kollege.core.errors import NotFound, Unauthorized
from kollege.core.language import accepted_language
from kollege.core.pipeline import Pipeline
from kollege.core.validation import validate
from kollege.features.sign_in.doors import DOORS, Visit
from kollege.interfaces import http
from kollege.interfaces.origins import OriginGuard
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
            cookie=cookie.read(request.scope),
            caller=await session_of(request),
        )
        response = JSONResponse(await DOORS[name].handler(visit, args), headers={"cache-control": "no-store"})
        if visit.new_cookie is not None:
            response.headers["set-cookie"] = cookie.set_to(request.scope, visit.new_cookie)
        return response

    return [Route("/auth/{door}", knock, methods=["POST"])]
