from benchmarks.cases import case
from benchmarks.trial import Trial


async def _new_invitation(trial: Trial) -> str:
    invited = await trial.call(trial.team.admin, "account_invite", channel_ids=["#general"])
    return str(invited["invitation"]["id"])


@case("account_invite")
async def invite(trial: Trial) -> None:
    email = f"{trial.new_name()}@example.com"
    assert (await trial.timed(trial.team.admin, email=email, channel_ids=["#general"]))["invitation"]["email"] == email


@case("account_list_invitations")
async def list_invitations(trial: Trial) -> None:
    newest = await _new_invitation(trial)
    assert (await trial.timed(trial.team.admin))["invitations"][0]["id"] == newest


@case("account_revoke_invitation")
async def revoke(trial: Trial) -> None:
    assert (await trial.timed(trial.team.admin, invitation_id=await _new_invitation(trial)))["ok"]
