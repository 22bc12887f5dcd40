"""Who is not at work on a date. It never says why."""

from collections.abc import Collection
from datetime import date

from kollege.core.site import Transaction
from kollege.features.accounts.tables import accounts
from kollege.features.time_clock.calculation.plan import WHOLE
from kollege.features.time_clock.plans import absences_of, plans_of


def away_on(tx: Transaction, account_id: int, user_ids: Collection[int], on: date) -> set[int]:
    """Those who have a public holiday, a day off by their schedule, or an approved absence for all that they owe.

    Someone without a schedule has no days off. With the time clock switched off, nobody is away.
    """
    if "time_clock" not in tx.get(accounts, id=account_id).modules.split():
        return set()
    day = on.toordinal()
    absences = absences_of(tx, account_id, user_ids, day, day)
    return {
        user_id
        for user_id, plan in plans_of(tx, account_id, user_ids).items()
        if plan.is_day_off(day) or sum(each.halves for each in absences[user_id]) >= (plan.owed(day)[1] or WHOLE)
    }
