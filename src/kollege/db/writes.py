"""What a statement has written, for whoever must judge a change without being told of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Insert, Table, TableClause, UniqueConstraint, Update

# Marks a statement whose parameters are one row's values by column, and `where_…` for the columns that find it.
PLAIN = {"plain": True}


@dataclass(frozen=True)
class Write:
    table: TableClause
    is_new: bool
    # Those that got a value. Emptying one does not count.
    columns: frozenset[str]
    # Values by which the row is found again. Empty if the statement does not tell.
    key: Mapping[str, Any]

    @classmethod
    def of(cls, statement: Insert | Update, parameters: Mapping[str, Any]) -> Self:
        table, is_new = statement.table, isinstance(statement, Insert)
        assert isinstance(table, TableClause)
        if not statement.get_execution_options().get("plain"):
            named = statement._values or table.c  # SQLAlchemy has no public way to ask.
            return cls(table, is_new, frozenset(str(getattr(column, "key", column)) for column in named), {})
        assert isinstance(table, Table)
        where = {name.removeprefix("where_"): value for name, value in parameters.items() if name not in table.c}
        values = {name: value for name, value in parameters.items() if name in table.c}
        empty = (None, "", False) if is_new else (None, "")
        columns = frozenset(name for name, value in values.items() if value not in empty)
        return cls(table, is_new, columns, _key_among(table, where | values))


def _key_among(table: Table, known: Mapping[str, Any]) -> Mapping[str, Any]:
    known = {name: value for name, value in known.items() if value is not None}
    for unique in (table.primary_key, *(each for each in table.constraints if isinstance(each, UniqueConstraint))):
        if known.keys() >= set(names := unique.columns.keys()):
            return {name: known[name] for name in names}
    return known
