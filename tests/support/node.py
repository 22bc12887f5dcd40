"""Node, and the packages in tests/clients that run on it."""

import fcntl
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.needs import need

CLIENTS = Path(__file__).parent.parent / "clients"
OLDEST = 22  # That the conformance suite runs on.


def find_node():
    if chosen := os.environ.get("TEST_NODE"):
        return Path(shutil.which(chosen) or chosen).absolute()
    if on_path := shutil.which("node"):
        version = subprocess.check_output([on_path, "--version"], text=True)
        return Path(on_path) if int(version.lstrip("v").split(".")[0]) >= OLDEST else None
    return None


class Node:
    def __init__(self):
        self._node = need(find_node(), f"Node {OLDEST} or newer")
        self._env = os.environ | {"PATH": f"{self._node.parent}{os.pathsep}{os.environ['PATH']}"}
        self._install()

    def _install(self):
        installed = CLIENTS / "node_modules" / ".installed-from.json"
        with (CLIENTS / "package-lock.json").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test processes share the folder.
            wanted = lock.read()
            if not installed.exists() or installed.read_text() != wanted:
                npm = need(shutil.which("npm", path=self._env["PATH"]), "npm")
                done = self._run(npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
                assert done.returncode == 0, done.stdout + done.stderr
                installed.write_text(wanted)

    def run(self, script, *arguments):
        return self._run(self._node, script, *arguments)

    @contextmanager
    def start(self, script, *arguments):
        """For a script that the test talks to while it runs."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen([self._node, script, *arguments], cwd=CLIENTS, env=self._env, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def _run(self, *command):
        return subprocess.run(command, cwd=CLIENTS, env=self._env, capture_output=True, text=True, timeout=300)
