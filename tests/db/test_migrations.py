import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.db.errors import NewerData
from kollege.db.migrate import SQLITE_FILE, known_revisions
from kollege.db.schema import metadata
from tests.support.transports import environment
from tests.support.world import World

OPEN_ON_CUE = """
import alembic.command
from kollege.core.settings import Settings
from kollege.core.settings import Settings
from kollege.core.site import Site
print(flush=True)
input()
print(Site.open(Settings()).seal("test", 1))
"""


def test_no_two_migrations_have_one_number():
    assert known_revisions() == [f"{number:04}" for number in range(1, len(known_revisions()) + 1)]


def test_the_migrations_build_the_declared_tables(settings):
    def is_declared(name, kind, parents):
        return not (name or "").startswith("search_")  # Made by hand, differently for each database.

    options = {"include_name": is_declared, "include_object": lambda _, name, *rest: is_declared(name, None, None)}
    with closing(Site.open(settings)) as site, site.database.exclusively() as connection:
        context = MigrationContext.configure(connection, opts=options | {"compare_server_default": True})
        assert compare_metadata(context, metadata) == []


def test_processes_that_start_at_once_migrate_once_and_agree_on_the_key(blank_settings):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command, env = [sys.executable, "-c", OPEN_ON_CUE], environment(blank_settings)
    processes = [subprocess.Popen(command, env=env, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write("\n")
    sealed = {process.communicate(timeout=120)[0].strip() for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0]
    with closing(Site.open(blank_settings)) as site:
        assert sealed == {site.seal("test", 1)}


def test_newer_data_is_refused_untouched(settings):
    def files():
        return {path: path.read_bytes() for path in settings.data.iterdir()}

    with closing(Site.open(settings)) as site, site.database.transaction(write=True) as connection:
        connection.command("UPDATE alembic_version SET version_num = '9999'")
    before = files()
    with pytest.raises(NewerData, match="Upgrade Kollege"):
        Site.open(settings)
    assert files() == before
    assert site.database.stored_revision() == "9999"


@pytest.mark.one_database
@pytest.mark.parametrize("exists", [False, True])
def test_the_data_folder_is_private(blank_settings, exists):
    folder = blank_settings.data
    if exists:
        folder.mkdir(mode=0o755)
    with closing(World(blank_settings)) as world:
        world.anna.say("#general", "Hello")
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        assert {stat.S_IMODE(path.stat().st_mode) for path in folder.glob(f"{SQLITE_FILE}*")} == {0o600}


@pytest.mark.one_database
def test_sqlite_writes_ahead_and_flushes_each_commit_even_in_a_restored_copy(settings):
    with closing(sqlite3.connect(settings.data / SQLITE_FILE)) as copy:
        copy.execute("PRAGMA journal_mode = DELETE")

    def modes(connection):
        return [connection.execute(f"PRAGMA {name}", {})[0][0][0] for name in ("journal_mode", "synchronous")]

    with closing(World(settings)) as world:
        assert world.app.run(world.site.database.write(modes, lane="")) == ["wal", 2]


def test_a_folder_that_all_users_share_is_refused_and_left_open(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(PermissionError, match="all users share"):
        Site.open(Settings(data=tmp_path))
    assert (stat.S_IMODE(tmp_path.stat().st_mode), list(tmp_path.iterdir())) == (0o1777, [])


def test_columns_hold_only_what_both_drivers_and_a_backups_json_carry_unchanged():
    kinds = {column.type.python_type for table in metadata.tables.values() for column in table.c}
    assert kinds <= {int, float, str, bool}
