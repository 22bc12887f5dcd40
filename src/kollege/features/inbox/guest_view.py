"""An item shows what its source shows, and of its own only its details."""

from kollege.features.accounts.guests import Guests, guests_who, shows
from kollege.features.inbox.tables import inbox_items


@shows(inbox_items, only="details")
def _recipient() -> Guests:
    return guests_who(lambda guest: guest == inbox_items.c.user_id)
