"""Every test that takes `world` or `settings` runs on SQLite and on PostgreSQL, unless it is marked `one_database`."""

import gc
import os
import secrets
import shutil
from contextlib import closing
from unittest.mock import patch

import pytest
from argon2 import PasswordHasher, profiles
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from kollege.core.settings import Settings
from kollege.core.site import Site
from kollege.db.postgres import link
from kollege.identity.sign_in import passwords
from kollege.interfaces.server import YOUNG_OBJECTS

pytest.register_assert_rewrite("tests.support")

from tests.support.features.hosted import connect_as_operator  # noqa: E402
from tests.support.features.models import let_through  # noqa: E402
from tests.support.needs import need, report_skips  # noqa: E402
from tests.support.servers.mail import MailServer  # noqa: E402
from tests.support.servers.models import AnthropicModel, OpenAiModel  # noqa: E402
from tests.support.servers.postgres import Postgres, find_binaries  # noqa: E402
from tests.support.servers.provider import Provider  # noqa: E402
from tests.support.servers.push import PushService  # noqa: E402
from tests.support.servers.reuse import ReusedDatabases, ReusingDriver  # noqa: E402
from tests.support.world import World  # noqa: E402

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

# These whole stories and sweeps take a third of the time there, so their second run counts as `outside`.
SLOW_ON_POSTGRES = tuple(
    f"tests/{folder}/"
    for folder in ("administration", "agents", "automation", "identity", "modules/time_clock", "product", "registry")
)

for name in [name for name in os.environ if name.startswith("KOLLEGE_")]:
    del os.environ[name]  # No test may reach a developer's own installation.


def pytest_configure(config):
    config.addinivalue_line("markers", "one_database: the database makes no difference, so SQLite alone is enough")
    config.addinivalue_line("markers", "both_databases: a browser test that runs on PostgreSQL too")
    config.addinivalue_line("markers", "outside: a slow test against an outside program, which scripts/test leaves out")
    config.addinivalue_line("markers", "story: a browser test that scripts/test does not leave out")
    config.addinivalue_line("markers", "postgres_only: it runs on PostgreSQL alone")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since each worker often waits: for a process, a page or a time-out."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS", cores + 1))


def pytest_collection_finish():
    """Or the collector would walk all that is imported, again and again."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def pytest_terminal_summary(terminalreporter):
    report_skips(terminalreporter)


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        one = metafunc.definition.get_closest_marker("one_database")
        is_slow = metafunc.definition.nodeid.startswith(SLOW_ON_POSTGRES)
        twin = pytest.param("postgres", marks=[pytest.mark.outside] if is_slow else [])
        backends = ["sqlite"] if one else ["sqlite", twin]
        only_postgres = metafunc.definition.get_closest_marker("postgres_only")
        metafunc.parametrize("backend", ["postgres"] if only_postgres else backends)


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    server = Postgres(need(find_binaries(), "PostgreSQL"))
    try:
        Site.open(Settings(data=tmp_path_factory.mktemp("template"), database_url=server.create("migrated"))).close()
        yield server
    finally:
        server.remove()


@pytest.fixture(scope="session")
def migrated_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    Site.open(Settings(data=folder)).close()
    return folder


@pytest.fixture(scope="session")
def migrated_databases(postgres):
    with patch.object(link, "Driver", ReusingDriver), closing(ReusedDatabases(postgres, "migrated")) as reused:
        yield reused


@pytest.fixture
def settings(request, backend, tmp_path):
    """Of an installation with the current schema and no rows."""
    if backend == "sqlite":
        shutil.copytree(request.getfixturevalue("migrated_folder"), tmp_path / "data")
        yield Settings(data=tmp_path / "data", rate_limit=0)
    else:
        with request.getfixturevalue("migrated_databases").lend() as url:
            yield Settings(data=tmp_path / "data", database_url=url, rate_limit=0)


@pytest.fixture
def blank_settings(request, backend, tmp_path):
    """Of an installation that has never been started."""
    if backend == "sqlite":
        yield Settings(data=tmp_path / "blank", rate_limit=0)
    else:
        server, database = request.getfixturevalue("postgres"), f"test_{secrets.token_hex(6)}"
        yield Settings(data=tmp_path / "blank", database_url=server.create(database), rate_limit=0)
        server.drop(database)


@pytest.fixture
def world(settings):
    world = World(settings)
    yield world
    world.close()


@pytest.fixture(autouse=True, scope="session")
def _cheap_password_hashes():
    """Inside the tests' own process. Real server processes hash at full cost."""
    passwords.hasher = PasswordHasher.from_parameters(profiles.CHEAPEST)


@pytest.fixture
def mail(world):
    """The SMTP server to which the world sends."""
    server = MailServer()
    world.settings.smtp_url = server.url
    yield server
    server.stop()


@pytest.fixture
def model(request, world):
    """The server's model. It speaks OpenAI's API on SQLite and Anthropic's on PostgreSQL, unless a test says which."""
    server = _scripted_model(request, world)
    connect_as_operator(world, server)
    yield server
    server.close()


@pytest.fixture
def own_model(request, world):
    """One that an admin can connect. Its API is chosen as that of `model` is."""
    server = _scripted_model(request, world)
    let_through(world, server)
    yield server
    server.close()


def _scripted_model(request, world):
    usual = "anthropic" if world.settings.database_url else "openai"
    return {"openai": OpenAiModel, "anthropic": AnthropicModel}[getattr(request, "param", usual)]()


@pytest.fixture
def provider(world):
    """The OpenID provider that the world's operator has set."""
    server = Provider()
    server.connect(world)
    yield server
    server.close()


@pytest.fixture
def push(world):
    """The push service at `push.example`."""
    service = PushService()
    world.site.outbound = service.internet.outbound
    yield service
    service.close()
