"""What the manual says of the demo and of the schemas, which change without anyone reading it."""

import re
import shlex
from pathlib import Path

from kollege.core.calls.operation import Operation
from kollege.core.contributions import contributions
from tests.support.command import Command
from tests.support.transports import Server, environment

AGENTS = Path(__file__).parents[2] / "docs" / "agents"


def test_the_working_day_can_be_followed_on_the_demo():
    example = re.search(r"```sh\n(.*?)```", (AGENTS / "modules.md").read_text(), re.DOTALL)[1]
    calls = [shlex.split(line, comments=True)[1:] for line in example.splitlines()]
    server = Server(environment(), "--demo")
    try:
        kollege = Command(KOLLEGE_URL=server.url, KOLLEGE_TOKEN=re.search(r"KOLLEGE_TOKEN=(\w+)", server.output)[1])
        results = {words[1]: kollege.json(*words) for words in calls}
    finally:
        server.stop()

    keys = {results[tool]["task"]["key"] for tool in ("task_create", "task_claim", "task_update")}
    assert keys == set(re.findall(r"WEB-\d+", example))
    assert results["search"]["results"]


def test_each_parameter_whose_blank_has_a_meaning_is_listed():
    table = (AGENTS / "api.md").read_text().partition("A blank value")[2].partition("\n## ")[0]
    listed = {
        (tool, parameter, "may_be_empty" if null == " counts as left out " else "clearable")
        for _, tools, parameters, null, *_ in (row.split("|") for row in table.splitlines() if row.startswith("| `"))
        for tool in re.findall(r"`(\w+)`", tools)
        for parameter in re.findall(r"`(\w+)`", parameters)
    }
    assert listed == {
        (operation.name, parameter, mark)
        for operation in contributions(Operation)
        if operation.reach != "browser"
        for parameter, schema in operation.input.model_json_schema()["properties"].items()
        for mark in ("clearable", "may_be_empty")
        if repr(mark) in repr(schema)
    }
