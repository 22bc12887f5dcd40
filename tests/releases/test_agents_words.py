"""Released data does not say who wrote a label or a name, so the migration reads that from the history."""

import sqlite3
from contextlib import closing
from zipfile import ZipFile

from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.db.migrate import SQLITE_FILE
from tests.support.stored_data import FOLDER

BY_AN_AGENT = """
CREATE TEMP VIEW agent AS SELECT min(id) AS id FROM users WHERE owner_id IS NOT NULL;
CREATE TEMP VIEW task AS SELECT * FROM tasks WHERE creator_id IN (SELECT id FROM users WHERE owner_id IS NULL) LIMIT 1;
INSERT INTO task_labels (task_id, name_key, name, account_id)
    SELECT id, label.column1, label.column1, account_id FROM task, (VALUES ('first'), ('added')) AS label;
INSERT INTO task_history (task_id, user_id, at, field, new)
    SELECT task.id, agent.id, 0, 'label', 'added' FROM task, agent;
UPDATE events SET tool = 'user_update', actor_id = (SELECT id FROM agent) WHERE number = 1;
"""


def test_an_agents_earlier_labels_and_name_count_as_its_own_words(tmp_path):
    with ZipFile(FOLDER / "0014" / "data.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as released:
        released.executescript(BY_AN_AGENT)
    Site.open(Settings(data=tmp_path)).close()
    with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as today:
        labels = dict(today.execute("SELECT name, by_agent FROM task_labels"))
        named = [own for (own,) in today.execute("SELECT self_named FROM users WHERE owner_id IS NOT NULL ORDER BY id")]
    assert (labels["first"], labels["added"], named[0]) == (0, 1, 1)
