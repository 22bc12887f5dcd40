"""Calls that overlap."""

import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager


def at_once(calls):
    """Start all of them at the same moment, and give their results in order."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait(60)
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@contextmanager
def open_wait(client, tool="inbox_wait"):
    """A wait at a real server. Gives a function for its answer, which gives up long before the wait would end."""
    with closing(http.client.HTTPConnection("127.0.0.1", client.transport.port, timeout=30)) as connection:
        arguments = json.dumps({"account_id": client.account_id, "wait_seconds": 50})
        connection.request("POST", f"/api/v1/{tool}", arguments, {"authorization": f"Bearer {client.token}"})
        for _ in range(25):
            client.inbox_wait(wait_seconds=0)  # Meanwhile the earlier request gets as far as waiting.
        yield lambda: json.load(connection.getresponse())
