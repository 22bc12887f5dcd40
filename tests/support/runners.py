"""Real `kollege agent run` processes, with small Python programs as their commands."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

from tests.support.transports import KOLLEGE, environment

# What every test program starts with. `note` and `wait_for` talk to the test through files.
PRELUDE = """
import json, os, signal, subprocess, sys, time
from pathlib import Path
shared = Path(os.environ["SHARED"])
item = json.loads(Path(os.environ["KOLLEGE_ITEM_FILE"]).read_text())
body = item.get("message", {}).get("body")
def note(name, value=None):
    with (shared / name).open("a") as file:
        file.write(json.dumps(value) + "\\n")
    return len((shared / name).read_text().splitlines())
def wait_for(name):
    while not (shared / name).exists():
        time.sleep(0.02)
def call(tool, **arguments):
    import http.client
    connection = http.client.HTTPConnection(os.environ["KOLLEGE_URL"].removeprefix("http://"))
    arguments["account_id"] = os.environ["KOLLEGE_ACCOUNT_ID"]
    headers = {"authorization": "Bearer " + os.environ["KOLLEGE_TOKEN"]}
    connection.request("POST", "/api/v1/" + tool, json.dumps(arguments), headers)
    return json.load(connection.getresponse())
"""


def program(source):
    return [sys.executable, "-S", "-c", PRELUDE + dedent(source)]


def eventually(look):
    """What `look` gives, as soon as that is anything."""
    deadline = time.monotonic() + 90
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def written_by(agent, reader, channel_id):
    messages = reader.chat_get_messages(channel_id=channel_id, include_replies=True, limit=200)["messages"]
    return [message["body"] for message in messages if message["user"]["handle"] == agent.handle]


def notices(owner):
    return [item["notice"] for item in owner.inbox() if "notice" in item]


class Runner:
    def __init__(self, arguments, env, folder, log):
        self._log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(arguments, env=env, cwd=folder, stdout=output, stderr=subprocess.STDOUT)

    @property
    def output(self):
        return self._log.read_text()

    def logs(self, text, times=1):
        eventually(lambda: self.output.count(text) >= times or self.process.poll() is not None)
        assert self.output.count(text) >= times, self.output

    def exit_code(self):
        return self.process.wait(90)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.exit_code()


class Runners:
    """As a context manager, it leaves none running."""

    def __init__(self, server, folder):
        self.server = server
        self.folder = Path(folder)
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for runner in self._started:
            runner.stop(signal.SIGKILL)
            print(runner.output)

    def start(self, agent, command, *options, **variables):
        own = {"KOLLEGE_URL": self.server.url, "KOLLEGE_TOKEN": agent.token, "SHARED": str(self.folder)}
        arguments = [*KOLLEGE, "agent", "run", *options, "--", *command]
        log = self.folder / f"runner-{len(self._started)}.log"
        self._started.append(Runner(arguments, environment(**own | variables), self.folder, log))
        return self._started[-1]

    def notes(self, name, at_least=0):
        """What the commands have noted under this name."""
        path = self.folder / name
        path.touch()
        eventually(lambda: path.read_text().count("\n") >= at_least)
        return [json.loads(line) for line in path.read_text().splitlines()]

    def allow(self, name):
        (self.folder / name).touch()
