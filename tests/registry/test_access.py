"""Every operation, present and future, is tried by everyone who must not get through, and then by its caller."""

import json
import re
from contextlib import contextmanager
from functools import cached_property
from unittest.mock import ANY

import pytest

from kollege.core.events import events_after, last_numbers
from kollege.core.modules import MODULES
from kollege.identity.accounts.tables import accounts, memberships
from kollege.identity.tokens.tables import tokens
from kollege.identity.tokens.tokens import digest
from tests.registry.samples import find_samples
from tests.support.client import OPERATIONS

SAMPLES = find_samples()
ID = re.compile(r"\b[a-z]+_[0-9a-f]{20}\b")

# They look up many ids at once, and leave out those that they do not know.
SKIP_UNKNOWN_IDS = {
    "account_get_members": {"members": []},
    "run_list": {"runs": [], "next_cursor": None},
    "page_list_branches": {"pages": [ANY], "next_cursor": None},  # The caller's own top page.
}

# They manage nothing, and are in the full profile only to keep the basic one short.
OWN_AFFAIRS = {"reminder_list"}

NUDGES = {"token.used", "notifications.changed"}
LEAVE_NO_EVENT = {
    **dict.fromkeys(
        ("notifications_test", "notifications_update", "push_subscribe", "push_unsubscribe"),
        "how a person is reached concerns no account",
    ),
    "account_create": "its events are in the new account",
    "run_renew": "a heartbeat, which only moves the end of a lease whose start and end are events",
}


def test_every_operation_has_a_sample():
    assert SAMPLES.keys() == OPERATIONS.keys(), "see tests/registry/samples/__init__.py"


def test_guests_have_no_time_clock_or_standups_and_manage_nothing():
    for op in OPERATIONS.values():
        manages = op.role or (op.profile == "full" and op.name not in OWN_AFFAIRS)
        if op.reach != "browser" and (manages or op.module in ("time_clock", "standups")):
            assert not op.guests, op.name


@pytest.mark.parametrize("name", sorted(SAMPLES.keys() & OPERATIONS.keys()))
def test_only_the_rightful_caller_gets_through(tenant, name):
    op, swapped = OPERATIONS[name], set()
    for number, sample in enumerate(SAMPLES[name]):
        trial = Trial(tenant.neighbour() if number else tenant, op, sample)
        trial.with_narrower_tokens()
        swapped |= trial.with_foreign_ids()
        if op.in_account:
            trial.from_another_account()
            trial.as_guest()
            trial.as_deactivated_member()
            trial.without_the_role()
            trial.with_modules_off()
        trial.as_rightful_caller()
    takes_ids = {field for field in op.input.model_fields if field.endswith(("_id", "_ids"))} - {"account_id"}
    assert takes_ids <= swapped, "the samples must give an id for each of these parameters"


class Trial:
    def __init__(self, world, op, sample):
        self.world, self.op, self.sample = world, op, sample
        self.caller, self.arguments = sample(world)
        with world.site.operate("test", write=False) as tx:
            self.account = tx.get(accounts, public_id=self.caller.account_id).id

    def with_narrower_tokens(self):
        op, token = self.op, self.world.token
        self.refuse("unauthorized", self.caller.with_token("kol_unknown"))
        if op.reach == "browser":
            self.refuse("forbidden", token(self.caller, profile="full"))
            self.refuse("forbidden", token(self.caller, profile="full", kind="run", waker_id=self.caller.user.id))
            return
        if op.reach == "run":
            self.refuse("forbidden", token(self.caller, profile="full"))
            self.refuse("forbidden", self.world.browser(self.world.anna))
            return
        if op.writes:
            self.refuse("forbidden", token(self.caller, profile="full", read_only=True))
        if op.profile == "full":
            self.refuse("forbidden", token(self.caller, profile="basic"))
        if op.module:
            self.refuse("forbidden", token(self.caller, profile="full", modules=set(MODULES) - {op.module}))
        if op.in_account:
            elsewhere = self.twin[0].account_id
            self.refuse("forbidden", token(self.caller, profile="full", account_id=elsewhere))

    def with_foreign_ids(self):
        """Gives the parameters that it has tried."""
        places = list(ids_in(self.arguments))
        for path, own in places:
            # Things come from an account in which the caller has every right to them. Users and tokens span accounts.
            spans_accounts = own.startswith(("user_", "tok_")) or not self.op.in_account
            foreign = dict(ids_in((self.strangers if spans_accounts else self.twin)[1]))[path]
            self.alike(foreign, lambda given, path=path: self.attempt(self.caller, put(self.arguments, path, given)))
        return {path[0] for path, _ in places}

    def from_another_account(self):
        stranger = self.equipped(self.world.zoe)
        code = self.alike(self.caller.account_id, lambda given: self.attempt(stranger.in_account(given)))
        assert code == "not_found"

    def as_guest(self):
        """One who has been added to nothing, and so may learn of nobody and touch nothing."""
        if self.op.reach == "run" and self.op.guests:  # Such a guest has no run, and so no token for it.
            return
        guest = self.equipped(self.world.member("visitor", guest=True))
        answer = self.attempt(guest)
        if not self.op.guests:
            assert answer["error"]["code"] == "forbidden"
        elif any(ids_in(self.arguments)) and self.op.name not in SKIP_UNKNOWN_IDS:
            assert answer["error"]["code"] in ("not_found", "forbidden")
        elif "error" not in answer:
            named = {found for found in ID.findall(json.dumps(answer)) if found.startswith(("user_", "ws_", "chan_"))}
            assert named <= {guest.id}

    def as_deactivated_member(self):
        with self.changed(memberships, {"account_id": self.account, "user_id": self.caller.user.id}, active=False):
            self.refuse("forbidden", self.caller)

    def without_the_role(self):
        if self.op.role:
            other_roles = {"admin", "employer"} - {self.op.role}
            self.refuse("forbidden", self.equipped(self.world.member("unfit", roles=other_roles)))

    def with_modules_off(self):
        if self.op.module:
            with self.changed(accounts, {"id": self.account}, modules=" ".join(set(MODULES) - {self.op.module})):
                self.refuse("module_off", self.caller)
        elif not self.op.writes and self.op.profile == "basic":
            with self.changed(accounts, {"id": self.account}, modules=""):
                answer = self.attempt(self.caller)
            assert "error" in answer or not re.search(r'"(chan|msg|task)_[0-9a-f]{20}"', json.dumps(answer))

    def as_rightful_caller(self):
        """With the narrowest token that should do."""
        op, caller = self.op, self.caller
        if op.reach in ("tool", "api"):
            caller = self.world.token(caller, profile=op.profile, read_only=not op.writes)
        with self.world.site.operate("test", write=False) as tx:
            before, token = last_numbers(tx, [self.account])[self.account], tx.get(tokens, digest=digest(caller.token))
        caller.call(op.name, **self.arguments)
        with self.world.site.operate("test", write=False) as tx:
            log = events_after(tx, self.account, before, 1000)
        assert all((e.actor_id, e.opens_call) == (None, False) for e in log if e.kind in NUDGES)
        left = {(e.tool, e.actor_id, e.token_id) for e in log if e.kind not in NUDGES}
        recorded = op.writes and op.name not in LEAVE_NO_EVENT
        assert left == ({(op.name, caller.user.id, token.id)} if recorded else set())

    @cached_property
    def twin(self):
        return self.sample(self.world.twin())

    @cached_property
    def strangers(self):
        return self.sample(self.world.neighbour())

    def equipped(self, client):
        """With a credential that allows the operation, so that a refusal has another reason."""
        if self.op.reach == "run":
            return self.world.token(client, profile="full", kind="run", waker_id=client.user.id)
        return self.world.browser(client) if self.op.reach == "browser" else client

    def attempt(self, client, arguments=None):
        return client.attempt(self.op.name, **(arguments or self.arguments))

    def refuse(self, code, client):
        client.refused(code, self.op.name, **self.arguments)

    def alike(self, foreign, attempt):
        """A foreign id is refused in the same words as one that does not exist. Gives the code."""
        unknown = f"{foreign[:-20]}{'0' * 20}"
        answer = attempt(foreign)
        if answer == SKIP_UNKNOWN_IDS.get(self.op.name):
            return None
        assert "error" in answer, f"{foreign} was accepted"
        assert json.dumps(answer).replace(foreign, unknown) == json.dumps(attempt(unknown))
        return answer["error"]["code"]

    @contextmanager
    def changed(self, table, where, **values):
        with self.world.site.operate("test") as tx:
            before = tx.get(table, **where)
            tx.update(table, where, **values)
        yield
        with self.world.site.operate("test") as tx:
            tx.update(table, where, **{name: getattr(before, name) for name in values})


def ids_in(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from ids_in(part, (*path, key))
    elif isinstance(value, str) and ID.fullmatch(value):
        yield path, value


def put(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = put(value[path[0]], path[1:], new)
    return copy
