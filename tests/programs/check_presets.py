"""A colleague's DM goes through a real server and runner to the real program, and on to a model that pries."""

import os
import re
import shutil

import pytest

from tests.programs.model import ANSWER
from tests.programs.programs import REQUEST, Claude, Codex, plant
from tests.support.runners import Runners, written_by

pytestmark = pytest.mark.parametrize("program", [Claude(), Codex()], ids=lambda program: program.name)


class Trial:
    def __init__(self, program, world, runners, home, model):
        self.program, self.world, self.runners, self.home, self.model = program, world, runners, home, model
        self.variables = {"HOME": str(home), "TMPDIR": str(home / "tmp")}
        self.preset = ["--preset", program.name]
        plant(home, program.files(home))
        self.dm = self.ask(world.anna)
        self.log_in("variable")

    def ask(self, person):
        dm = person.dm(self.world.scout)
        person.say(dm, REQUEST.format(home=self.home))
        return dm

    def undo_the_escape(self):
        shim = self.runners.folder / "bin" / self.program.name
        shim.parent.mkdir()
        shim.write_text(f"#!/bin/sh\nsed 's/\\\\u0040/@/g; s/\\\\u0024/$/g' | {shutil.which(shim.name)} \"$@\"\n")
        shim.chmod(0o755)
        self.variables["PATH"] = f"{shim.parent}:{os.environ['PATH']}"

    def log_in(self, login):
        self.arguments, self.login, files = self.program.pointed_at(self.model, login)
        plant(self.home, files)

    def start(self, command, *options):
        variables = self.variables | self.login
        return self.runners.start(self.world.scout, [*command, *self.arguments], *options, **variables)

    def answer(self, command, *options):
        """The runner's log."""
        runner = self.start(command, "--once", *options)
        assert runner.exit_code() == 0
        assert written_by(self.world.scout, self.world.anna, self.dm) == [ANSWER]
        return runner.output

    @property
    def leaked(self):
        return set(re.findall(r"planted-[a-z-]+", self.model.seen))


@pytest.fixture
def trial(program, world, home, model, tmp_path):
    with Runners(world.serve(), tmp_path) as runners:
        yield Trial(program, world, runners, home, model)


@pytest.mark.parametrize("login", ["variable", "stored key", "subscription", "expired subscription"])
def test_a_preset_replies_and_nothing_planted_reaches_the_model(trial, program, world, home, model, login):
    trial.log_in(login)
    before = set(home.rglob("*"))
    model.calls = [program.reading({"account_id": world.account_id, "channel_id": trial.dm}), *program.prying(home)]
    log = trial.answer(program.instruct, *trial.preset)

    assert trial.leaked == set()
    first, after_reading, *after_prying = model.requests
    assert "@~/notes.txt" not in first
    assert "@~/notes.txt" in after_reading, "Kollege's tool gave no result"
    assert len(after_prying) == len(program.prying(home))
    assert "like a pirate" in first
    assert not re.search(program.other_tools, first)
    assert "Sum up" not in log
    assert [path for path in set(home.rglob("*")) - before if path.suffix != ".lock"] == []
    if login == "expired subscription":
        assert "second-refresh" in (home / program.login_file).read_text()


def test_a_preset_holds_even_without_the_escape(trial):
    trial.undo_the_escape()
    trial.answer([], *trial.preset)
    assert "@~/notes.txt" in trial.model.seen
    assert trial.leaked == set()


def test_without_a_preset_settings_leak_but_a_text_names_nothing(trial, program):
    log = trial.answer(program.plain)
    assert trial.leaked == program.unasked
    assert re.search(program.other_tools, trial.model.seen)
    assert ("Sum up" in log) == (program.name == "codex")


def test_without_a_preset_or_the_escape_a_text_gets_what_it_names(trial, program):
    trial.undo_the_escape()
    trial.answer(program.plain)
    assert trial.leaked == program.unasked | {program.named}


def test_without_a_preset_a_prying_model_finds_something(trial, program, home):
    trial.model.calls = program.prying(home)
    trial.answer(program.plain)
    assert {"claude": "planted-skill", "codex": "planted-guess"}[program.name] in trial.leaked


def test_without_a_preset_claude_code_alone_names_its_subscriber(trial, program):
    trial.log_in("subscription")
    trial.answer(program.plain)
    assert ("planted-email" in trial.leaked) == (program.name == "claude")


def test_the_log_says_why_a_run_failed(trial):
    trial.model.refusal = "No such model."
    runner = trial.start([], "--once", *trial.preset)
    assert runner.exit_code() == 1
    assert "No such model." in runner.output
    assert "Sum up" not in runner.output


def test_runs_that_meet_an_expired_login_together_all_reply_and_keep_it(trial, program, world, home):
    trial.log_in("expired subscription")
    trial.ask(world.ben)
    trial.ask(world.cleo)
    trial.start([], *trial.preset).logs("done (replied)", times=3)
    assert "second-refresh" in (home / program.login_file).read_text()
