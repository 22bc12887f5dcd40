"""A new item queues a push for each of the person's devices, and a mail for later."""

from sqlalchemy import ClauseElement, exists, null, select, union_all

from kollege.core.site import Transaction
from kollege.db.query import Values, query
from kollege.db.sql import integer
from kollege.identity.accounts.tables import users
from kollege.services.mail.tables import addresses
from kollege.services.notifications.digest import UNREAD_FOR, digest_mail
from kollege.services.notifications.push import item_push
from kollege.services.notifications.tables import notification_settings, push_subscriptions


def queue_notifications(tx: Transaction, user_id: int, item_id: str) -> None:
    """Part of every send, so it costs one query and no round trip for someone who cannot be reached."""

    def queue_each(ways: list[Values]) -> None:
        for (session_id,) in ways:
            if session_id is None:
                digest_mail.queue(tx, user_id, [user_id, item_id], delay=UNREAD_FOR)
            else:
                item_push.queue(tx, f"{session_id} {item_id}", [session_id, item_id])

    tx.when_answered(_ways(with_mail=bool(tx.site.settings.smtp_url)), queue_each, user=user_id)


@query
def _ways(*, with_mail: bool) -> ClauseElement:
    """The session of each subscription, and null for mail."""
    devices = select(push_subscriptions.c.token_id).where(push_subscriptions.c.user_id == integer("user"))
    declined = exists().where(notification_settings.c.user_id == integer("user"), ~notification_settings.c.by_mail)
    mail = select(null()).select_from(addresses.join(users)).where(addresses.c.user_id == integer("user"))
    return union_all(devices, mail.where(addresses.c.confirmed == users.c.email, ~declined)) if with_mail else devices
