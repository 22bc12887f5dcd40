"""Statements that SQLAlchemy builds and compiles once, and that the driver then runs directly."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial, wraps
from typing import Any, Generic, ParamSpec, overload

from pydantic_core import from_json, to_json
from sqlalchemy import BindParameter, Boolean, ClauseElement, Dialect, Insert, Update
from typing_extensions import TypeVar

from kollege.db.rows import Row, tuple_class
from kollege.db.writes import Writing

P = ParamSpec("P")
R = TypeVar("R", default=Any, covariant=True)
Typed = TypeVar("Typed", bound=Row)

# A row whose query names no class. It is for unpacking, and has no columns by name.
Values = tuple[Any, ...]

_new_row = tuple.__new__


class Query(Generic[R]):
    def __init__(
        self,
        statement: ClauseElement,
        row_class: type[R] | None = None,
        build_again: Callable[[], ClauseElement] | None = None,
    ) -> None:
        self._statement: Callable[[], ClauseElement] = lambda: statement
        self._build_again = build_again
        self._row_class: Any = row_class or Row
        self.writing = Writing(statement) if isinstance(statement, Insert | Update) else None
        self._compiled: dict[Dialect, CompiledQuery] = {}
        self._variants: dict[tuple[Dialect, frozenset[str], frozenset[str]], CompiledQuery] = {}

    def compiled_for(self, dialect: Dialect, parameters: Collection[str] = ()) -> "CompiledQuery":
        if (compiled := self._compiled.get(dialect)) is None:
            compiled = self._compiled[dialect] = self._compile(dialect, frozenset(), frozenset())
        for name in compiled.optional_parameters:
            if name in parameters:
                return self._variant(dialect, compiled.optional_parameters.intersection(parameters))
        return compiled

    def compiled_for_each(self, dialect: Dialect, parameters: Collection[str], each: frozenset[str]) -> "CompiledQuery":
        """To run for many whole numbers at once, each of which is in turn the value of the parameters `each`."""
        plain = self.compiled_for(dialect, parameters)
        return plain if each.isdisjoint(plain.parameters) else self._variant(dialect, plain.given, each)

    def _variant(self, dialect: Dialect, given: frozenset[str], each: frozenset[str] = frozenset()) -> "CompiledQuery":
        if (key := (dialect, given, each)) not in self._variants:
            self._variants[key] = self._compile(dialect, given, each)
        return self._variants[key]

    def _compile(self, dialect: Dialect, given: frozenset[str], each: frozenset[str]) -> "CompiledQuery":
        """Only the SQL is kept. With its permission checks, a statement's tree can take megabytes."""
        statement, self._statement = self._statement(), self._build_again or self._statement
        return CompiledQuery(statement, dialect, self._row_class, given, each)


@overload
def query(build: Callable[P, ClauseElement], /) -> Callable[P, Query[Values]]: ...
@overload
def query(*, rows: type[Typed]) -> Callable[[Callable[P, ClauseElement]], Callable[P, Query[Typed]]]: ...
def query(build: Callable[..., ClauseElement] | None = None, /, *, rows: type[Row] = Row) -> Any:
    """Build a statement on first use and keep its SQL. With `rows`, its rows are of that class.

    The function's arguments choose the statement's shape (flags, tables) and are never a user's values.
    Those are named parameters, given when the query runs.
    """

    def declare(build: Callable[..., ClauseElement]) -> Callable[..., Query[Any]]:
        @wraps(build)
        def shaped(*args: Any, **kwargs: Any) -> Query[Any]:
            return Query(build(*args, **kwargs), rows, partial(build, *args, **kwargs))

        return cache(shaped)

    return declare(build) if build else declare


class CompiledQuery:
    def __init__(
        self,
        statement: ClauseElement,
        dialect: Dialect,
        row_class: type[Row],
        given: frozenset[str],
        each: frozenset[str],
    ) -> None:
        compiler = _compiler_for(dialect)(dialect, statement, given, each)
        self.given, self.is_for_each = given, bool(each)
        self.parameters = tuple(name for name, bind in compiler.binds.items() if bind.required)
        self.optional_parameters = frozenset(compiler.optional_parameters)
        columns = list(getattr(statement, "exported_columns", ()))
        self.sql = _for_each(compiler.string, len(columns), dialect) if each else compiler.string
        self._encoders = [
            (name, _tabulated(encode) if isinstance(bind.type, Boolean) else encode)
            for name, bind in compiler.binds.items()
            if bind.required and (encode := bind.type.dialect_impl(dialect).bind_processor(dialect))
        ]
        self._decoders = [
            (position, decode)
            for position, column in enumerate(columns)
            # All other columns are text or numbers, which both drivers give as they are.
            if isinstance(column.type, Boolean)
            and (decode := column.type.dialect_impl(dialect).result_processor(dialect, None))
        ]
        self._row: Any = tuple_class(row_class, tuple(str(column.key) for column in columns))

    def encode(self, parameters: Mapping[str, Any]) -> Mapping[str, Any]:
        if not self._encoders:
            return parameters
        encoded = {**parameters}
        for name, encode in self._encoders:
            encoded[name] = encode(encoded[name])
        return encoded

    def decode(self, records: Sequence[Any]) -> list[Any]:
        rows = []
        for values in map(list, records) if self._decoders else records:
            for position, decode in self._decoders:
                values[position] = decode(values[position])
            rows.append(_new_row(self._row, values))
        return rows

    def with_each(self, encoded: Mapping[str, Any], numbers: Collection[int]) -> Mapping[str, Any]:
        return {**encoded, "each_of": to_json(numbers).decode()}

    def decode_one_of_each(self, found: str) -> list[Any]:
        return self.decode(from_json(found))


def _for_each(sql: str, width: int, dialect: Dialect) -> str:
    """Gives each number, with the rows that `sql` finds for it as JSON. The same rows make the same text."""
    columns = ", ".join(f"c{position}" for position in range(width))
    if dialect.name == "sqlite":
        numbers, rows = "json_each(:each_of) AS each_one", f"json_group_array(json_array({columns}))"
    else:
        numbers = "unnest(translate(%(each_of)s, '[]', '{}')::bigint[]) AS each_one(value)"
        rows = f"coalesce(json_agg(json_build_array({columns}))::text, '[]')"
    return f"SELECT each_one.value, (WITH its({columns}) AS ({sql}) SELECT {rows} FROM its) FROM {numbers}"


def _tabulated(encode: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Nearly every query takes flags. Looking one up is much faster, and refuses other values just the same."""
    return {flag: encode(flag) for flag in (None, False, True)}.__getitem__


@cache
def _compiler_for(dialect: Dialect) -> Any:
    class Compiler(dialect.statement_compiler):  # type: ignore[name-defined,misc]
        def __init__(
            self, dialect: Dialect, statement: ClauseElement, given: Collection[str], each: Collection[str]
        ) -> None:
            self._each = each
            # Both are for `sql.when_given`.
            self.given = given
            self.optional_parameters: set[str] = set()
            super().__init__(dialect, statement)

        def visit_bindparam(self, bindparam: BindParameter[Any], **options: Any) -> Any:
            """Constants go into the SQL text, where the planner can match them against partial indexes."""
            if bindparam.key in self._each:
                return "each_one.value"
            return super().visit_bindparam(bindparam, **{**options, "literal_binds": not bindparam.required})

    return Compiler
