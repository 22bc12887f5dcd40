"""What goes into one write. Most conversations are short, and a commit for each would cost more than its messages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kollege.administration.imports.slack.drafts import MessageDraft
from kollege.administration.imports.slack.places import Place

# Each of these takes about as long to write. Long texts count, since every word is indexed.
MESSAGES_A_BATCH = 1_000
CHARACTERS_A_BATCH = 500_000
MEMBERS_A_BATCH = 1_000
PLACES_A_BATCH = 50


@dataclass
class Part:
    """A stretch of one place's history."""

    place: Place
    is_first: bool = False
    is_last: bool = False
    drafts: list[MessageDraft] = field(default_factory=list)


class Batch:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.drafts: list[MessageDraft] = []
        self._characters = self._members = 0

    def begin(self, part: Part) -> None:
        self.parts.append(part)
        self._members += len(part.place.people) if part.is_first else 0

    def add(self, draft: MessageDraft) -> None:
        self.parts[-1].drafts.append(draft)
        self.drafts.append(draft)
        self._characters += len(draft.body)

    @property
    def has_room_for_messages(self) -> bool:
        return len(self.drafts) < MESSAGES_A_BATCH and self._characters <= CHARACTERS_A_BATCH

    @property
    def has_room_for_places(self) -> bool:
        return len(self.parts) < PLACES_A_BATCH and self._members < MEMBERS_A_BATCH


def in_batches(histories: Iterable[tuple[Place, Iterable[MessageDraft]]]) -> Iterator[Batch]:
    batch = Batch()
    for place, drafts in histories:
        if not batch.has_room_for_places:
            yield batch
            batch = Batch()
        batch.begin(Part(place, is_first=True))
        for draft in drafts:
            batch.add(draft)
            if not batch.has_room_for_messages:
                yield batch
                batch = Batch()
                batch.begin(Part(place))
        batch.parts[-1].is_last = True
    if batch.parts:
        yield batch
