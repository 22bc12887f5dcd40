"""Whatever is put into whichever parameter, the answer is a result or a refusal, and never a fault."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.registry.samples import find_samples
from tests.support.client import OPERATIONS

SAMPLES = find_samples()

ODD_STRINGS = [
    *("", " ", "@", "#", "%", "\\", "'; --", '"', "{0}", "a\0b", "\ud800", "\n", "ﷺ" * 80, "İ" * 80, "x" * 50_000),
    *("chan_", "msg_", "user_", "A" * 22, "====", "../..", "9" * 30, "WEB-" + "9" * 30, "²", "24:00", "2027-13"),
    *("0001-01-01", "9999-12-31", "2027-02-30", "2999-12-31T23:59:59-23:59", "1900-01-01T00:00:00+23:59"),
]
strings = st.sampled_from(ODD_STRINGS) | st.text(max_size=12)
numbers = st.sampled_from([-1, 0, 1, 2**31, 2**63, -(2**63) - 1, 10**400, 0.5, 1e308])
anything = st.recursive(
    st.none() | st.booleans() | numbers | strings,
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(strings, parts, max_size=2),
    max_leaves=4,
)


def fitting(schema):
    """Of the right type, so that it gets past validation and reaches the handler."""
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if schema.get("type") == "array":
        return st.lists(fitting(schema.get("items", {})), max_size=3)
    if schema.get("type") == "object" and "properties" in schema:
        return st.fixed_dictionaries({name: fitting(part) for name, part in schema["properties"].items()})
    return {"string": strings, "integer": numbers, "boolean": st.booleans()}.get(str(schema.get("type")), anything)


@pytest.mark.parametrize("name", sorted(name for name in SAMPLES if OPERATIONS[name].input.model_fields))
def test_no_argument_makes_a_call_fail_inside_the_server(tenant, name):
    caller, arguments = SAMPLES[name][0](tenant)
    parameters = OPERATIONS[name].input_schema["properties"]
    changes = [st.tuples(st.just(key), fitting(schema)) for key, schema in parameters.items() if key != "account_id"]
    changes.append(st.tuples(st.sampled_from(list(parameters)), anything))

    @settings(max_examples=25)
    @given(st.lists(st.one_of(changes), min_size=1, max_size=2).map(dict))
    def attempt(changed):
        if changed.get("wait_seconds", 0) == 1:
            changed["wait_seconds"] = 0
        if error := caller.attempt(name, **arguments | changed).get("error"):
            assert error["code"] not in ("internal", "unavailable")
            assert 0 < len(error["message"]) < 1000

    attempt()
