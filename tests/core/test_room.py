from random import Random

from kollege.core.calls.room import Room
from kollege.core.site import Origin


def test_a_room_takes_the_first_rows_as_far_as_they_fit_and_always_one():
    random = Random(0)
    for _ in range(500):
        room = Room(Origin("test", over_mcp=random.random() < 0.5), 1_000)
        has_row = random.random() < 0.5 and room.add({})
        space = room.left
        lengths = random.choices((0, 9, 40, 900), (5, 5, 5, 1), k=random.randrange(30))
        rows = [{"text": "".join(random.choices('a"ü\\', k=length))} for length in lengths]
        taken = room.take(rows)
        assert taken == rows[: len(taken)]
        assert taken or has_row or not rows
        assert not taken or room.size(taken) <= space or (len(taken) == 1 and not has_row)
        # Each row's size is rounded by itself.
        assert taken == rows or room.size(rows[: len(taken) + 1]) > space - len(rows)
        assert not taken or 0 <= space - room.size(taken) - room.left <= len(rows)
