"""What a side-by-side run has measured, and its tables."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from benchmarks import report
from benchmarks.installation import Backend
from benchmarks.peer.api import CONNECTIONS, Side
from benchmarks.peer.load import Rate


@dataclass
class Measured:
    """One side under one workload."""

    warm_up_seconds: float
    # By the number of connections.
    rounds: dict[int, list[Rate]] = field(default_factory=lambda: defaultdict(list))

    def middle(self, connections: int) -> Rate:
        rounds = sorted(self.rounds[connections], key=lambda rate: rate.per_second)
        return rounds[len(rounds) // 2]

    @property
    def best(self) -> Rate:
        return max(map(self.middle, self.rounds), key=lambda rate: rate.per_second)


Row = dict[Side[Any], Measured]


@dataclass
class Figures:
    title: str
    # With PostgreSQL, the first is the one on SQLite.
    own: Sequence[Side[Any]]
    peer: Side[Any] | None
    backend: Backend
    # By the workload's title, then by its seating.
    rates: dict[str, dict[str, Row]] = field(default_factory=lambda: defaultdict(dict))
    # By the name of the MCP era.
    bare: dict[str, Measured] = field(default_factory=dict)
    wakes: dict[Side[Any], list[float]] = field(default_factory=dict)
    commands: list[float] = field(default_factory=list)
    # Seconds until it answered.
    starts: dict[Side[Any], list[float]] = field(default_factory=lambda: defaultdict(list))
    idle_megabytes: dict[Side[Any], float] = field(default_factory=dict)

    @property
    def sides(self) -> list[Side[Any]]:
        return [*self.own, self.peer] if self.peer else list(self.own)

    def paragraphs(self) -> Iterator[str]:
        yield f"## {self.title}\n"
        yield "".join(dict.fromkeys(f"- {side.setup}\n" for side in self.sides))
        if self.rates:
            yield from self._results()
            yield from self._evidence()
        if self.bare:
            rates = ", ".join(f"{each.best.per_second:,.0f} under {era}" for era, each in self.bare.items())
            yield f"Calls a second of an SDK tool that does nothing: {rates}.\n"
        if self.wakes:
            yield f"Send to wake in ms, over {len(self.wakes[self.own[0]])} sends.\n"
            yield report.table(["", *(side.name for side in self.wakes)], self._wake_rows())
        if self.idle_megabytes:
            rows = [
                [side.name, f"{median(self.starts[side]):.2f}", f"{megabytes:.0f}"]
                for side, megabytes in self.idle_megabytes.items()
            ]
            yield report.table(["", "start-up in s", "idle memory in MB"], rows)
        if self.commands:
            yield f"`kollege call whoami` takes {median(self.commands) * 1000:.0f} ms.\n"

    def _results(self) -> Iterator[str]:
        yield f"Calls a second, Kollege's over {CONNECTIONS} connections, and a peer's over the number that suits it.\n"
        yield self._table(self.sides, self._rate)
        if self.backend == "postgres":
            sqlite, *others = self.own
            yield "As a share of the rate on SQLite.\n"
            yield self._table(others, lambda row, side: f"{_ratio(row, side, sqlite):.0%}")
        if peer := self.peer:
            yield f"Times {peer.name}'s rate, from its best workload to its worst.\n"
            ranges = (
                [title, *(_range(_ratio(row, side, peer) for row in seatings.values()) for side in self.own)]
                for title, seatings in self.rates.items()
            )
            yield report.table(["work", *(side.name for side in self.own)], ranges)
            yield f"{peer.name}'s calls a second, by the number of connections.\n"
            rates = (
                [title, *(f"{row[peer].middle(count).per_second:,.1f}" for count in peer.connections)]
                for title, row in self._rows()
            )
            yield report.table(["work", *map(str, peer.connections)], rates)

    def _evidence(self) -> Iterator[str]:
        yield "CPU time of a call in µs: the server's / the load generator's.\n"
        yield self._table(self.sides, lambda row, side: _cost(row[side].best))
        yield "Seconds of warm-up.\n"
        yield self._table(self.sides, lambda row, side: _warm_up(row[side].warm_up_seconds))
        yield "Rounds against each other, at the median. A faster last round would mean too short a warm-up.\n"
        yield report.table(["", "best to worst", "last to first"], map(self._steadiness, self.sides))

    def _rows(self) -> Iterator[tuple[str, Row]]:
        for title, seatings in self.rates.items():
            yield from ((f"{title} {seating}".strip(), row) for seating, row in seatings.items())

    def _table(self, sides: Sequence[Side[Any]], cell: Callable[[Row, Side[Any]], str]) -> str:
        rows = ([title, *(cell(row, side) for side in sides)] for title, row in self._rows())
        return report.table(["work", *(side.name for side in sides)], rows)

    def _rate(self, row: Row, side: Side[Any]) -> str:
        multiple = f" ({_ratio(row, side, self.peer):.1f}×)" if self.peer and side is not self.peer else ""
        return f"{row[side].best.per_second:,.0f}{multiple}"

    def _steadiness(self, side: Side[Any]) -> list[str]:
        series = [[rate.per_second for rate in each] for _, row in self._rows() for each in row[side].rounds.values()]
        spread, rise = median(max(each) / min(each) for each in series), median(each[-1] / each[0] for each in series)
        return [side.name, f"{spread:.2f}", f"{rise:.2f}"]

    def _wake_rows(self) -> Iterator[list[str]]:
        for title, summary in (("median", median), ("99th percentile", report.percentile_99)):
            yield [title, *(f"{summary(seconds) * 1000:.1f}" for seconds in self.wakes.values())]


def _ratio(row: Row, side: Side[Any], other: Side[Any]) -> float:
    return row[side].best.per_second / row[other].best.per_second


def _range(multiples: Iterable[float]) -> str:
    return " to ".join(dict.fromkeys(f"{multiple:.1f}×" for multiple in sorted(multiples)))


def _cost(rate: Rate) -> str:
    return f"{rate.server_cost * 1e6:,.0f} / {rate.own_cost * 1e6:,.0f}"


def _warm_up(seconds: float) -> str:
    return f"{seconds:.0f}" if math.isfinite(seconds) else "not level"
