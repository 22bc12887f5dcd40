"""Inviting a guest shows them something before they are a user."""

from sqlalchemy import literal, select

from kollege.core.actor import ACCOUNT
from kollege.db.sql import contains, integer
from kollege.features.accounts.guests import INVITED_GUEST, NO_CHANNEL, Guests, shows
from kollege.features.chat.guest_view import shows_a_channel
from kollege.features.chat.tables import channels
from kollege.features.invitations.tables import invitations


@shows(invitations, but="mailed ended_at")
def _invited_guest() -> Guests:
    return select(literal(INVITED_GUEST), NO_CHANNEL).where(invitations.c.guest)


@shows_a_channel
def _invited_to_it() -> Guests:
    """They will read what is written until they accept, and no person decides anything then."""
    invited = invitations.c
    is_open = (invited.account_id == ACCOUNT, invited.ended_at.is_(None), invited.expires_at > integer("now"))
    leads_here = contains(invited.channel_ids, channels.c.public_id)
    return select(literal(INVITED_GUEST), channels.c.id).where(*is_open, invited.guest, leads_here)
