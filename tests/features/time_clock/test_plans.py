import pytest

from kollege.features.time_clock import clock_tools, entries, history_tools, notices
from tests.support.queries import plan_of


@pytest.mark.one_database
def test_open_entries_are_found_without_reading_the_closed_ones(world):
    statements = [clock_tools._running, clock_tools._clocked_in, notices._running_since]
    for statement in [*statements, entries._open, history_tools._with_open_entries]:
        (step,) = (step for step in plan_of(world, statement()) if "time_entries" in step)
        assert "USING INDEX time_entries_account_id_" in step, statement
