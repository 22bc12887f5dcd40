"""Setting, changing and confirming one's own address."""

from typing_extensions import TypedDict

from kollege.core.errors import Invalid
from kollege.core.fields import Done, Input
from kollege.core.site import Transaction
from kollege.db.query import Row
from kollege.features.accounts.memberships import lock_user
from kollege.features.accounts.tables import users
from kollege.features.accounts.users import Email, adopt_language
from kollege.features.mail.addresses import (
    address_in_link,
    ask_to_confirm,
    confirm_address,
    confirmed_address,
    set_address,
)
from kollege.features.mail.tables import addresses
from kollege.features.sign_in.doors import Visit, door
from kollege.features.sign_in.password_doors import OfLink, require_password
from kollege.features.sign_in.passwords import Password


class ChangeEmail(Input):
    email: Email | None = None
    current_password: Password = ""


@door
async def change_email(visit: Visit, args: ChangeEmail) -> Done:
    """The old address holds until the new one is confirmed. Without a mail server, none can be."""

    def change(tx: Transaction) -> None:
        user = _own_row(tx, visit)
        if args.email and args.email == confirmed_address(tx, user):
            tx.update(addresses, {"user_id": user.id}, pending=None)
        elif args.email and tx.site.settings.smtp_url:
            ask_to_confirm(tx, user.id, args.email)
        else:
            set_address(tx, user, args.email)

    await require_password(visit, args.current_password)
    await visit.write(change)
    return {"ok": True}


@door
async def send_confirmation(visit: Visit, args: Input) -> Done:
    def send(tx: Transaction) -> None:
        user = _own_row(tx, visit)
        known = tx.get(addresses, user_id=user.id)
        address = (known and known.pending) or user.email
        if not (address and tx.site.settings.smtp_url) or address == confirmed_address(tx, user):
            raise Invalid("email", "there is none to confirm.", de="Es gibt keine zu bestätigen.")
        ask_to_confirm(tx, user.id, address)

    await visit.write(send)
    return {"ok": True}


class ToConfirm(TypedDict):
    email: str


@door
async def read_confirmation_link(visit: Visit, args: OfLink) -> ToConfirm:
    return {"email": await visit.read(lambda tx: address_in_link(tx, visit.signed_in().user.id, args.secret))}


@door
async def confirm_email(visit: Visit, args: OfLink) -> Done:
    def confirm(tx: Transaction) -> None:
        user = _own_row(tx, visit)
        confirm_address(tx, user, address_in_link(tx, user.id, args.secret))

    await visit.write(confirm)
    return {"ok": True}


def _own_row(tx: Transaction, visit: Visit) -> Row:
    lock_user(tx, visit.signed_in().user.id)
    user = visit.pipeline.gate.confirm(tx, visit.signed_in()).user
    adopt_language(tx, user, visit.language)
    return tx.get(users, id=user.id)
