"""One installation for each database, since a new account costs far less than a new database."""

import secrets
import shutil
from contextlib import ExitStack

import pytest

from kollege.core.settings import Settings
from tests.support.world import World


class Tenant(World):
    """A world that is one more account in an installation. Two with the same suffix have the same users."""

    def __init__(self, installation, suffix):
        self.settings, self.clock = installation.settings, installation.clock
        self.site, self.app = installation.site, installation.app
        self._suffix = suffix
        self.anna = self.found("Acme", "anna")
        self.account_id = self.anna.account_id

    def twin(self):
        return Tenant(self, self._suffix)

    def neighbour(self):
        return Tenant(self, secrets.token_hex(4))

    def unique(self, handle):
        return f"{handle}-{self._suffix}"

    def found(self, name, handle, **options):
        return super().found(name, self.unique(handle), **options)

    def member(self, handle, **options):
        return super().member(self.unique(handle), **options)


@pytest.fixture(scope="module")
def installations():
    with ExitStack() as cleanup:
        yield {}, cleanup


@pytest.fixture
def tenant(request, backend, installations, tmp_path_factory):
    opened, cleanup = installations
    if backend not in opened:
        folder, url = tmp_path_factory.mktemp("shared") / "data", None
        if backend == "sqlite":
            shutil.copytree(request.getfixturevalue("migrated_folder"), folder)
        else:
            url = request.getfixturevalue("postgres").create(f"shared_{secrets.token_hex(6)}", "migrated")
        opened[backend] = World(Settings(data=folder, database_url=url, rate_limit=0))
        cleanup.callback(opened[backend].close)
    return Tenant(opened[backend], secrets.token_hex(4))
