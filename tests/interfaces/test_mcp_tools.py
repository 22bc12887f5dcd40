"""Which tools a token is shown over MCP, and how calls to them are answered."""

from threading import current_thread

import pytest

from kollege.core.calls.operation import Operation
from kollege.core.modules import MODULES
from tests.support.client import OPERATIONS
from tests.support.mcp import REVISIONS, Mcp

TOOLS = [operation for operation in OPERATIONS.values() if operation.reach == "tool"]
WITHOUT_CHAT = [module for module in MODULES if module != "chat"]


def names(wanted):
    return [tool.name for tool in TOOLS if wanted(tool)]


@pytest.mark.one_database
@pytest.mark.parametrize("revision", REVISIONS)
def test_tools_are_listed_as_declared(world, revision):
    assert Mcp(world.anna, revision).result("tools/list")["tools"] == [tool.as_tool for tool in TOOLS]


@pytest.mark.one_database
def test_the_list_is_private_and_its_order_stable(world):
    basic, full = Mcp(world.token(world.anna)), Mcp(world.anna)
    everyday, everything = basic.tool_names(), full.tool_names()
    assert everyday[0] == "whoami"
    assert everything[: len(everyday)] == everyday == basic.tool_names()
    assert full.result("tools/list")["cacheScope"] == "private"


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("limits", "shown", "hidden"),
    [
        ({"profile": "basic"}, lambda tool: tool.profile == "basic", "workspace_create"),
        ({"profile": "full", "modules": ["tasks"]}, lambda tool: tool.module in (None, "tasks"), "chat_list_channels"),
        ({"profile": "full", "modules": []}, lambda tool: tool.module is None, "chat_list_channels"),
        ({"profile": "full", "read_only": True}, lambda tool: not tool.writes, "chat_start_dm"),
    ],
    ids=["profile", "one module", "no module", "read-only"],
)
def test_a_narrow_token_hides_tools_and_they_answer_forbidden(world, limits, shown, hidden):
    mcp = Mcp(world.token(world.anna, **limits))
    assert mcp.tool_names() == names(shown)
    assert hidden not in mcp.tool_names()
    assert hidden in mcp.refused("forbidden", hidden)


@pytest.mark.one_database
def test_only_a_run_is_offered_the_tools_of_runs(world):
    of_runs = {name for name, operation in OPERATIONS.items() if operation.reach == "run"}
    own = Mcp(world.scout)
    assert set(Mcp(world.run(world.scout)).tool_names()) == {*own.tool_names(), *of_runs}
    for name in of_runs:
        assert name not in own.tool_names()
        assert "token of a run" in own.refused("forbidden", name)


def test_a_module_that_is_off_hides_its_tools_until_it_is_on_again(world):
    mcp = Mcp(world.anna)
    mcp.call("account_update", modules=WITHOUT_CHAT)
    assert mcp.tool_names() == names(lambda tool: tool.module != "chat")
    mcp.refused("module_off", "chat_list_channels")
    mcp.call("account_update", modules=list(MODULES))
    assert "chat_list_channels" in mcp.tool_names()


def test_a_module_is_listed_while_it_is_on_in_any_account_that_the_token_reaches(world):
    world.anna.account_update(modules=WITHOUT_CHAT)
    world.member("anna", account_id=world.zoe.account_id)
    assert "chat_list_channels" in Mcp(world.anna).tool_names()
    assert "chat_list_channels" not in Mcp(world.token(world.anna, account_id=world.account_id)).tool_names()


@pytest.mark.one_database
@pytest.mark.parametrize("revision", REVISIONS)
def test_what_is_no_tool_is_a_protocol_error(world, revision):
    for name in ["chat_shout", *(name for name, operation in OPERATIONS.items() if not operation.is_tool)]:
        error = Mcp(world.anna, revision).send("tools/call", name=name).json["error"]
        assert error["code"] == -32602
        assert name in error["message"]


@pytest.mark.one_database
@pytest.mark.parametrize("revision", REVISIONS)
def test_a_refusal_is_the_same_as_in_the_json_api(world, revision):
    mcp = Mcp(world.anna, revision)
    for code, arguments in [("invalid", {}), ("invalid", {"user_id": 7}), ("not_found", {"user_id": "@nobody"})]:
        assert mcp.refused(code, "chat_start_dm", **arguments) == world.anna.refused(code, "chat_start_dm", **arguments)


@pytest.mark.one_database
def test_a_refusal_is_in_the_users_language(world):
    world.anna.user_update(language="de")
    assert "Zugriffsprofil" in Mcp(world.token(world.anna)).refused("forbidden", "workspace_create")


@pytest.mark.one_database
@pytest.mark.parametrize("revision", REVISIONS)
def test_whoami_needs_no_arguments_and_keeps_its_nulls(world, revision):
    world.member("anna", account_id=world.zoe.account_id)
    assert Mcp(world.anna, revision).result("tools/call", name="whoami")["structuredContent"]["account_id"] is None


@pytest.mark.one_database
def test_listing_the_schemas_holds_up_no_call(world, monkeypatch):
    threads = []
    for name in ("input_schema", "as_tool"):
        work_out = getattr(Operation, name).func
        noting = property(lambda operation, work_out=work_out: threads.append(current_thread()) or work_out(operation))
        monkeypatch.setattr(Operation, name, noting)
    assert Mcp(world.anna).result("tools/list")["tools"]
    assert world.app.request("GET", "/api/v1/openapi.json").status == 200

    async def loop_thread():
        return current_thread()

    assert threads
    assert world.app.run(loop_thread()) not in threads
