"""Inviting a guest shows them something before they are a user."""

from sqlalchemy import literal, null, select

from kollege.features.accounts.guests import INVITED_GUEST, Guests, shows
from kollege.features.invitations.tables import invitations


@shows(invitations, but="mailed ended_at")
def _invited_guest() -> Guests:
    return select(literal(INVITED_GUEST), null()).where(invitations.c.guest)
