"""What a benchmark must know of a generated account. It is kept beside the database."""

from functools import cached_property

from pydantic import BaseModel


class Member(BaseModel):
    id: int
    handle: str
    token: str
    token_id: int
    owner_id: int | None = None
    guest: bool = False


class Team(BaseModel):
    account_id: str
    members: list[Member]
    """The admin first."""
    ends_at: int
    """When the generated history ends."""

    @property
    def admin(self) -> Member:
        return self.members[0]

    @cached_property
    def by_id(self) -> dict[int, Member]:
        return {member.id: member for member in self.members}

    @cached_property
    def people(self) -> list[Member]:
        """Neither agents nor guests."""
        return [member for member in self.members if not member.guest and member.owner_id is None]

    @cached_property
    def agents(self) -> list[Member]:
        return [member for member in self.members if member.owner_id is not None]

    @cached_property
    def guests(self) -> list[Member]:
        return [member for member in self.members if member.guest]

    def owner_of(self, agent: Member) -> Member:
        assert agent.owner_id is not None
        return self.by_id[agent.owner_id]
