from contextlib import closing

import pytest

pytestmark = pytest.mark.one_database


def test_members_are_found_by_handle_and_not_by_walking_their_account(world):
    with closing(world.site.database.connect()) as connection:
        steps, _ = connection.execute(
            """EXPLAIN QUERY PLAN SELECT users.name FROM memberships JOIN users ON users.id = memberships.user_id
            WHERE memberships.account_id = 1 AND users.handle IN (SELECT value FROM json_each('["anna"]'))""",
            {},
        )

    details = [step[-1] for step in steps]
    assert any("(handle=?)" in detail for detail in details)
    assert not any("(account_id=?)" in detail for detail in details)
