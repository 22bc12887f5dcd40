"""The search index, which each database builds in its own way."""

from alembic import op

revision = "0002"
down_revision = "0001"

SQLITE = (
    """CREATE TABLE search_entries (
        id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, kind TEXT NOT NULL, source_id INTEGER NOT NULL,
        container_id INTEGER NOT NULL, user_id INTEGER NOT NULL, words TEXT NOT NULL
    )""",
    "CREATE VIRTUAL TABLE search_terms USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii)",
    "CREATE TABLE search_pending (id INTEGER PRIMARY KEY, terms TEXT NOT NULL)",
)
POSTGRES = (
    """CREATE TABLE search_entries (
        id bigint NOT NULL, account_id bigint NOT NULL, kind text COLLATE "C" NOT NULL, source_id bigint NOT NULL,
        container_id bigint NOT NULL, user_id bigint NOT NULL, words text COLLATE "C" NOT NULL, terms tsvector NOT NULL,
        CONSTRAINT search_entries_pk PRIMARY KEY (account_id, id)
    )""",
    # Every search reads the whole pending list, which is 4 MB by default.
    "CREATE INDEX search_entries_terms_ix ON search_entries USING gin (terms) WITH (gin_pending_list_limit = 512)",
)


def upgrade() -> None:
    for statement in SQLITE if op.get_bind().dialect.name == "sqlite" else POSTGRES:
        op.execute(statement)
    op.create_index("search_entries_source_ix", "search_entries", ["kind", "source_id"], unique=True)
