"""What a side-by-side run has measured, and its tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

from benchmarks import report
from benchmarks.peer.api import Side
from benchmarks.peer.load import CONNECTIONS, Rate
from benchmarks.process import Server

PEER = "Synapse"


@dataclass
class Figures:
    sides: Sequence[Side]
    # By the work's title, then by the side's name.
    rounds: dict[str, dict[str, list[Rate]]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))
    # By the side's name.
    bare: dict[str, list[Rate]] = field(default_factory=lambda: defaultdict(list))
    wakes: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    commands: list[float] = field(default_factory=list)
    # By the side's name: seconds until it answered, and megabytes once it was idle.
    starts: dict[str, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))

    @property
    def rates(self) -> dict[str, dict[str, Rate]]:
        return {title: {name: _middle(each) for name, each in sides.items()} for title, sides in self.rounds.items()}

    def note_start(self, side: Side, server: Server) -> None:
        self.starts[side.name].append((server.startup_seconds, server.memory_megabytes()))

    def paragraphs(self) -> Iterator[str]:
        yield f"{report.machine()}\n"
        yield "".join(dict.fromkeys(f"- {side.product}: {side.durability}\n" for side in self.sides))
        if self.rates:
            yield from self._rate_tables()
        if self.wakes:
            yield f"Send to wake in ms, over {len(self.wakes[self.sides[0].name])} sends.\n"
            yield report.table(["", *self.wakes], self._wake_rows())
        rows = [
            [name, f"{median(s for s, _ in starts):.2f}", f"{median(m for _, m in starts):.0f}"]
            for name, starts in self.starts.items()
        ]
        yield report.table(["", "start-up in s", "idle memory in MB"], rows)
        if self.commands:
            yield f"`kollege call whoami` takes {median(self.commands) * 1000:.0f} ms.\n"

    def _rate_tables(self) -> Iterator[str]:
        head = ["work", *(side.name for side in self.sides)]
        rows = [[title, *(_rate(rates, name) for name in rates)] for title, rates in self.rates.items()]
        if self.bare:
            rows.append(["a do-nothing SDK tool", *(self._bare(side.name) for side in self.sides)])
        yield f"Calls a second over {CONNECTIONS} connections.\n"
        yield report.table(head, rows)
        spreads = [[rate.per_second for rate in each] for sides in self.rounds.values() for each in sides.values()]
        spread = median(max(each) / min(each) for each in spreads)
        yield f"The best round is {spread:.2f} times the worst, at the median.\n"
        yield "CPU time of a call in µs: the server's / the load generator's.\n"
        yield report.table(head, ([title, *map(_cost, rates.values())] for title, rates in self.rates.items()))

    def _bare(self, name: str) -> str:
        if name not in self.bare:
            return ""
        bare, whoami = _middle(self.bare[name]).per_second, self.rates["whoami"][name].per_second
        return f"{bare:,.0f} (whoami: {whoami / bare:.0%})"

    def _wake_rows(self) -> Iterator[list[str]]:
        for title, summary in (("median", median), ("99th percentile", report.percentile_99)):
            times = {name: summary(seconds) * 1000 for name, seconds in self.wakes.items()}
            yield [title, *(f"{times[name]:.1f}{_multiple(times, name, 2)}" for name in times)]


def _middle(rounds: list[Rate]) -> Rate:
    return sorted(rounds, key=lambda rate: rate.per_second)[len(rounds) // 2]


def _rate(rates: dict[str, Rate], name: str) -> str:
    per_second = {each: rate.per_second for each, rate in rates.items()}
    return f"{per_second[name]:,.0f}{_multiple(per_second, name, 1)}"


def _multiple(values: dict[str, float], name: str, digits: int) -> str:
    return f" ({values[name] / values[PEER]:.{digits}f}×)" if name != PEER and PEER in values else ""


def _cost(rate: Rate) -> str:
    return f"{rate.server_cost * 1e6:,.0f} / {rate.own_cost * 1e6:,.0f}"
