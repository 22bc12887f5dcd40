"""The shared table catalogue and the few column shapes that tables are made of."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, MetaData, Text, false, true

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_N_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
        "ix": "%(table_name)s_%(column_0_N_name)s_ix",
    }
)

# SQLite numbers rows by itself only in a column declared exactly INTEGER.
Id = BigInteger().with_variant(Integer(), "sqlite")
# Text that is compared and sorted by bytes, whatever locale the PostgreSQL server has.
Key = Text().with_variant(Text(collation="C"), "postgresql")
# Milliseconds since 1970 in UTC, so that no database or session time zone takes part.
Instant = BigInteger()


def row_id() -> Column[int]:
    return Column("id", Id, primary_key=True)


def public_id() -> Column[str]:
    return Column("public_id", Key, nullable=False, unique=True)


def reference(name: str, table: str, *, nullable: bool = False, primary_key: bool = False) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id"), nullable=nullable, primary_key=primary_key, autoincrement=False)


def flag(name: str, *, default: bool = False) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=true() if default else false())


def counter(name: str, *, default: int = 0) -> Column[int]:
    return Column(name, BigInteger, nullable=False, server_default=str(default))
