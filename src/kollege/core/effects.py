"""What a handler reports of an agent's write, so that a person can be asked before it counts.

A report is dropped unless the write is an agent's, so a handler never asks who is calling.
"""

from collections.abc import Callable, Iterable

# For `shown_to`, in place of a guest who is not a user yet.
INVITED_GUEST = 0


class Effects:
    def __init__(self, *, watched: bool) -> None:
        self._watched = watched
        # (a reference as the caller gave it, the public id of what it meant) -> its label
        self.names: dict[tuple[str, str], str] = {}
        self.channels: list[int] = []
        # (guest, the channel in which they see it or None)
        self.shown: set[tuple[int, int | None]] = set()
        self.kept_if_held: list[Callable[[], None]] = []

    def named(self, reference: str, public_id: str, label: str = "", *, channel_id: int | None = None) -> None:
        """A lookup has resolved an argument. The approver reads the label, and the approval holds for this id only."""
        if self._watched:
            self.names[reference, public_id] = label
            if channel_id is not None:
                self.channels.append(channel_id)

    def chose(self, public_id: str, label: str) -> None:
        """As `named`, for a row that the handler has picked although no argument names it."""
        self.named("", public_id, label)

    def shown_to(self, guests: Callable[[], Iterable[int]], *, channel_id: int | None = None) -> None:
        """These guests, if there are any, get to see something. Give `channel_id` if exempting it should cover that."""
        if self._watched:
            self.shown.update((guest, channel_id) for guest in guests())

    def even_if_held(self, change: Callable[[], None]) -> None:
        """Make a change now, and again if the call is rolled back to be held."""
        change()
        if self._watched:
            self.kept_if_held.append(change)


UNWATCHED = Effects(watched=False)
