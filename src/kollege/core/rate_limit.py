"""Counts calls per key in windows of one minute, within this process."""

import math
from collections.abc import Hashable

from kollege.core.clock import MINUTE, SECOND, Clock
from kollege.core.errors import RateLimited


class RateLimit:
    def __init__(self, per_minute: int, clock: Clock) -> None:
        self._per_minute = per_minute
        self._clock = clock
        # Key -> [end of its window, calls in it]. A key's window opens with its first call.
        self._windows: dict[Hashable, list[int]] = {}
        self._next_sweep = 0

    def count(self, key: Hashable) -> None:
        if not self._per_minute:
            return
        now = self._clock()
        if now >= self._next_sweep:
            self._windows = {key: window for key, window in self._windows.items() if window[0] > now}
            self._next_sweep = now + MINUTE
        window = self._windows.get(key)
        if window is None or window[0] <= now:
            window = self._windows[key] = [now + MINUTE, 0]
        window[1] += 1
        if window[1] > self._per_minute:
            seconds = math.ceil((window[0] - now) / SECOND)
            raise RateLimited(
                f"More than {self._per_minute} calls in a minute. Retry in {seconds} seconds.",
                de=f"Mehr als {self._per_minute} Aufrufe in einer Minute. Versuche es in {seconds} Sekunden wieder.",
                retry_after_seconds=seconds,
            )
