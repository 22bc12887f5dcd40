"""`kollege import slack` and `claim-links`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from kollege.interfaces.cli.imports.running import DryRun, importing, pairs
from kollege.interfaces.cli.member import Account
from kollege.interfaces.cli.options import AsJson
from kollege.interfaces.cli.output import show, table

_COUNTS = ("users", "unlisted_users", "channels", "messages", "reactions", "files")


def slack(
    file: Annotated[Path, typer.Argument(help="The export's zip, or its unpacked folder.")],
    account: Account,
    workspace: Annotated[str, typer.Option(metavar="W", help="For the channels: a name or id.")] = "General",
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="SLACK_USER=HANDLE", help="This Slack user is that member. Repeat for more."),
    ] = None,
    join_workspace: Annotated[
        bool, typer.Option("--join-workspace", help="Let the channels' members into a restricted workspace.")
    ] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Import people, channels and history from a Slack export.

    It can be interrupted and repeated, also with a later export, and adds nothing twice.
    """
    from kollege.administration.operator.imports import FromSlack, from_slack
    from kollege.core.calls.validation import validate

    arguments = {"file": file, "account": account, "workspace": workspace, "dry_run": dry_run}
    arguments["join_workspace"] = join_workspace
    people = pairs("--map", mapping)
    with importing(checks="files", writes="messages") as (site, progress):
        done = from_slack(site, validate(FromSlack, arguments), people, progress)
    show(done, as_json, _slack_summary(done, account))


def claim_links(account: Account, as_json: AsJson = False) -> None:
    """Print a link for each imported person who has no password yet."""
    from kollege.administration.imports.slack.claims import CLAIM_DAYS
    from kollege.administration.operator.imports import IntoAccount, import_claim_links
    from kollege.interfaces.cli.installation import operate

    made = operate(import_claim_links, IntoAccount, write=True, account=account)
    text = table(made["links"], "handle", "email", "url", "name", empty="No imported person waits for a link.")
    if made["links"]:
        text += f"\n\nGive each link to its person alone: it opens their DMs. It works once, within {CLAIM_DAYS} days."
    show(made, as_json, text)


def _slack_summary(done: dict[str, Any], account: str) -> str:
    lines = ["A dry run: nothing was written. It would import" if done["dry_run"] else "Imported"]
    lines += [f"{done[name]:>11,}  {name.replace('_', ' ')}" for name in _COUNTS]
    if done["skipped"]:
        lines += ["", "Left out", *(f"{row['count']:>11,}  {row['what']}: {row['why']}" for row in done["skipped"])]
    if done["notes"]:
        lines += ["", *done["notes"]]
    if done["dry_run"]:
        lines += ["", "Name those who are members already with --map SLACK_USER=HANDLE. It cannot be done afterwards."]
    elif done["users"]:
        lines += ["", f"For the links by which people sign in: kollege import claim-links --account {account}"]
    return "\n".join(lines)
