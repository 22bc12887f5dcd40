"""Counting the statements that one call sends to the database."""

from contextlib import closing, contextmanager
from re import findall
from unittest.mock import patch

from kollege.db.session import Session


def count_queries(client, tool, /, **arguments):
    """The result and the count."""
    with statements_of(tool) as statements:
        return client.call(tool, **arguments), len(statements)


@contextmanager
def statements_of(tool):
    """For the in-process application; background work is left out."""
    statements = []

    def counting(method):
        def counted(tx, statement, /, *further, **parameters):
            if hasattr(tx, "origin") and tx.origin.tool == tool:
                statements.append(statement)
            return method(tx, statement, *further, **parameters)

        return counted

    names = ("rows", "run", "send", "row_of_each", "when_answered")
    counted = patch.multiple(Session, **{name: counting(getattr(Session, name)) for name in names})
    with counted, patch("kollege.db.sqlite.BRIEF_SECONDS", 60):  # Or a busy machine would start a read twice.
        yield statements


def plan_of(world, statement):
    """SQLite's steps."""
    with closing(world.site.database.connect()) as connection:
        sql = statement.compiled_for(connection.dialect).sql
        steps, _ = connection.execute(f"EXPLAIN QUERY PLAN {sql}", dict.fromkeys(findall(r":(\w+)", sql), 1))
    return [step[-1] for step in steps]
