"""Fixed statistics for SQLite's planner.

Without any it expects ten rows for `account_id = ?`, and walks all of an account's members to find one by handle.
ANALYZE would cure that only while its figures are fresh, and open connections never reload them. With these, every
installation has the plans that the benchmarks have.
"""

from kollege.db.connection import Connection

# What SQLite assumes where it has no statistics.
TABLE_ROWS = 1_048_576
ROWS_PER_KEY = 10

ROWS_PER_ACCOUNT = 1_000
PARTIAL_ROWS_PER_ACCOUNT = 100

_INDEXES_BY_ACCOUNT = """
    SELECT tables.name, indexes.name, indexes."unique", indexes.partial, count(*)
    FROM sqlite_schema AS tables, pragma_index_list(tables.name) AS indexes, pragma_index_info(indexes.name) AS keys
    WHERE tables.type = 'table'
    GROUP BY indexes.name
    HAVING max(keys.seqno = 0 AND keys.name = 'account_id')
"""


def write_statistics(connection: Connection) -> None:
    """After each change to the schema."""
    connection.command("ANALYZE sqlite_schema")  # Only makes the table.
    connection.command("DELETE FROM sqlite_stat1")
    for table, index, is_unique, is_partial, columns in connection.execute(_INDEXES_BY_ACCOUNT, {})[0]:
        per_account = PARTIAL_ROWS_PER_ACCOUNT if is_partial else ROWS_PER_ACCOUNT
        rows = [TABLE_ROWS, per_account, *[ROWS_PER_KEY] * (columns - 1)]
        if is_unique:
            rows[-1] = 1
        estimates = {"table": table, "index": index, "stat": f"{' '.join(map(str, rows))} noskipscan"}
        connection.execute("INSERT INTO sqlite_stat1 VALUES (:table, :index, :stat)", estimates)
