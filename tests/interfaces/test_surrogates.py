import json
import re

from hypothesis import given
from hypothesis import strategies as st

from kollege.interfaces.mcp.surrogates import lone_surrogates_as_nul


@given(st.lists(st.sampled_from(["\\", "ud83d", "\ud83d", "\ude00", "😀", "ü", "\ud7ff", '"'])).map("".join))
def test_lone_surrogates_and_nothing_else_become_nul(text):
    sent = json.dumps(text)
    assert json.loads(lone_surrogates_as_nul(sent.encode())) == re.sub("[\ud800-\udfff]", "\0", json.loads(sent))
