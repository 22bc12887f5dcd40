"""Importing from Slack, and what the commands of all imports share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import ClauseElement, select

from kollege.administration.imports.common.importer import Options, Progress
from kollege.administration.imports.slack.claims import claim_links
from kollege.administration.imports.slack.importing import ImportOptions, import_slack
from kollege.administration.invitations.invitations import require_team
from kollege.administration.operator.lookup import find_account
from kollege.core import events
from kollege.core.actor import ACCOUNT
from kollege.core.calls.fields import Input
from kollege.core.errors import NotFound
from kollege.core.site import Site, Transaction
from kollege.core.text.plain import name_key, quoted
from kollege.db.query import query
from kollege.identity.accounts.tables import AccountRow, WorkspaceRow, workspaces


class IntoAccount(Input):
    account: str


class FromFile(IntoAccount):
    file: Path
    dry_run: bool


class FromSlack(FromFile):
    workspace: str
    join_workspace: bool


def from_slack(site: Site, args: FromSlack, people: Mapping[str, str], progress: Progress) -> dict[str, Any]:
    with site.operate("import_slack", write=False) as tx:
        account = _team_account(tx, args.account)
        workspace = _workspace(tx, account, args.workspace)
    options = ImportOptions(args.file, account.id, workspace.id, people, args.dry_run, args.join_workspace)
    summary = import_slack(site, options, progress)
    return summary.as_json() | {"dry_run": args.dry_run}


def import_claim_links(tx: Transaction, args: IntoAccount) -> dict[str, Any]:
    events.lock_account(tx, args.account)
    return {"links": claim_links(tx, find_account(tx, args.account).id)}


def options_for(site: Site, args: FromFile, *, workspace: str | None = None, **chosen: Any) -> Options:
    """`chosen` are further fields of `Options`."""
    with site.operate("import", write=False) as tx:
        account = find_account(tx, args.account)
        workspace_id = None if workspace is None else _workspace(tx, account, workspace).id
    return Options(
        path=args.file,
        file_name=str(args.file),
        account_id=account.id,
        workspace_id=workspace_id,
        dry_run=args.dry_run,
        **chosen,
    )


def _team_account(tx: Transaction, public_id: str) -> AccountRow:
    account = find_account(tx, public_id)
    require_team(account.personal)
    return account


def _workspace(tx: Transaction, account: AccountRow, reference: str) -> WorkspaceRow:
    known = tx.rows(_workspaces(), account=account.id)
    for workspace in known:
        if name_key(reference.strip()) in (workspace.public_id, workspace.name_key):
            return workspace
    names = ", ".join(workspace.name for workspace in known)
    raise NotFound(
        f"This account has no workspace {quoted(reference)}. Give --workspace one of these: {names}.",
        de=f"Dieses Konto hat keinen Arbeitsbereich {quoted(reference)}. Gib --workspace einen von diesen: {names}.",
    )


@query(rows=WorkspaceRow)
def _workspaces() -> ClauseElement:
    return select(workspaces).where(workspaces.c.account_id == ACCOUNT).order_by(workspaces.c.id)
