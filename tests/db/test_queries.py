import gc
import weakref

from sqlalchemy import select

from kollege.db.query import query
from kollege.db.sql import integer, when_given
from kollege.identity.accounts.tables import users


def test_a_query_keeps_no_tree_and_still_gives_its_variants(world):
    trees = []

    @query
    def handles():
        statement = select(users.c.handle).where(when_given("user", lambda: users.c.id == integer("user")))
        trees.append(weakref.ref(statement))
        return statement

    ben = world.ben.whoami()["current_user"]["db_id"]
    with world.site.operate("test", write=False) as tx:
        for _ in range(2):
            assert {"anna", "ben"} <= set(tx.values(handles()))
            assert tx.values(handles(), user=ben) == ["ben"]
    gc.collect()
    assert [tree() for tree in trees] == [None, None]
