"""Short ways to ask what the tests of chat, the inbox and files ask again and again."""

from sqlalchemy import select

from kollege.db.query import Query
from kollege.db.schema import metadata


def listed(client, channel_id, **arguments):
    """The channel as the client's list shows it, or None."""
    channels = client.every("chat_list_channels", "channels", **arguments)
    return next((channel for channel in channels if channel["id"] == channel_id), None)


def send(client, channel_id, body, **arguments):
    return client.chat_send_message(channel_id=channel_id, body=body, **arguments)


def waiting(client):
    """The kind and text of each inbox item."""
    return [(item["kind"], item.get("message", {}).get("body")) for item in client.inbox()]


def lease(agent, **terms):
    """The next run, and a client with its token."""
    run = agent.inbox_lease(wait_seconds=0, **terms)["run"]
    return run, run and agent.with_token(run["token"])


def upload(client, name="notes.txt", text="content"):
    return client.file_upload(name=name, text=text)["file"]["id"]


def tables_holding(world, text):
    with world.site.operate("test", write=False) as tx:
        return [name for name, table in metadata.tables.items() if text in str(tx.rows(Query(select(table))))]
