from typing import Any

from benchmarks.cases import case
from benchmarks.trial import Trial
from kollege.core.clock import DAY, rfc3339


async def _listed(trial: Trial, **filters: Any) -> list[Any]:
    listed: list[Any] = (await trial.timed(trial.person(), **filters))["tasks"]
    assert listed
    return listed


def _some_key(trial: Trial) -> str:
    return f"GEN-{trial.random.randrange(1, 100)}"


@case("task_list")
async def list_all(trial: Trial) -> None:
    assert (await _listed(trial))[0]["status"] == "in_progress"


@case("task_list", "a workspace's column")
async def list_column(trial: Trial) -> None:
    assert {task["status"] for task in await _listed(trial, workspace_id="Project 1", status=["done"])} == {"done"}


@case("task_list", "by assignee")
async def list_assigned(trial: Trial) -> None:
    person = trial.person()
    assert (await trial.timed(person, assignee=person.handle))["tasks"][0]["assignee"]["handle"] == person.handle


@case("task_list", "by label")
async def list_labelled(trial: Trial) -> None:
    assert all("design" in task["labels"] for task in await _listed(trial, label="design"))


@case("task_list", "overdue")
async def list_overdue(trial: Trial) -> None:
    assert all(task["overdue"] for task in await _listed(trial, overdue=True))


@case("task_list", "ready")
async def list_ready(trial: Trial) -> None:
    assert all(task["status"] == "todo" and "blocked" not in task for task in await _listed(trial, ready=True))


@case("task_list", "changed lately")
async def list_changed(trial: Trial) -> None:
    after = rfc3339(trial.team.ends_at - 30 * DAY)
    assert all(task["updated_at"] > after for task in await _listed(trial, updated_after=after))


@case("task_list", "as a guest")
async def list_shared(trial: Trial) -> None:
    assert all(
        "shared_with" not in task for task in (await trial.timed(trial.random.choice(trial.team.guests)))["tasks"]
    )


@case("task_get")
async def get_task(trial: Trial) -> None:
    key = _some_key(trial)
    assert (await trial.timed(trial.person(), task_id=key))["task"]["key"] == key


@case("task_create")
async def create_task(trial: Trial) -> None:
    author, assignee = trial.people(2)
    fields = {"title": " ".join(trial.prose.words(5)), "description": trial.prose.message(), "labels": ["bug"]}
    made = await trial.timed(author, workspace_id="General", assignee=assignee.handle, **fields)
    assert made["notified"] == [assignee.handle]


@case("task_update", "status and comment")
async def update_task(trial: Trial) -> None:
    status = trial.random.choice(("in_review", "done"))
    changed = await trial.timed(trial.person(), task_id=_some_key(trial), status=status, comment=trial.prose.message())
    assert changed["task"]["status"] == status


@case("task_update", "placed by hand")
async def place_task(trial: Trial) -> None:
    person, column = trial.person(), {"workspace_id": "General", "status": ["backlog"]}
    listed = (await trial.call(person, "task_list", **column))["tasks"]
    await trial.timed(person, task_id=listed[-1]["id"], before=listed[0]["id"])
    assert (await trial.call(person, "task_list", **column, limit=1))["tasks"][0]["id"] == listed[-1]["id"]


@case("task_update_many", "20 tasks")
async def update_tasks(trial: Trial) -> None:
    keys, label = [f"GEN-{number}" for number in trial.random.sample(range(1, 100), 20)], trial.new_name()
    cards = (await trial.timed(trial.person(), task_ids=keys, labels=[label]))["cards"]
    assert [(card["key"], card["labels"]) for card in cards] == [(key, [label]) for key in keys]


@case("task_comment")
async def comment_on_task(trial: Trial) -> None:
    body = trial.prose.message()
    assert (await trial.timed(trial.person(), task_id=_some_key(trial), body=body))["comment"]["body"] == body


@case("task_claim", "the next ready one")
async def claim_next(trial: Trial) -> None:
    """By a person, because an agent's claim of a shared task waits for approval."""
    person = trial.person()
    task = (await trial.timed(person))["task"]
    assert task["assignee"]["handle"] == person.handle
    await trial.call(person, "task_update", task_id=task["id"], status="todo", assignee=None)
