from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Size:
    name: str
    members: int
    workspaces: int
    channels: int
    messages: int
    tasks: int
    days_of_working_time: int = 100


SIZES = {
    "small": Size("small", members=20, workspaces=3, channels=10, messages=5_000, tasks=500),
    # A tenth of the large one.
    "medium": Size(
        "medium",
        members=200,
        workspaces=4,
        channels=50,
        messages=100_000,
        tasks=10_000,
        days_of_working_time=5 * 365 // 10,
    ),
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
SIZES["tenfold"] = replace(SIZES["large"], name="tenfold", messages=10_000_000)
