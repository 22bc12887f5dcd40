from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Size:
    name: str
    members: int
    workspaces: int
    channels: int
    messages: int
    tasks: int
    days_of_working_time: int = 100

    def scaled(self, factor: int) -> Self:
        """The same team with a longer history."""
        return self if factor == 1 else replace(self, name=f"{self.name}-x{factor}", messages=self.messages * factor)


SIZES = {
    "small": Size("small", members=20, workspaces=3, channels=10, messages=5_000, tasks=500),
    "large": Size(
        "large",
        members=2_000,
        workspaces=40,
        channels=500,
        messages=1_000_000,
        tasks=100_000,
        days_of_working_time=5 * 365,
    ),
}
