"""Clients that write without pause and retry under their keys, and that remember what was acknowledged."""

import http.client
import random
import threading
import time
from collections import Counter


class Load:
    """Inside the `with` block, each client sends, replies, edits, deletes and makes channels."""

    def __init__(self, clients, channel):
        self._clients, self._channel = clients, channel
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=self._work, args=pair) for pair in enumerate(clients)]
        self._failures = []
        self.bodies, self.channel_names = {}, []
        self.acknowledged, self.refusals = 0, Counter()

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()
        assert not self._failures, self._failures

    def wait_for(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert not self._failures, self._failures
            assert time.monotonic() < deadline, self.refusals
            time.sleep(0.005)

    def wait_for_more(self, count):
        target = self.acknowledged + count
        self.wait_for(lambda: self.acknowledged >= target)

    def check_against(self, reader):
        """Every call was retried until it was answered, so the database must hold exactly what was acknowledged."""
        stored = reader.every(
            "chat_get_messages", "messages", channel_id=self._channel, include_replies=True, limit=200
        )
        assert Counter((m["id"], m["body"]) for m in stored if not m.get("deleted")) == Counter(self.bodies.items())
        names = [channel["name"] for channel in reader.every("chat_list_channels", "channels", limit=200)]
        assert sorted(name for name in names if name.startswith("load-")) == sorted(self.channel_names)
        found = reader.every("search", "results", query="payload", limit=200)
        assert sorted(hit["id"] for hit in found) == sorted(self.bodies)
        told = sorted(item["message"]["id"] for item in reader.inbox())
        assert told == sorted(message for message, body in self.bodies.items() if "@" in body)

    def _work(self, number, client):
        try:
            chance, own = random.Random(number), []
            for step in range(1_000_000):
                if self._stop.is_set():
                    break
                self._step(client, f"{number}-{step}", chance, own)
        except BaseException as failure:
            self._failures.append(failure)

    def _step(self, client, key, chance, own):
        action = chance.choices(["send", "reply", "edit", "delete", "channel"], [8, 3, 2, 1, 1])[0] if own else "send"
        if action == "edit":
            message = chance.choice(own)
            body = f"{self.bodies[message]} again"
            self._until_answered(client, "chat_edit_message", message_id=message, body=body)
            self.bodies[message] = body
        elif action == "delete":
            self._until_answered(client, "chat_delete_message", message_id=own[-1])
            del self.bodies[own.pop()]
        elif action == "channel":
            name = f"load-{key}"
            self._until_answered(client, "chat_create_channel", workspace_id="General", name=name, idempotency_key=key)
            self.channel_names.append(name)
        else:
            # A thread has no mention in it, or its replies would reach the reader's inbox too.
            is_reply = action == "reply"
            body = f"payload {key}" + ("" if is_reply or not own else chance.choice(["", "", " @anna"]))
            place = {"channel_id": self._channel, "thread_id": own[0] if is_reply else None}
            sent = self._until_answered(client, "chat_send_message", **place, body=body, idempotency_key=key)
            own.append(sent["message"]["id"])
            self.bodies[own[-1]] = body

    def _until_answered(self, client, tool, **arguments):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                answer = client.attempt(tool, **arguments)
            except (OSError, http.client.HTTPException):
                answer = {"error": {"code": "no answer"}}
            if "error" not in answer:
                self.acknowledged += 1
                return answer
            assert answer["error"]["code"] in ("unavailable", "no answer"), answer
            self.refusals[answer["error"]["code"]] += 1
            time.sleep(0.03)
        raise TimeoutError(tool)
