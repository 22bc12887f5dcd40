from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from kollege.core.clock import rfc3339, to_instant


@given(st.datetimes(datetime(1900, 1, 1), datetime(2999, 1, 1), timezones=st.just(UTC)))  # noqa: DTZ001
def test_an_instant_is_written_as_the_standard_library_writes_it(moment):
    assert rfc3339(to_instant(moment, "UTC")) == moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
