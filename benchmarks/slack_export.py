"""A seeded Slack export of any size, with as much JSON around each message as Slack writes."""

import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import combinations, groupby
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.data.prose import Prose, zipf_weights

START = 1_600_000_000
SECONDS = 365 * 86_400


def write_export(path: Path, messages: int) -> dict[str, int]:
    """Gives the counts that an import must report. The busiest channel has about a sixth of the messages."""
    random = Random(1)
    users = [f"U{number:08}" for number in range(min(2_000, 10 + messages // 500))]
    sizes = {"channels": 4 + len(users) // 6, "groups": 1 + len(users) // 20}
    lists = {
        kind: [
            {"id": f"C{kind}{n}", "name": f"{kind}-{n}", "members": random.sample(users, 5 + len(users) // (2 + n))}
            for n in range(size)
        ]
        for kind, size in sizes.items()
    }
    lists["dms"] = [{"id": f"D{a}{b}", "members": [a, b]} for a, b in combinations(users[: int(len(users) ** 0.5)], 2)]
    listings = [listing for kind in lists.values() for listing in kind]
    busy = Counter(random.choices(range(len(listings)), cum_weights=zipf_weights(len(listings)), k=messages))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("users.json", json.dumps([_user(number, user) for number, user in enumerate(users)]))
        for kind, listed in lists.items():
            archive.writestr(f"{kind}.json", json.dumps(listed))
        for number, listing in enumerate(listings):
            for day, said in groupby(_messages(random, list(listing["members"]), busy[number]), _day):
                archive.writestr(f"{listing.get('name', listing['id'])}/{day}.json", json.dumps(list(said), indent=4))
    silent_dms = sum(not busy[number] for number in range(sum(sizes.values()), len(listings)))
    return {"users": len(users), "channels": len(listings) - silent_dms, "messages": messages}


def _user(number: int, slack_id: str) -> dict[str, Any]:
    profile = {"real_name": f"Person {number}", "email": f"person{number}@example.com"}
    return {"id": slack_id, "name": f"person{number}", "profile": profile, "is_restricted": number % 10 == 9}


def _messages(random: Random, members: list[str], count: int) -> Iterator[dict[str, Any]]:
    """A quarter are replies, and a tenth each have a mention or a reaction."""
    prose = Prose(random)
    roots: list[str] = []
    for instant in sorted(random.sample(range(SECONDS * 1_000_000), count)):
        ts, text = f"{START + instant // 1_000_000}.{instant % 1_000_000:06}", prose.message().replace("**", "*")
        section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
        message: dict[str, Any] = {
            "type": "message",
            "ts": ts,
            "user": random.choice(members),
            "text": f"<@{random.choice(members)}> {text}" if random.random() < 0.1 else text,
            "client_msg_id": f"{random.getrandbits(128):032x}",
            "user_profile": {"avatar_hash": "0" * 12, "real_name": "Person", "name": "person", "is_restricted": False},
            "blocks": [{"type": "rich_text", "block_id": "block", "elements": [section]}],
        }
        if roots and random.random() < 0.25:
            message["thread_ts"] = random.choice(roots)
        else:
            roots = [*roots[-4:], ts]
        if random.random() < 0.1:
            message["reactions"] = [{"name": "+1", "users": random.sample(members, 2), "count": 2}]
        yield message


def _day(message: dict[str, Any]) -> str:
    return f"{datetime.fromtimestamp(float(message['ts']), UTC):%Y-%m-%d}"
