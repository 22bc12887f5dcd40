"""What guests see of chat."""

from collections.abc import Callable

from sqlalchemy import ColumnElement, true

from kollege.db.sql import unindexed
from kollege.features.accounts.guests import Guests, guests_who, shows
from kollege.features.chat.tables import channel_members, channels, messages, reactions
from kollege.features.chat.visibility import channel_open_to

_OWN_TO_A_MEMBER = "added notify read_up_to starred"


def shows_a_channel(readers: Callable[[], Guests]) -> Callable[[], Guests]:
    """Declare guests who read a row of `channels`, and so see its members, messages and reactions."""

    def of_message() -> Guests:
        return readers().where(channels.c.id == messages.c.channel_id)

    wordless = "edited_at deleted_at reply_count last_reply_id last_reply_at has_reactions has_files has_links"
    shows(channels, but="last_message_at last_post_id")(readers)
    shows(channel_members, but=_OWN_TO_A_MEMBER)(lambda: readers().where(channels.c.id == channel_members.c.channel_id))
    shows(messages, but=wordless)(of_message)
    shows(reactions)(lambda: of_message().where(messages.c.id == reactions.c.message_id))
    return readers


@shows_a_channel
def _members() -> Guests:
    """Without the join, PostgreSQL reads the members of all channels. SQLite starts from the few guests."""
    member = channel_members.alias().c
    reading = guests_who(
        lambda guest: (member.user_id == guest) & channel_open_to(guest, true()), channel=channels.c.id
    )
    return reading.where(unindexed(member.channel_id) == channels.c.id)


@shows(channel_members, but=_OWN_TO_A_MEMBER)
def _guest_who_joins() -> Guests:
    """Without the channel: being free to write in it is no leave to let a client read it."""
    return guests_who(lambda guest: guest == channel_members.c.user_id)


def guests_of_message(message_id: ColumnElement[int]) -> Guests:
    return _members().where(channels.c.id == messages.c.channel_id, messages.c.id == message_id)
