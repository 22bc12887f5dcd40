import pytest

from kollege.core.clock import SECOND
from kollege.core.settings import Settings


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"rate_limit": 3})


def test_the_default_is_1200_a_minute():
    assert Settings().rate_limit == 1200


@pytest.mark.one_database
def test_a_token_past_its_limit_is_told_when_to_retry(world):
    world.clock.set(world.clock())
    for _ in range(3):
        world.anna.whoami()
    world.clock.advance(20 * SECOND)
    reply = world.app.request("POST", "/api/v1/whoami", headers={"authorization": f"Bearer {world.anna.token}"})
    assert (reply.status, reply.headers["retry-after"], reply.json["error"]["retry_after_seconds"]) == (429, "40", 40)
    world.anna.refused("rate_limited", "chat_send_message", channel_id="#general", body="lost")
    assert world.token(world.anna).read("#general") == []
    world.clock.advance(40 * SECOND)
    assert world.anna.read("#general") == []
