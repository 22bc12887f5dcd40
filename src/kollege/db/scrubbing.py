"""Taking deleted rows out of SQLite's files. PostgreSQL's files are its operator's."""

from contextlib import closing

from kollege.db.database import Database
from kollege.db.errors import DatabaseUnavailable
from kollege.db.sqlite import SqliteDatabase


def scrub(database: Database) -> None:
    """Writes wait meanwhile. `secure_delete` would not do: it misses the copies that a page's split leaves behind."""
    if not isinstance(database, SqliteDatabase):
        return
    with closing(database.connect()) as connection:
        connection.command("PRAGMA temp_store = FILE")  # Or the new copy would have to fit into memory.
        # FTS5 only notes a deletion, with the terms once more, until it merges its segments.
        connection.command("INSERT INTO search_terms (search_terms) VALUES ('optimize')")
        connection.command("VACUUM")
        [(is_blocked, *_)], _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)", {})
    if is_blocked:
        raise DatabaseUnavailable("a long read, such as a backup, still uses the old pages")
