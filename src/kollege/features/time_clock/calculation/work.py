"""Worked time. Instants are cut to whole minutes before they are subtracted, so parts always add up to the whole."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kollege.core.clock import HOUR, MINUTE
from kollege.features.time_clock.calculation.days import Day, Minute, day_at

# The start is inside, and the end is not.
Span = tuple[Minute, Minute]
# Instants. Only the break of an open entry can lack its end.
Break = tuple[int, int | None]

STALE_AFTER = 16 * HOUR


class Times(NamedTuple):
    """An entry's instants."""

    clock_in: int
    clock_out: int | None
    breaks: Sequence[Break] = ()

    @property
    def on_break(self) -> bool:
        return bool(self.breaks) and self.breaks[-1][1] is None

    @property
    def minutes(self) -> int:
        return length(self.pieces())

    def pieces(self) -> list[Span]:
        """The spans of work between the breaks. An open entry has none yet."""
        if self.clock_out is None:
            return []
        pieces, start = [], self.clock_in // MINUTE
        for pause, resume in self.breaks:
            pieces.append((start, pause // MINUTE))
            start = (resume or self.clock_out) // MINUTE
        pieces.append((start, self.clock_out // MINUTE))
        return [piece for piece in pieces if piece[0] < piece[1]]

    def is_stale(self, now: int) -> bool:
        return self.clock_out is None and now - self.clock_in > STALE_AFTER

    def closed(self, at: int) -> "Times":
        return Times(self.clock_in, at, [(start, end or at) for start, end in self.breaks])

    def split(self, at: int) -> tuple["Times", "Times"]:
        """Of a closed entry. A break that holds `at` is shared out."""
        breaks = [(start, end or at) for start, end in self.breaks]
        return (
            Times(self.clock_in, at, [(start, min(end, at)) for start, end in breaks if start < at]),
            Times(at, self.clock_out, [(max(start, at), end) for start, end in breaks if end > at]),
        )

    def overlaps(self, other: "Times", now: int) -> bool:
        (start, end), (other_start, other_end) = self._occupied(now), other._occupied(now)
        return max(start, other_start) < min(end, other_end)

    def _occupied(self, now: int) -> Span:
        """Nobody knows when a stale entry ended, so it holds only its first minute."""
        assumed_end = self.clock_in + MINUTE if self.is_stale(now) else now + MINUTE
        return self.clock_in // MINUTE, (self.clock_out or assumed_end) // MINUTE


def length(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


def minutes_inside(spans: Iterable[Span], first: Minute, last: Minute) -> int:
    return sum(min(end, last) - max(start, first) for start, end in spans if start < last and first < end)


def booking_day(start: Minute, zone: str, continued: Day | None = None) -> Day:
    """The day on which work starts. A switch does not start it anew, unless it comes after the next day's noon."""
    if continued is not None and day_at(start - 12 * 60, zone) <= continued <= day_at(start, zone):
        return continued
    return day_at(start, zone)
