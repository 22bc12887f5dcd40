"""`kollege call`."""

from typing import Annotated

import typer

from kollege.interfaces.cli.arguments import split_pairs, typed_arguments
from kollege.interfaces.cli.client import Client
from kollege.interfaces.cli.output import AsJson, CommandError, outline, show


def call(
    tool: Annotated[str, typer.Argument(help="Such as whoami. The server lists them at /docs/agents.")],
    pairs: Annotated[list[str] | None, typer.Argument(metavar="[key=value]...", help="Its arguments.")] = None,
    as_json: AsJson = False,
) -> None:
    """Call a tool on the server at KOLLEGE_URL, with KOLLEGE_TOKEN.

    account_id is filled in when there is only one. Write a list as a,b or as JSON, or repeat its key.
    """
    given, client = split_pairs(pairs or []), Client()
    parameters = client.parameters_of(tool)
    arguments = typed_arguments(given, parameters)
    if "account_id" in parameters and "account_id" not in arguments:
        arguments["account_id"] = _only_account(client)
    result = client.call(tool, arguments)
    show(result, as_json, outline(result))


def _only_account(client: Client) -> str:
    me = client.call("whoami", {})
    if me["account_id"]:
        return str(me["account_id"])
    if not me["accounts"]:
        raise CommandError("forbidden", "This token reaches no account in which its user is active. Ask an admin.")
    choices = ", ".join(f"{account['id']} ({account['name']})" for account in me["accounts"])
    raise CommandError("invalid", f"account_id: is required. Choose one of {choices}.", field="account_id")
