"""Run the `kollege` command: in the test's process, which is quick, or as a line pasted into a fresh shell."""

import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from unittest.mock import patch

import pytest

from kollege.interfaces.cli import main
from tests.support.transports import environment


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Command:
    def __init__(self, settings=None, **variables):
        self._environment = environment(settings, **variables)

    def __call__(self, *arguments):
        out, err = (TextIOWrapper(BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with (
            patch.dict(os.environ, self._environment),
            patch.object(sys, "argv", ["kollege", *arguments]),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        return Outcome(ended.value.code or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def text(self, *arguments):
        outcome = self(*arguments)
        assert (outcome.status, outcome.err) == (0, ""), outcome
        return outcome.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def refused(self, code, *arguments):
        """The error's message, after checking its code."""
        outcome = self(*arguments, "--json")
        assert outcome.status != 0, outcome
        error = json.loads(outcome.out)["error"]
        assert error["code"] == code, error
        return error["message"]


def printed_commands(output, containing):
    return [line for line in output.splitlines() if line.startswith("  ") and containing in line]


def paste(line, folder):
    """The output of a line in a shell that has no variables, and nothing on its PATH."""
    fresh = {"PATH": str(folder), "HOME": str(folder)}
    done = subprocess.run(["/bin/sh", "-c", line], env=fresh, cwd=folder, capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
