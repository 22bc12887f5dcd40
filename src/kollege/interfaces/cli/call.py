"""`kollege call`. Scripts run it in loops, so it does without Typer, which takes longer to load than a call takes."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from kollege.interfaces.cli.arguments import split_pairs, typed_arguments
from kollege.interfaces.cli.client import Client
from kollege.interfaces.cli.output import CommandError, Misuse, outline, show

SUMMARY = "Call a tool on the server at KOLLEGE_URL, with KOLLEGE_TOKEN."


def call(words: list[str]) -> None:
    options = _parse(words)
    given, client = split_pairs(options.pairs), Client()
    parameters = client.parameters_of(options.tool)
    arguments = typed_arguments(given, parameters)
    if "account_id" in parameters and "account_id" not in arguments:
        arguments["account_id"] = _only_account(client)
    result = client.call(options.tool, arguments)
    try:
        show(result, options.json, outline(result))
    except BrokenPipeError:
        # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Misuse(f"{message}. See `kollege call --help`.")


def _parse(words: list[str]) -> Namespace:
    hints = "account_id is filled in when there is only one. Write a list as a,b or as JSON, or repeat its key."
    parser = _Parser("kollege call", description=SUMMARY, epilog=hints, allow_abbrev=False)
    parser.add_argument("tool", metavar="TOOL", help="Such as whoami. The server lists them at /docs/agents.")
    parser.add_argument("pairs", metavar="key=value", nargs="*", default=[], help="Its arguments.")
    parser.add_argument("--json", action="store_true", help="Print JSON, also for errors.")
    return parser.parse_intermixed_args(words)


def _only_account(client: Client) -> str:
    me = client.call("whoami", {})
    if me["account_id"]:
        return str(me["account_id"])
    if not me["accounts"]:
        raise CommandError("forbidden", "This token reaches no account in which its user is active. Ask an admin.")
    choices = ", ".join(f"{account['id']} ({account['name']})" for account in me["accounts"])
    raise CommandError("invalid", f"account_id: is required. Choose one of {choices}.", field="account_id")
