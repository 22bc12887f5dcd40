"""Who Slack's users become. Only the operator's word makes one of them an existing user."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import ClauseElement, select

from kollege.administration.imports.slack import records, unread
from kollege.administration.imports.slack.export import SlackExport
from kollege.administration.imports.slack.summary import ImportSummary
from kollege.administration.imports.tables import slack_users
from kollege.core.actor import ACCOUNT
from kollege.core.calls.fields import time_zones
from kollege.core.errors import Conflict, Invalid
from kollege.core.site import Transaction
from kollege.core.text.plain import quoted, spelled_out
from kollege.db.query import query
from kollege.identity.accounts.memberships import add_member, update_membership
from kollege.identity.accounts.rights import MemberRow, membership_of
from kollege.identity.accounts.tables import memberships, users
from kollege.identity.accounts.users import Email, Handle, bare_handle, create_user

_HANDLE, _EMAIL = TypeAdapter(Handle), TypeAdapter(Email)


@dataclass
class ImportedPerson:
    slack_id: str
    handle: str
    guest: bool
    # 0 until they are stored.
    user_id: int = 0
    imported_before: bool = False
    name: str = ""
    email: str | None = None
    time_zone: str = "UTC"
    active: bool = True
    claimable: bool = False


def plan_people(
    tx: Transaction, account_id: int, export: SlackExport, mapping: Mapping[str, str], summary: ImportSummary
) -> dict[str, ImportedPerson]:
    """By Slack's id. It writes nothing."""
    everyone = export.users | _unlisted(export)
    people = {
        slack_id: ImportedPerson(slack_id, handle, guest, user_id, imported_before=True)
        for slack_id, handle, guest, user_id in tx.rows(_imported(), account=account_id)
    }
    for reference, handle in mapping.items():
        slack_id, member = _find(everyone, reference), _member(tx, account_id, handle)
        person = people.setdefault(slack_id, ImportedPerson(slack_id, member.handle, member.guest, member.user_id))
        if person.user_id != member.user_id:
            raise Conflict(
                f"Slack's {quoted(reference)} is already @{person.handle}, and cannot also be @{member.handle}.",
                de=f"{quoted(reference)} aus Slack ist schon @{person.handle} und nicht zugleich @{member.handle}.",
            )
    newcomers = [
        _newcomer(user, summary, is_listed=slack_id in export.users)
        for slack_id, user in everyone.items()
        if slack_id not in people
    ]
    _make_unique(tx, newcomers, summary)
    people |= {person.slack_id: person for person in newcomers}
    for slack_id in everyone:
        if people[slack_id].imported_before:
            summary.skip("users", "they were imported before")
        elif slack_id in export.users:
            summary.users += 1
        else:
            summary.unlisted_users += 1
    return people


def store_person(tx: Transaction, account_id: int, person: ImportedPerson) -> None:
    if not person.user_id:
        user = create_user(tx, person.handle, person.name, email=person.email, time_zone=person.time_zone)
        person.user_id = user.id
        add_member(tx, account_id, user, guest=person.guest)
        if not person.active:
            update_membership(tx, account_id, user.id, active=False)
    tx.insert(
        slack_users, account_id=account_id, slack_id=person.slack_id, user_id=person.user_id, claimable=person.claimable
    )


def _unlisted(export: SlackExport) -> dict[str, records.User]:
    """Also private conversations' members: without its third, a group would turn into the DM of the other two."""
    private = (conversation for conversation in export.conversations if conversation.kind != "public")
    members = sorted({member for conversation in private if conversation.days for member in conversation.members})
    return {
        slack_id: {"id": slack_id, "name": profile.get("name", ""), "profile": profile}
        for slack_id in [*export.strangers, *members]
        if slack_id not in export.users
        for profile in [export.strangers.get(slack_id, {})]
    }


def _find(everyone: Mapping[str, records.User], reference: str) -> str:
    if reference in everyone:
        return reference
    found = [
        slack_id
        for slack_id, user in everyone.items()
        if bare_handle(reference)
        in (user.get("name", "").lower(), (user.get("profile") or {}).get("email", "").lower())
    ]
    if len(found) != 1:
        raise Invalid(
            "map",
            f"{quoted(reference)} names {len(found)} users of this export. Give one's id, name or e-mail address.",
            de=f"{quoted(reference)} passt auf {len(found)} Benutzer des Exports. Nenne ID, Name oder E-Mail-Adresse.",
            candidates=found,
        )
    return found[0]


def _member(tx: Transaction, account_id: int, handle: str) -> MemberRow:
    """No agent, whose owner would read the Slack user's DMs."""
    user = tx.get(users, handle=bare_handle(handle))
    if user and user.owner_id is None and (member := membership_of(tx, account_id, user.id)):
        return member
    raise Invalid(
        "map",
        f"{quoted(handle)} is not a person in this account. `kollege member list` shows who is.",
        de=f"{quoted(handle)} ist kein Mensch in diesem Konto. `kollege member list` nennt alle.",
    )


def _newcomer(user: records.User, summary: ImportSummary, *, is_listed: bool) -> ImportedPerson:
    """A bot or a stranger is there only to be named as an author, and so gets the least: a deactivated guest."""
    profile = user.get("profile") or {}
    is_person = is_listed and not user.get("is_bot") and user["id"] != "USLACKBOT"
    nicknames = [user.get("name"), profile.get("display_name")]
    real_names = [profile.get("real_name"), user.get("real_name")]
    handles = filter(None, map(_handle_from, filter(None, [*nicknames, *real_names, user["id"]])))
    guest = not is_person or bool(user.get("is_restricted") or user.get("is_ultra_restricted"))
    person = ImportedPerson(user["id"], next(handles, "slack-user"), guest, claimable=is_person)
    person.active = is_person and not user.get("deleted")
    name = next(filter(None, [*real_names, *nicknames]), "")
    person.name = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", name).strip()[:80] or person.handle
    if user.get("tz") in time_zones():
        person.time_zone = user["tz"]
    with suppress(ValidationError):
        person.email = _EMAIL.validate_python(profile.get("email")) if is_person else None
    if is_person:
        unread.count_in_profile(profile, summary)
        summary.skip("e-mail addresses", "they are not valid", bool(profile.get("email") and not person.email))
        summary.skip("time zones", "they are not known", (user.get("tz") or "UTC") != person.time_zone)
    return person


def _handle_from(name: str) -> str | None:
    handle = re.sub(r"[^a-z0-9._-]+", "-", spelled_out(name))[:32].strip("._-")
    with suppress(ValidationError):
        return _HANDLE.validate_python(handle.replace("user_", "user-"))
    return None


def _make_unique(tx: Transaction, newcomers: list[ImportedPerson], summary: ImportSummary) -> None:
    wished = {person.handle for person in newcomers}
    given: set[str] = set()
    # Where two want the same, someone who still works here comes first.
    for person in sorted(newcomers, key=lambda person: not person.active):
        if (wish := person.handle) in given or tx.get(users, handle=wish):
            numbered = (f"{wish[:26]}-{number}" for number in count(2))
            person.handle = next(
                handle
                for handle in numbered
                if not (handle in given or handle in wished or tx.get(users, handle=handle))
            )
            if person.claimable:
                summary.notes.append(f"Slack's {wish} ({person.slack_id}) is @{person.handle}: @{wish} is taken.")
        if person.email and (person.email in given or tx.get(users, email=person.email)):
            summary.notes.append(f"@{person.handle} has no e-mail address: {person.email} is another user's.")
            person.email = None
        given.update((person.handle, person.email or ""))


@query
def _imported() -> ClauseElement:
    return (
        select(slack_users.c.slack_id, users.c.handle, memberships.c.guest, slack_users.c.user_id)
        .join_from(slack_users, users)
        .join(memberships, (memberships.c.user_id == users.c.id) & (memberships.c.account_id == ACCOUNT))
        .where(slack_users.c.account_id == ACCOUNT)
    )
