"""What other features can hear from, and add to, accounts."""

from typing import Any

from sqlalchemy import ColumnElement, Select

from kollege.core.actor import Actor, Role
from kollege.core.hooks import hook
from kollege.core.site import Transaction
from kollege.identity.accounts.hosting_fields import HostingFields
from kollege.identity.accounts.rights import MemberRow


@hook
def account_created(tx: Transaction, account_id: int, workspace_id: int) -> None:
    """With its first workspace."""


@hook
def became_internal(tx: Transaction, account_id: int, user_id: int) -> None:
    """For a new internal member, and for a guest who becomes one."""


@hook
def became_guest(tx: Transaction, account_id: int, user_id: int) -> None:
    """For a member who was internal until now."""


@hook
def rights_changed(tx: Transaction, account_id: int) -> None:
    """Someone may have lost a role or the right to act."""


@hook
def role_granted(tx: Transaction, account_id: int, user_id: int, role: Role) -> None:
    """Also for the roles with which a member joins."""


@hook
def workspace_narrowed(tx: Transaction, account_id: int, workspace_id: int, user_ids: list[int]) -> None:
    """These users are now outside it."""


@hook
def workspace_key_dropped(tx: Transaction, account_id: int, workspace_id: int, key: str) -> None:
    """The workspace had this key until now."""


@hook
def workspace_key_kept_by(tx: Transaction, account_id: int, key: str) -> int | None:
    """Give the workspace for which this former key is kept, if any."""


@hook
def affected_by_removal(tx: Transaction, actor: Actor, member: MemberRow) -> Any:
    """Give the fields that `Extends(Affected, …)` has published, for a member who would leave or become a guest."""


@hook
def handing_work_over(tx: Transaction, actor: Actor, leaver_id: int, successor: MemberRow) -> None:
    """The leaver is about to be deactivated or to become a guest."""


@hook
def agent_handed_over(tx: Transaction, agent_id: int) -> None:
    """It has its new owner already."""


@hook
def wakers_limited(tx: Transaction, account_id: int, agent_id: int) -> None:
    """Someone may no longer wake the agent. Ask `waking.may_wake` who."""


@hook
def hosting_chosen(tx: Transaction, actor: Actor, agent_id: int, chosen: HostingFields) -> None:
    """An agent was added or changed. What is None stays as it is."""


@hook
def picture_chosen(tx: Transaction, actor: Actor, user_id: int, file_id: str) -> None:
    """The file is an upload of the actor's, or "none"."""


@hook
def describing_members(tx: Transaction, actor: Actor, members: dict[int, Any]) -> None:
    """Add the fields that `Extends(Member, …)` has published. The keys are the users' ids."""


@hook
def agents_work_in(
    tx: Transaction, actor: Actor, workspace_id: int, since: int, until: int
) -> dict[int, tuple[int, int, int]]:
    """Give, by agent, how many runs began there that the actor can see, and their input and output tokens."""


@hook
def guest_shares_with(guest: ColumnElement[int], only: ColumnElement[int] | None) -> list[Select[int]]:
    """Select the users with whom the guest shares something in `ACCOUNT`, which is what lets a guest see them.

    If `only` one user matters, the others may be left out.
    """
