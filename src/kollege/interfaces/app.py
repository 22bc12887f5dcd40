"""The ASGI application: all routes, and the work that runs beside them."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from kollege.administration.audit.journal import AuditJournal
from kollege.administration.backup.daily import DailyBackups
from kollege.administration.imports.jobs import worker as importer
from kollege.agents.approvals.holding import supervise
from kollege.agents.hosted.running.host import Host
from kollege.agents.runs.watcher import RunWatcher
from kollege.core.calls.operation import all_operations
from kollege.core.calls.pipeline import Pipeline
from kollege.core.due import TICK_SECONDS, Ticker
from kollege.core.errors import Invalid, NotFound, Refusal
from kollege.core.events import last_numbers
from kollege.core.site import Origin, Site
from kollege.identity.tokens.gate import TokenGate
from kollege.interfaces import api, http, mcp
from kollege.interfaces.api.endpoint import ApiEndpoint
from kollege.interfaces.api.openapi import openapi_document
from kollege.interfaces.links import link_routes
from kollege.interfaces.mcp.endpoint import McpEndpoint
from kollege.interfaces.oauth.routes import OAuthRoutes
from kollege.interfaces.observing import Observed
from kollege.interfaces.origins import OriginGuard
from kollege.interfaces.reference.routes import reference_routes
from kollege.interfaces.transfers import transfer_routes
from kollege.interfaces.web.auth_routes import auth_routes
from kollege.interfaces.web.cookies import SessionCookie
from kollege.interfaces.web.downloads import download_routes
from kollege.interfaces.web.live import LiveEndpoint
from kollege.interfaces.web.own_data import own_data_route
from kollege.interfaces.web.pages import page_routes
from kollege.interfaces.web.unsubscribe import unsubscribe_route
from kollege.interfaces.web.wording import word_for_people
from kollege.services.files.reading import worker as file_reader
from kollege.services.live.feeds import audience_of
from kollege.services.outbox.sender import Sender
from kollege.services.search.backlog import watch_backlog

if TYPE_CHECKING:
    from kollege.interfaces.metrics import Metrics


def build_pipeline(site: Site) -> Pipeline:
    return Pipeline(site, all_operations(), TokenGate(), supervise, AuditJournal, RunWatcher, audience_of)


class App:
    def __init__(self, site: Site) -> None:
        self.pipeline = build_pipeline(site)
        self.ticker = Ticker(site, self.pipeline.follower.poke)
        self.sender = Sender(site)
        self.backups = DailyBackups(site)
        self.host = Host(self.pipeline)
        self._guard = OriginGuard(site.settings)
        self._cookie = SessionCookie(site.settings)
        self._api = ApiEndpoint(self.pipeline, self._cookie)
        self._mcp = McpEndpoint(self.pipeline)
        self._metrics = _metrics_for(self.pipeline)
        self._observed = Observed(self._dispatch, self._metrics)
        self._pages = Starlette(
            routes=self._routes(),
            lifespan=self._lifespan,
            exception_handlers={Refusal: _refused, 404: _no_route, 405: _no_route},
        )

    def _routes(self) -> list[BaseRoute]:
        return [
            Route("/healthz", self._healthz),
            Route("/readyz", self._readyz),
            *([Route("/metrics", self._metrics.scrape)] if self._metrics else []),
            Route(f"{api.PREFIX}openapi.json", self._openapi),
            *transfer_routes(self.pipeline),
            *link_routes(self.pipeline),
            WebSocketRoute("/live", LiveEndpoint(self.pipeline, self._guard, self._cookie).connect),
            *auth_routes(self.pipeline, self._guard, self._cookie),
            *download_routes(self.pipeline, self._cookie),
            *OAuthRoutes(self.pipeline, self._guard, self.pipeline.site.outbound).all(),
            own_data_route(self.pipeline, self._guard, self._cookie),
            unsubscribe_route(self.pipeline),
            *page_routes(),
            *reference_routes(self.pipeline),
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._observed(scope, receive, send)

    async def _dispatch(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Calls skip the router and its middleware, which would cost as much as a whole `whoami`."""
        endpoint: ASGIApp
        if scope["type"] == "http" and scope["method"] == "POST" and scope["path"].startswith(api.PREFIX):
            endpoint, scope["kollege.route"] = self._api, api.PREFIX
        elif scope["type"] == "http" and scope["path"].rstrip("/") == mcp.PATH:
            endpoint, scope["kollege.route"] = self._mcp, mcp.PATH
        else:
            return await self._pages(scope, receive, send)
        try:
            self._guard.check(scope)
        except Refusal as refusal:
            return await http.send_refusal(send, refusal, http.language_for(scope, None))
        return await endpoint(scope, receive, send)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.ticker.catch_up()
        async with asyncio.TaskGroup() as tasks:
            background = [
                tasks.create_task(self._mcp.run()),
                tasks.create_task(self.pipeline.follower.run()),
                tasks.create_task(self.ticker.run()),
                tasks.create_task(self.ticker.follow_log(self.sender.look_now)),
                tasks.create_task(self._keep_journal()),
                tasks.create_task(self.sender.run(self.ticker.jumps)),
                tasks.create_task(watch_backlog(self.pipeline.site)),
                tasks.create_task(self.backups.run(self.ticker.jumps)),
                tasks.create_task(self.host.run()),
                tasks.create_task(self.host.drafting.run()),
                importing := tasks.create_task(importer.run(self.pipeline)),
                reading := tasks.create_task(file_reader.run(self.pipeline)),
            ]
            try:
                yield
            finally:
                for task in background:
                    task.cancel()
                await asyncio.wait([importing, reading])
                await self.host.finish()
                await self.sender.finish()
                await self.pipeline.finish()

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        # uvicorn lets open requests finish before it ends the lifespan, so waits must hear of the signal itself.
        for stop in (signal.SIGINT, signal.SIGTERM):
            _also_on_signal(stop, self.pipeline.follower.close)
        async with self.running():
            yield
        self.pipeline.site.close()

    async def _keep_journal(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            await self.pipeline.journal.flush()

    async def _healthz(self, request: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def _readyz(self, request: Request) -> Response:
        await self.pipeline.read(Origin("readyz"), lambda tx: last_numbers(tx, [0]))
        return JSONResponse({"status": "ok"})

    def _openapi(self, request: Request) -> Response:
        """Synchronous, so that it runs in a thread. The first time, the schemas take a second to work out."""
        return JSONResponse(openapi_document(self.pipeline.operations.values()))


def _metrics_for(pipeline: Pipeline) -> "Metrics | None":
    if not (token := pipeline.site.settings.metrics_token):
        return None
    from kollege.interfaces.metrics import Metrics

    return Metrics(pipeline, token)


def _also_on_signal(number: signal.Signals, callback: Callable[[], None]) -> None:
    loop, earlier = asyncio.get_running_loop(), signal.getsignal(number)

    def handle(received: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(earlier):
            earlier(received, frame)

    signal.signal(number, handle)


def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    if request.url.path.startswith(("/auth/", "/a/")):
        word_for_people(refusal)
    return JSONResponse(refusal.as_json(http.language_for(request.scope, None)), refusal.status)


def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 404 and not request.url.path.startswith(api.PREFIX):
        return _refused(request, NotFound("There is no such page.", de="Diese Seite gibt es nicht."))
    allowed = (error.headers or {}).get("Allow", "POST")
    wrong_method = Invalid("method", f"must be {allowed}.", de=f"muss {allowed} sein.")
    return JSONResponse(wrong_method.as_json(http.language_for(request.scope, None)), 405, {"Allow": allowed})
