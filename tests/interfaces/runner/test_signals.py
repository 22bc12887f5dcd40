import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

from kollege.interfaces.runner.runner import Runner

# The second signal comes while the first one's handler is inside `Event.set`, and holds that event's lock.
SIGNALLED_TWICE = """
import signal, threading
from types import SimpleNamespace
from kollege.interfaces.runner.runner import Runner

class Stopping(threading.Event):
    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if value is True:
            print("signalled again")
            signal.raise_signal(signal.SIGTERM)

job = SimpleNamespace(server=SimpleNamespace(url="", token=""), lease_seconds=30, stopping=Stopping())

def work():
    while not job.stopping.wait(0.05):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)
    return "stopped"

print(Runner(job, accounts=[], parallel=1, attempts=1).until_signalled(work))
"""


def test_a_runner_that_is_signalled_twice_still_stops():
    """As by `timeout`, which signals its command and then the whole group."""
    done = subprocess.run([sys.executable, "-c", SIGNALLED_TWICE], capture_output=True, text=True, timeout=20)
    assert done.stdout.splitlines() == ["signalled again", "stopped"], done.stderr


def test_a_wait_that_the_runner_itself_breaks_off_is_no_news(caplog):
    class Late(threading.Event):
        """The broken wait is noticed before the runner has finished stopping."""

        def set(self):
            if threading.current_thread() is threading.main_thread():
                wait([serving], timeout=5)
            super().set()

    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(1) as pool:
        server = SimpleNamespace(url=f"http://127.0.0.1:{silent.getsockname()[1]}", token="kol_x")
        job = SimpleNamespace(server=server, lease_seconds=30, stopping=Late())
        runner = Runner(job, accounts=[], parallel=1, attempts=1)
        serving = pool.submit(runner.serve)
        with silent.accept()[0] as call:
            call.recv(1)
            runner.stop()
            serving.result()
    assert caplog.messages == []
