"""What guests see of chat."""

from sqlalchemy import ColumnElement, true

from kollege.features.accounts.guests import Guests, guests_who, shows
from kollege.features.chat.tables import channel_members, channels, messages, reactions
from kollege.features.chat.visibility import channel_open_to


@shows(channels, but="last_message_at last_post_id")
def _channel() -> Guests:
    return guests_who(lambda guest: channel_open_to(guest, true()), channel=channels.c.id)


@shows(channel_members, but="added notify read_up_to starred")
def _member() -> Guests:
    return _channel().where(channels.c.id == channel_members.c.channel_id)


@shows(channel_members, but="notify read_up_to starred")
def _guest_who_joins() -> Guests:
    """Without the channel: being free to write in it is no leave to let a client read it."""
    return guests_who(lambda guest: guest == channel_members.c.user_id)


@shows(messages, but="edited_at deleted_at reply_count last_reply_id last_reply_at has_reactions has_files has_links")
def _message() -> Guests:
    return _channel().where(channels.c.id == messages.c.channel_id)


def guests_of_message(message_id: ColumnElement[int]) -> Guests:
    return _message().where(messages.c.id == message_id)


@shows(reactions)
def _reaction() -> Guests:
    return guests_of_message(reactions.c.message_id)
