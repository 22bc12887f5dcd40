"""The release guessed from an answer's words who is blocked, and its days must read as their digests did."""

import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.db.migrate import SQLITE_FILE
from tests.support.stored_data import FOLDER

LISTED = [["a", "b", text] for text in ("Nothing works today", "Heute kein Netz", "WEB-12", "アクセス")]
NOT_LISTED = [["Stuck"], *(["a", "b", text] for text in ("", " " * 50, "-", "No blockers!", "Nein, alles gut."))]


def test_earlier_answers_are_blocked_where_their_digests_said_so(tmp_path):
    with ZipFile(FOLDER / "0014" / "data.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as released, released:
        changed = [(json.dumps(answers), row_id) for row_id, answers in enumerate(LISTED + NOT_LISTED, 1)]
        released.executemany("UPDATE standup_answers SET answers = ?, blocker = 2 WHERE id = ?", changed)
    Site.open(Settings(data=tmp_path)).close()
    with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as today:
        blocked = [flag for (flag,) in today.execute("SELECT blocked FROM standup_answers ORDER BY id")]
    assert blocked[: len(changed)] == [1] * len(LISTED) + [0] * len(NOT_LISTED)
