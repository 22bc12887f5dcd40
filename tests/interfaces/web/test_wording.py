import pytest

from kollege.core.errors import NotFound
from kollege.interfaces.web.wording import word_for_people
from tests.support.client import OPERATIONS


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("There is no member 'x'.", " Call account_list_members to see who is."),
        ("There is no member 'a. chat_react b'.", " account_list_members nennt alle."),
        ("It is down. Try again in 5 min.", " Retry with the same idempotency_key."),
        ("That is taken. It's @chat_react's, in #task_id. Try a search.", " Call whoami."),
        ("channel_id: is required.", ""),
    ],
)
def test_only_the_advice_for_programs_goes(message, advice):
    refusal = NotFound(message + advice, de=message + advice)
    word_for_people(refusal, OPERATIONS)

    assert refusal.messages == {"en": message, "de": message}


@pytest.mark.one_database
def test_a_token_still_hears_what_to_call(world):
    in_browser = world.token(world.anna, kind="session")

    assert "chat_list_channels" in world.anna.refused("not_found", "chat_get_messages", channel_id="#none")
    assert "chat_list_channels" not in in_browser.refused("not_found", "chat_get_messages", channel_id="#none")
