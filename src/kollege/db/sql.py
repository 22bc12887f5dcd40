"""Typed parameters, and the expressions that the two databases spell differently."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    BigInteger,
    BindParameter,
    Boolean,
    BooleanClauseList,
    ColumnElement,
    CompoundSelect,
    Dialect,
    Exists,
    Select,
    TableValuedAlias,
    Text,
    TypeDecorator,
    bindparam,
    func,
    literal_column,
    type_coerce,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql import operators
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType

Condition = ColumnElement[bool]
Integer = ColumnElement[int]


def integer(name: str) -> BindParameter[int]:
    return bindparam(name, type_=BigInteger)


def string(name: str) -> BindParameter[str]:
    return bindparam(name, type_=Text)


def boolean(name: str) -> BindParameter[bool]:
    return bindparam(name, type_=Boolean)


def among(column: ColumnElement[Any], name: str) -> Condition:
    """`column IN` the list given as parameter `name`. The SQL is the same for any length."""
    return _Among(column, bindparam(name, type_=_List())).as_comparison(1, 2)


def among_rows(column: ColumnElement[Any], rows: Select[Any] | CompoundSelect[Any]) -> Condition:
    """`column IN` a subquery that comes first. With a plain IN, PostgreSQL may try it on every row of the table."""
    return _AmongRows(column, rows.scalar_subquery()).as_comparison(1, 2)


def unindexed(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """Keep SQLite from reaching rows by this column. PostgreSQL has statistics, which a hint would only blur."""
    return type_coerce(_Unindexed(column), column.type)


def contains(text: ColumnElement[str], part: ColumnElement[str] | str) -> Condition:
    """A plain substring test: unlike LIKE, no character in `part` is special."""
    return _Position(text, part) > 0


def part_before(text: ColumnElement[str], separator: str) -> ColumnElement[str]:
    """Of a text that holds the separator."""
    return func.substr(text, 1, _Position(text, separator) - 1, type_=Text)


def contains_all(text: ColumnElement[str], name: str) -> Condition:
    """Whether `text` contains each of the strings in the list given as parameter `name`."""
    return _ContainsAll(text, bindparam(name, type_=_List())).as_comparison(1, 2)


def matches_all(text: ColumnElement[str], name: str) -> Condition:
    """Whether each of the regular expressions in the list given as parameter `name` is found in `text`.

    They must mean the same to Python and to PostgreSQL, and hold nothing that a user wrote but letters and digits.
    """
    return _MatchesAll(text, bindparam(name, type_=_List())).as_comparison(1, 2)


def integer_rows(name: str, *columns: str) -> TableValuedAlias:
    """A table of the tuples of whole numbers that are given as parameter `name`, as a list or as its JSON."""
    rows = _IntegerRows(bindparam(name, type_=_Json()), *map(literal_column, columns))
    return rows.table_valued(*columns)


def when_given(name: str, build: Callable[[], Condition]) -> Condition:
    """A condition that is in the statement only if the parameter `name` is given. Other callers pay nothing."""
    return _WhenGiven(name, build, literal_column("1 = 1", Boolean))


def integer_when_given(name: str, build: Callable[[], Integer], otherwise: Integer) -> Integer:
    """Like `when_given`, for a value."""
    return _WhenGiven(name, build, otherwise)


@compiles(BooleanClauseList, "postgresql")
def _compile_and_or(element: BooleanClauseList, compiler: Any, **options: Any) -> Any:
    if element.operator is operators.or_:
        options["within_or"] = True
    return compiler.visit_expression_clauselist(element, **options)


@compiles(Exists, "postgresql")
def _compile_exists(element: Any, compiler: Any, **options: Any) -> Any:
    """Within an OR it is asked row by row, as on SQLite.

    Without the offset, PostgreSQL plans it twice, the second time to hash all rows for which it could hold. That
    doubles the planning at each level of a permission check, and may read every message to check fifty.
    """
    rows = element.element.element
    if options.get("within_or") and rows._offset_clause is None:
        element = rows.offset(0).exists()
    return compiler.visit_unary(element, **options)


class _WhenGiven(ColumnElement[Any]):
    inherit_cache = False

    def __init__(self, parameter: str, build: Callable[[], ColumnElement[Any]], otherwise: ColumnElement[Any]) -> None:
        self.parameter, self.build, self.otherwise = parameter, build, otherwise
        self.type = otherwise.type
        self._is_implicitly_boolean = isinstance(otherwise.type, Boolean)


@compiles(_WhenGiven)
def _compile_when_given(element: _WhenGiven, compiler: Any, **options: Any) -> str:
    compiler.optional_parameters.add(element.parameter)
    chosen = element.build() if element.parameter in compiler.given else element.otherwise
    return f"({compiler.process(chosen, **options)})"


class _Json(TypeDecorator[Any]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return value if isinstance(value, str) else to_json(value).decode()


class _IntegerRows(FunctionElement[Any]):
    inherit_cache = True


@compiles(_IntegerRows)
def _compile_integer_rows(element: _IntegerRows, compiler: SQLCompiler, **options: Any) -> str:
    rows, *names = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        source, cell = f"json_each({rows})", "json_extract(value, '$[{}]')"
    else:
        source, cell = f"jsonb_array_elements({rows}::jsonb)", "(value ->> {})::bigint"
    return f"(SELECT {', '.join(f'{cell.format(n)} AS {name}' for n, name in enumerate(names))} FROM {source})"


class _List(TypeDecorator[Iterable[Any]]):
    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: Iterable[Any] | None, dialect: Dialect) -> Any:
        values = list(value or ())
        return to_json(values).decode() if dialect.name == "sqlite" else values


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _compile_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({column} IN (SELECT value FROM json_each({values})))"
    return f"({column} = ANY({values}))"


class _ContainsAll(FunctionElement[bool]):
    inherit_cache = True


@compiles(_ContainsAll)
def _compile_contains_all(element: _ContainsAll, compiler: SQLCompiler, **options: Any) -> str:
    text, parts = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({parts} = '[]' OR NOT EXISTS (SELECT 1 FROM json_each({parts}) WHERE instr({text}, value) = 0))"
    return f"(0 < ALL (SELECT strpos({text}, part) FROM unnest({parts}::text[]) AS part) IS TRUE)"


class _MatchesAll(FunctionElement[bool]):
    inherit_cache = True


@compiles(_MatchesAll)
def _compile_matches_all(element: _MatchesAll, compiler: SQLCompiler, **options: Any) -> str:
    text, patterns = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({patterns} = '[]' OR matches_all({text}, {patterns}))"
    return f"({text} ~ ALL ({patterns}::text[]))"


class _AmongRows(FunctionElement[bool]):
    inherit_cache = True


@compiles(_AmongRows)
def _compile_among_rows(element: _AmongRows, compiler: SQLCompiler, **options: Any) -> str:
    column, rows = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({column} IN {rows})" if compiler.dialect.name == "sqlite" else f"({column} = ANY(ARRAY{rows}))"


class _Unindexed(FunctionElement[Any]):
    inherit_cache = True


@compiles(_Unindexed)
def _compile_unindexed(element: _Unindexed, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    return f"(+{column})" if compiler.dialect.name == "sqlite" else column


class _Position(FunctionElement[int]):
    type = BigInteger()
    inherit_cache = True


@compiles(_Position)
def _compile_position(element: _Position, compiler: SQLCompiler, **options: Any) -> str:
    function = "instr" if compiler.dialect.name == "sqlite" else "strpos"
    return f"{function}({compiler.process(element.clauses, **options)})"
