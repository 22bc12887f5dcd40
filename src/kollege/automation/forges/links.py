"""Linking pull requests to the tasks that they name, and closing those that a merged one fixes."""

from collections.abc import Mapping

from sqlalchemy import ClauseElement, select

from kollege.automation.forges.keys import Key
from kollege.automation.forges.news import PullRequestNews
from kollege.automation.forges.tables import PullRequestRow, task_pull_requests
from kollege.core.site import Transaction
from kollege.db.query import query
from kollege.db.sql import integer, string, unindexed
from kollege.identity.accounts.rights import modules_in
from kollege.identity.accounts.tables import accounts
from kollege.modules.chat.tables import ChannelRow
from kollege.modules.tasks.editing.changes import record_event
from kollege.modules.tasks.editing.merging import close_by_merge
from kollege.modules.tasks.tables import tasks
from kollege.modules.tasks.tasks import task_in_workspace


def link_tasks(news: PullRequestNews, keys: Mapping[Key, bool], tx: Transaction, channel: ChannelRow) -> None:
    """Only in the channel's workspace."""
    assert channel.workspace_id, "A DM has no webhook"
    if "tasks" not in modules_in(tx.get_one(accounts, id=channel.account_id).modules):
        return
    linked = {link.task_id: link for link in tx.rows(_links(), url=news.url, workspace=channel.workspace_id)}
    # A merge is final. Its author can still edit the text afterwards, and deliveries can come late.
    if any(link.state == "merged" for link in linked.values()) or (news.state == "merged") != (news.action == "merged"):
        return
    named: dict[int, bool] = {}
    for key, closes in keys.items():
        if task_id := task_in_workspace(tx, channel.account_id, channel.workspace_id, *key):
            named.setdefault(task_id, closes)
    for task_id in linked.keys() - named.keys():
        tx.delete(task_pull_requests, id=linked[task_id].id)
        _announce(tx, task_id)
    for task_id, closes in named.items():
        _store(tx, news, task_id, linked.get(task_id), closes=closes)
    for task_id in named if news.action == "merged" else ():
        if named[task_id]:
            close_by_merge(tx, task_id, news.name)


def _store(tx: Transaction, news: PullRequestNews, task_id: int, link: PullRequestRow | None, *, closes: bool) -> None:
    shown = {"name": news.name, "title": news.title, "state": news.state, "closes": closes}
    if link is None:
        tx.insert(task_pull_requests, task_id=task_id, url=news.url, updated_at=tx.now, **shown)
    elif any(getattr(link, name) != value for name, value in shown.items()):
        tx.update(task_pull_requests, {"id": link.id}, updated_at=tx.now, **shown)
    else:
        return
    _announce(tx, task_id)


def _announce(tx: Transaction, task_id: int) -> None:
    """Guests do not hear of this kind of event."""
    record_event(tx, tx.get_one(tasks, id=task_id), "task.changed_inside")


@query(rows=PullRequestRow)
def _links() -> ClauseElement:
    linked = select(task_pull_requests).join(tasks).where(task_pull_requests.c.url == string("url"))
    return linked.where(unindexed(tasks.c.workspace_id) == integer("workspace"))
