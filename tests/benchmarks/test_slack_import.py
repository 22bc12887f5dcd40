from benchmarks.installation import Backend
from benchmarks.slack_import import time_import


def test_a_generated_export_is_imported_and_passes_its_checks(tmp_path):
    *_, table = time_import(tmp_path, [Backend.sqlite], 300)

    assert "| 300 |" in table.splitlines()[2]
