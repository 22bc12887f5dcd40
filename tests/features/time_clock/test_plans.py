from contextlib import closing
from re import findall

import pytest

from kollege.features.time_clock import clock_tools, entries, history_tools, notices


@pytest.mark.one_database
def test_open_entries_are_found_without_reading_the_closed_ones(world):
    statements = [clock_tools._running, clock_tools._clocked_in, notices._running_since]
    with closing(world.site.database.connect()) as connection:
        for statement in [*statements, entries._open, history_tools._with_open_entries]:
            sql = statement().compiled_for(connection.dialect).sql
            steps, _ = connection.execute(f"EXPLAIN QUERY PLAN {sql}", dict.fromkeys(findall(r":(\w+)", sql), 1))
            (step,) = (step[-1] for step in steps if "time_entries" in step[-1])
            assert "USING INDEX time_entries_account_id_" in step, statement
