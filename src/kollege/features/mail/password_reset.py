"""Whoever has forgotten their password gets a link at their confirmed address."""

from functools import partial

from kollege.core.clock import DAY, HOUR
from kollege.core.errors import Forbidden
from kollege.core.fields import Done, Input
from kollege.core.language import pick
from kollege.core.site import Origin, Transaction
from kollege.features.accounts.users import Email, language_of
from kollege.features.mail.addresses import confirmed_holder
from kollege.features.mail.letters import Letter, Link
from kollege.features.mail.smtp import by_mail
from kollege.features.outbox.errands import Send, errand
from kollege.features.sign_in import throttle
from kollege.features.sign_in.doors import Visit, door
from kollege.features.sign_in.links import make_link


class AskForReset(Input):
    email: Email


@door
async def ask_for_reset(visit: Visit, args: AskForReset) -> Done:
    """The address is looked up only at sending, so neither the answer nor its time depends on whether it is known."""

    def ask(tx: Transaction) -> None:
        throttle.count_attempt(tx, {f"reset of {args.email}": 3, f"reset from {visit.address}": 10})
        throttle.count_attempt(tx, {f"day's resets of {args.email}": 10}, window=DAY)
        reset_mail.queue(tx, args.email, args.email)

    if not visit.pipeline.site.settings.smtp_url:
        raise Forbidden(
            "This server sends no e-mail. Whoever runs it can give you a link for a new password.",
            de="Dieser Server verschickt keine E-Mails. Wer ihn betreibt, kann dir einen Link für ein Passwort geben.",
        )
    await visit.pipeline.write(Origin("ask_for_reset"), ask, lane="attempts")
    return {"ok": True}


@errand("mail", lifetime=DAY, writes=True)
def reset_mail(tx: Transaction, asked: list[str]) -> Send | None:
    user = confirmed_holder(tx, asked[0])
    if user is None:
        return None
    language = language_of(user)
    t = partial(pick, language)
    letter = Letter(
        to=user.email,
        language=language,
        subject=t("Set a new password", de="Lege ein neues Passwort fest"),
        lead=t(
            f"This link sets a new password for @{user.handle} and signs out all other devices. "
            "It works once, within an hour.",
            de=f"Dieser Link legt ein neues Passwort für @{user.handle} fest und meldet alle anderen Geräte ab. "
            "Er gilt einmal, eine Stunde lang.",
        ),
        button=Link(t("Set password", de="Passwort festlegen"), make_link(tx, "reset", user.id, lifetime=HOUR)),
        footer=t(
            "If you did not ask for it, ignore this mail. Your password stays as it is.",
            de="Wenn du nicht darum gebeten hast, ignoriere diese E-Mail. Dein Passwort bleibt, wie es ist.",
        ),
    )
    return by_mail(letter)
