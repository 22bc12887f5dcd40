import secrets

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
