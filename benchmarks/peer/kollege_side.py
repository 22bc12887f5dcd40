"""Kollege's side, once for each interface."""

import shutil
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from benchmarks import report
from benchmarks.interfaces import INTERFACES, JSON_API, Interface, Result
from benchmarks.peer.api import SEARCH_HITS, Call, Crowd, Page, Side, User
from benchmarks.peer.crowd import AGENT, PERSON
from benchmarks.process import Server, serving_kollege
from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.identity.accounts.memberships import add_member, create_account
from kollege.identity.accounts.users import create_user
from kollege.identity.tokens.tables import tokens
from kollege.identity.tokens.tokens import issue_token

T = TypeVar("T")


class KollegeApi:
    lists_newest_task_first = False

    def __init__(self, interface: Interface, account_id: str) -> None:
        self._interface, self._account_id = interface, account_id

    def whoami(self, user: User) -> Call[str]:
        request = self._interface.request(user.token, "whoami", {})
        return Call(request, lambda reply: self._interface.result(reply)["current_user"]["handle"])

    def create_channel(self, user: User, name: str) -> Call[str]:
        return self._call(user, "chat_create_channel", _id_of("channel"), workspace_id="General", name=name)

    def join(self, user: User, channel_id: str) -> Call[object]:
        return self._call(user, "chat_update_members", dict, channel_id=channel_id, add=[user.handle])

    def open_dm(self, user: User, partner: User) -> Call[str]:
        return self._call(user, "chat_start_dm", _id_of("channel"), user_id=partner.handle)

    def accept_dm(self, user: User, channel_id: str) -> None:
        """There is nothing to accept."""

    def members(self, user: User, channel_id: str) -> Call[set[str]]:
        # It is not an MCP tool.
        return KollegeApi(JSON_API, self._account_id)._call(user, "chat_list_members", _handles, channel_id=channel_id)

    def send(self, user: User, channel_id: str, body: str) -> Call[str]:
        return self._call(user, "chat_send_message", _id_of("message"), channel_id=channel_id, body=body)

    def history(self, user: User, channel_id: str, limit: int, cursor: str | None) -> Call[Page]:
        return self._call(user, "chat_get_messages", _messages, channel_id=channel_id, limit=limit, cursor=cursor)

    def search(self, user: User, word: str) -> Call[list[str]]:
        return self._call(user, "search", _hits, query=word, limit=SEARCH_HITS)

    def wait(self, user: User, seconds: int, cursor: str | None) -> Call[Page]:
        return self._call(user, "inbox_wait", _arrivals, wait_seconds=seconds, cursor=cursor)

    def create_workspace(self, user: User, name: str) -> Call[str]:
        return self._call(user, "workspace_create", _id_of("workspace"), name=name, restricted=True)

    def admit(self, user: User, workspace_id: str, newcomer: User) -> Call[object]:
        return self._call(user, "workspace_update_members", dict, workspace_id=workspace_id, add=[newcomer.handle])

    def create_task(self, user: User, workspace_id: str, body: str) -> Call[str]:
        title, _, description = body.partition("\n")
        return self._call(
            user, "task_create", _id_of("task"), workspace_id=workspace_id, title=title, description=description
        )

    def tasks(self, user: User, workspace_id: str, limit: int, cursor: str | None) -> Call[Page]:
        return self._call(user, "task_list", _tasks, workspace_id=workspace_id, limit=limit, cursor=cursor)

    def comment(self, user: User, task_id: str, body: str) -> Call[str]:
        return self._call(user, "task_comment", _id_of("comment"), task_id=task_id, body=body)

    def comments(self, user: User, task_id: str, limit: int, cursor: str | None) -> Call[Page]:
        return self._call(user, "task_get", _comments, task_id=task_id, limit=limit, cursor=cursor)

    def _call(self, user: User, tool: str, read: Callable[[Result], T], **arguments: Any) -> Call[T]:
        given = {name: value for name, value in arguments.items() if value is not None}
        request = self._interface.request(user.token, tool, {"account_id": self._account_id, **given})
        return Call(request, lambda reply: read(self._interface.result(reply)))


Gather = Callable[[Server, KollegeApi, list[User]], Awaitable[Crowd]]


async def kollege_sides(scratch: Path, handles: list[str], gather: Gather) -> list[Side[KollegeApi]]:
    settings = Settings(data=Path(tempfile.mkdtemp(dir=scratch)), database_url=None, rate_limit=0)
    account_id, crowd, setup = await _prepare(settings, handles, gather)

    @asynccontextmanager
    async def start() -> AsyncIterator[Server]:
        with tempfile.TemporaryDirectory(dir=scratch) as data:
            shutil.copytree(settings.data, data, dirs_exist_ok=True)
            async with _serving(settings.model_copy(update={"data": Path(data)})) as server:
                yield server

    return [Side(way.name, setup, KollegeApi(way, account_id), crowd, start) for way in INTERFACES]


async def postgres_sides(scratch: Path, handles: list[str], gather: Gather, postgres: Any) -> list[Side[KollegeApi]]:
    """The JSON API, with one process and with two."""
    original = gather.__name__
    settings = Settings(data=Path(tempfile.mkdtemp(dir=scratch)), database_url=postgres.create(original), rate_limit=0)
    account_id, crowd, setup = await _prepare(settings, handles, gather)
    with closing(Site.open(settings)) as site, closing(site.database.connect()) as connection:
        connection.command("VACUUM ANALYZE")  # Autovacuum does so within a minute, which would be during the rounds.

    @asynccontextmanager
    async def start(workers: int) -> AsyncIterator[Server]:
        copy = f"measured_{workers}"
        url = postgres.create(copy, original)
        async with _serving(settings.model_copy(update={"database_url": url}), workers) as server:
            yield server
        postgres.drop(copy)

    return [
        Side(f"PostgreSQL, {name}", setup, KollegeApi(JSON_API, account_id), crowd, partial(start, workers))
        for name, workers in (("one process", 1), ("two processes", 2))
    ]


async def _prepare(settings: Settings, handles: list[str], gather: Gather) -> tuple[str, Crowd, str]:
    with closing(Site.open(settings)) as site:
        account_id, users = _found(site, handles)
        setup = f"Kollege: {report.durability(site)}"
    async with serving_kollege(settings) as server:
        return account_id, await gather(server, KollegeApi(JSON_API, account_id), users), setup


def _serving(settings: Settings, workers: int = 1) -> AbstractAsyncContextManager[Server]:
    with closing(Site.open(settings)) as site, site.operate("benchmark") as tx:
        tx.update(tokens, {}, last_used_at=tx.now)
    return serving_kollege(settings, workers)


def _found(site: Site, handles: list[str]) -> tuple[str, list[User]]:
    with site.operate("benchmark") as tx:
        rows = {handle: create_user(tx, handle, handle.title()) for handle in handles if handle != AGENT}
        if AGENT in handles:
            rows[AGENT] = create_user(tx, AGENT, AGENT.title(), owner=rows[PERSON])
        founder, *others = rows.values()
        account = create_account(tx, "Benchmark", founder)
        for user in others:
            add_member(tx, account.id, user)
        secrets = {row.handle: issue_token(tx, row.id).secret for row in others}
        secrets[founder.handle] = issue_token(tx, founder.id, profile="full").secret  # To make workspaces.
        return account.public_id, [User(handle=handle, token=secrets[handle]) for handle in handles]


def _id_of(name: str) -> Callable[[Result], str]:
    return lambda result: str(result[name]["id"])


def _handles(result: Result) -> set[str]:
    return {member["handle"] for member in result["members"]}


def _bodies(texts: Iterable[Result]) -> dict[str, str]:
    return {text["id"]: text["body"] for text in texts}


def _messages(result: Result) -> Page:
    return Page(_bodies(reversed(result["messages"])), result["next_cursor"])


def _hits(result: Result) -> list[str]:
    return [hit["id"] for hit in result["results"]]


def _arrivals(result: Result) -> Page:
    messages = (item.get("message") or {"id": item["id"], "body": item["kind"]} for item in result["items"])
    return Page(_bodies(messages), result["next_cursor"] or result.get("wait_cursor"))


def _tasks(result: Result) -> Page:
    bodies = {task["id"]: f"{task['title']}\n{task['description']}" for task in result["tasks"]}
    return Page(bodies, result["next_cursor"])


def _comments(result: Result) -> Page:
    return Page(_bodies(result["comments"]), result["next_cursor"])
