"""Setting and listing schedules."""

from dataclasses import asdict
from typing import Annotated, NotRequired, cast

from pydantic import AfterValidator, Field
from pydantic_core import to_json
from sqlalchemy import ClauseElement, select
from typing_extensions import TypedDict

from kollege.core.actor import ACCOUNT, Actor
from kollege.core.errors import NotFound
from kollege.core.fields import AccountInput, BadValue, Input, TimeZone
from kollege.core.operation import operation
from kollege.core.site import Transaction
from kollege.core.text import quoted
from kollege.db.query import Row, query
from kollege.features.accounts.tables import memberships
from kollege.features.time_clock.access import find_employee, find_worker
from kollege.features.time_clock.booking import rebook
from kollege.features.time_clock.calculation.days import FOREVER, WEEKDAYS, Day, iso
from kollege.features.time_clock.calculation.plan import Schedule
from kollege.features.time_clock.calculation.regions import countries, regions_of
from kollege.features.time_clock.fields import Date, Note
from kollege.features.time_clock.history import keep_change
from kollege.features.time_clock.locks import require_unlocked
from kollege.features.time_clock.plans import schedule_from, schedule_rows
from kollege.features.time_clock.tables import time_schedules


def _region(text: str) -> str:
    country = text.strip().upper().partition("-")[0]
    known = [country, *regions_of(country)] if country in countries() else []
    if found := next((region for region in known if region.upper() == text.strip().upper()), None):
        return found
    choices = ", ".join(known or ["DE-NW", "DE-BY-catholic", "AT-9", "CH-ZH"])
    raise BadValue(
        f"{quoted(text)} is not a known region. Give one such as {choices}.",
        de=f"{quoted(text)} ist keine bekannte Region. Möglich sind etwa {choices}.",
    )


Region = Annotated[str, AfterValidator(_region)]
Minutes = Annotated[int, Field(ge=0, le=24 * 60, description="Minutes. Default 0.")]


class Week(Input):
    mon: Minutes = 0
    tue: Minutes = 0
    wed: Minutes = 0
    thu: Minutes = 0
    fri: Minutes = 0
    sat: Minutes = 0
    sun: Minutes = 0


class ScheduleInput(Input):
    minutes: Week
    """The target of each weekday."""
    region: Region
    """Whose public holidays count: a country or subdivision such as DE-NW or AT-9, or DE-BY-catholic for Bavaria's
    Catholic municipalities. A German one also brings the checks of the working time act."""
    time_zone: TimeZone
    """Work is booked on the day that it starts in this zone."""
    vacation_days: Annotated[float, Field(ge=0, le=366)] | None = None
    """A year's allowance. Leave it out to keep the earlier one."""


class ScheduleFields(TypedDict):
    valid_from: str
    minutes: dict[str, int]
    region: str
    time_zone: str
    vacation_days: NotRequired[float]
    opening_balance_minutes: NotRequired[int]


class Schedules(TypedDict):
    schedules: list[ScheduleFields]
    """Oldest first."""


class SetSchedule(ScheduleInput, AccountInput):
    user_id: str
    """Whose schedule it is."""
    valid_from: Date
    """YYYY-MM-DD. It may lie in the past, and replaces a schedule with the same date."""
    opening_balance_minutes: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] | None = None
    """Sets the overtime balance as valid_from begins. Leave it out to carry the balance on."""
    reason: Note | None = None
    """Kept in the history."""


@operation("Set Work Schedule", module="time_clock", profile="full", role="employer", writes=True, slow=True)
def time_set_schedule(tx: Transaction, actor: Actor, args: SetSchedule) -> Schedules:
    """Give someone a weekly schedule from a date until their next one. Earlier days keep their targets."""
    user_id = find_employee(tx, actor, args.user_id).user_id
    schedule = schedule_of(args, args.valid_from, args.opening_balance_minutes)
    replace_schedule(tx, actor, user_id, args.valid_from, schedule, args.reason)
    return {"schedules": describe_schedules(schedule_rows(tx, actor.account.id, user_id))}


class DeleteSchedule(AccountInput):
    user_id: str | None = None
    """Leave it out for the default schedule."""
    valid_from: Date
    """The schedule's first day."""


@operation(
    "Delete Work Schedule",
    module="time_clock",
    profile="full",
    reach="api",
    role="employer",
    writes=True,
    destructive=True,
    slow=True,
)
def time_delete_schedule(tx: Transaction, actor: Actor, args: DeleteSchedule) -> Schedules:
    """Remove a schedule that was set by mistake. The one before it then holds on."""
    user_id = find_worker(tx, actor, args.user_id).user_id if args.user_id else None
    replace_schedule(tx, actor, user_id, args.valid_from, None, None)
    return {"schedules": describe_schedules(schedule_rows(tx, actor.account.id, user_id))}


class OfUser(AccountInput):
    user_id: str | None = None
    """Default you. Only an employer may name someone else."""


@operation("List Work Schedules", module="time_clock", profile="full")
def time_list_schedules(tx: Transaction, actor: Actor, args: OfUser) -> Schedules:
    """Get someone's own schedules. Before the first of them, the account's default holds."""
    return {
        "schedules": describe_schedules(
            schedule_rows(tx, actor.account.id, find_worker(tx, actor, args.user_id).user_id)
        )
    }


class DefaultSchedule(ScheduleInput):
    valid_from: Date | None = None
    """YYYY-MM-DD. Default today."""


class OfCountry(AccountInput):
    country: str
    """Such as DE."""


class Regions(TypedDict):
    countries: list[str]
    regions: dict[str, str]
    """That country's subdivisions: code and name."""


@operation("List Holiday Regions", module="time_clock", reach="api", slow=True)
def time_list_regions(tx: Transaction, actor: Actor, args: OfCountry) -> Regions:
    """Get the countries whose public holidays are known, and the regions of one."""
    return {"countries": list(countries()), "regions": regions_of(args.country) if args.country in countries() else {}}


def schedule_of(args: ScheduleInput, valid_from: Day, opening_balance: int | None) -> Schedule:
    minutes = tuple(getattr(args.minutes, day) for day in WEEKDAYS)
    return Schedule(valid_from, minutes, args.region, args.time_zone, args.vacation_days, opening_balance)


def replace_schedule(
    tx: Transaction, actor: Actor, user_id: int | None, valid_from: Day, new: Schedule | None, reason: str | None
) -> None:
    """Set or remove the schedule that begins on this day. Without a user, the default."""
    account_id = actor.account.id
    rows = schedule_rows(tx, account_id, user_id)
    old = next((row for row in rows if row.valid_from == valid_from), None)
    if old is None and new is None:
        raise NotFound(f"No schedule begins on {iso(valid_from)}.", de=f"Am {iso(valid_from)} beginnt kein Modell.")
    last = next((row.valid_from - 1 for row in rows if row.valid_from > valid_from), FOREVER)
    require_unlocked(tx, account_id, valid_from, last)
    if old:
        tx.delete(time_schedules, id=old.id)
    if new:
        values = asdict(new) | {"minutes": to_json(new.minutes).decode()}
        tx.insert(time_schedules, account_id=account_id, user_id=user_id, **values)
    rebook(tx, account_id, [user_id] if user_id else tx.values(_members(), account=account_id), valid_from)
    before, after = (to_json(_describe(each)).decode() if each else None for each in (old and schedule_from(old), new))
    keep_change(
        tx, actor, user_id, "schedule_set" if new else "schedule_deleted", before=before, after=after, reason=reason
    )


def describe_schedules(rows: list[Row]) -> list[ScheduleFields]:
    return [_describe(schedule_from(row)) for row in rows]


def _describe(schedule: Schedule) -> ScheduleFields:
    fields = {
        "valid_from": iso(schedule.valid_from),
        "minutes": dict(zip(WEEKDAYS, schedule.minutes, strict=True)),
        "region": schedule.region,
        "time_zone": schedule.zone,
        "vacation_days": schedule.vacation_days,
        "opening_balance_minutes": schedule.opening_balance,
    }
    return cast(ScheduleFields, {name: value for name, value in fields.items() if value is not None})


@query
def _members() -> ClauseElement:
    return select(memberships.c.user_id).where(memberships.c.account_id == ACCOUNT)
