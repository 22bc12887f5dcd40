import pytest

from tests.support.push import PushService


@pytest.fixture
def push(world):
    service = PushService()
    world.site.outbound = service.internet.outbound
    yield service
    service.close()
