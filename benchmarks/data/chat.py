"""A year of talk: who writes where, replies, reacts and reads."""

from collections import defaultdict, deque

from benchmarks.data.channels import Place, create_channels, create_dms
from benchmarks.data.chat_rows import ChatRows
from benchmarks.data.draft import HISTORY, Draft
from benchmarks.data.prose import zipf_weights

BATCH = 20_000
IN_DMS = 0.2
REPLIES = 0.25
MENTIONS = 0.04
REACTED_TO = 0.08
# How many have read a channel or thread to its end.
CAUGHT_UP = 0.8
# Inbox items are acknowledged, except for half of those in this last part of the history.
RECENT = 0.02

_EMOJI = ("👍", "🎉", "👀", "✅", "🙏")


def fill(draft: Draft) -> None:
    channels, dms = create_channels(draft), create_dms(draft)
    Talk(draft, ChatRows(draft), channels, dms).play()


class Talk:
    def __init__(self, draft: Draft, rows: ChatRows, channels: list[Place], dms: list[Place]) -> None:
        self._draft, self._random, self._rows = draft, draft.random, rows
        self._channels, self._channel_weights = channels, zipf_weights(len(channels))
        self._dms, self._dm_weights = dms, zipf_weights(len(dms), 0.7)
        self._posts: dict[Place, deque[int]] = defaultdict(lambda: deque(maxlen=300))
        # Both only within one batch, so that a row is final once it is written.
        self._roots: dict[Place, deque[int]] = defaultdict(lambda: deque(maxlen=3))
        self._threads: dict[int, Place] = {}

    def play(self) -> None:
        total = self._draft.size.messages
        for number in range(1, total + 1):
            self._draft.tx.now = self._draft.starts_at + HISTORY * number // total
            self._write(is_recent=number > total * (1 - RECENT))
            if number % BATCH == 0 or number == total:
                self._end_batch()
        for place, posts in self._posts.items():
            for user_id in place.members:
                is_caught_up = not place.is_channel or self._random.random() < CAUGHT_UP
                self._rows.read_channel(user_id, place, posts[-1] if is_caught_up else self._random.choice(posts))
        self._rows.finish()

    def _write(self, *, is_recent: bool) -> None:
        random = self._random
        if random.random() < IN_DMS:
            (place,) = random.choices(self._dms, cum_weights=self._dm_weights)
        else:
            (place,) = random.choices(self._channels, cum_weights=self._channel_weights)
        may_address = place.is_channel and bool(place.people)
        root_id = mentioned = None
        if may_address and self._roots[place] and random.random() < REPLIES:
            root_id = random.choice(self._roots[place])
        if may_address and random.random() < MENTIONS:
            mentioned = random.choice(place.members)
        # Only people address anyone, so the rules on guests and agents waking agents never come into it.
        authors = place.members if place.is_channel and not root_id and not mentioned else place.people
        author = authors[int(len(authors) * random.random() ** 2)]
        body = self._draft.prose.message()
        if mentioned:
            body = f"@{self._draft.team.by_id[mentioned].handle} {body}"
        message_id = self._rows.send(author, place, body, root_id, mentioned)
        if root_id:
            self._threads[root_id] = place
        else:
            self._posts[place].append(message_id)
            if not self._roots[place] or random.random() < 0.1:
                self._roots[place].append(message_id)
        if random.random() < REACTED_TO:
            for user_id in random.sample(place.members, min(len(place.members), random.randint(1, 3))):
                self._rows.react(user_id, message_id, random.choice(_EMOJI))
        if not is_recent or random.random() < 0.5:
            self._rows.acknowledge(message_id)

    def _end_batch(self) -> None:
        for root_id, place in self._threads.items():
            if self._random.random() < CAUGHT_UP:
                self._rows.read_thread(place, root_id)
        self._rows.flush()
        self._roots.clear()
        self._threads.clear()
