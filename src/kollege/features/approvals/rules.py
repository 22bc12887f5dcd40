"""Which of an agent's writes need a person.

Its owner and the admins each have a rule, and a write is held if either holds it. So neither can loosen the other's.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pydantic import TypeAdapter

from kollege.core.effects import Effects
from kollege.core.operation import Operation

Party = Literal["owner", "admin"]
Reason = Literal["guests", "management", "tool"]


@dataclass(frozen=True)
class Rule:
    guests: bool = True
    management: bool = True
    all_writes: bool = False
    tools: frozenset[str] = frozenset()
    # Row ids.
    exempt_channels: frozenset[int] = frozenset()

    def reason_to_hold(self, operation: Operation, effects: Effects) -> Reason | None:
        if self.guests and any(channel not in self.exempt_channels for _, channel in effects.shown):
            return "guests"
        if self.management and operation.profile == "full":
            return "management"
        in_exempt = operation.module == "chat" and effects.channels and self.exempt_channels >= set(effects.channels)
        return "tool" if (self.all_writes or operation.name in self.tools) and not in_exempt else None


DEFAULT = Rule()

_STORED = TypeAdapter(dict[Party, Rule])


def reason_to_hold(stored: str | None, operation: Operation, effects: Effects) -> Reason | None:
    for rule in _in_force(stored):
        if reason := rule.reason_to_hold(operation, effects):
            return reason
    return None


def read_rules(stored: str | None) -> dict[Party, Rule]:
    """From `memberships.approval_rules`."""
    return _STORED.validate_json(stored or "{}")


def with_rule(stored: str | None, party: Party, rule: Rule | None) -> str | None:
    rules = {other: kept for other, kept in read_rules(stored).items() if other != party}
    if rule:
        rules[party] = rule
    return _STORED.dump_json(rules).decode() if rules else None


@lru_cache(maxsize=1024)
def _in_force(stored: str | None) -> tuple[Rule, ...]:
    return tuple(read_rules(stored).values()) or (DEFAULT,)
