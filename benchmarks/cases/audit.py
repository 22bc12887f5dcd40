from benchmarks.cases import case
from benchmarks.trial import Trial


@case("audit_list")
async def newest(trial: Trial) -> None:
    assert len(await trial.timed_rows(trial.team.admin, "entries", 50)) == 50


@case("audit_list", "a tool that was never called")
async def never_called(trial: Trial) -> None:
    assert (await trial.timed(trial.team.admin, tool="sign_in"))["entries"] == []


@case("audit_list", "an owner's agents")
async def own_agents(trial: Trial) -> None:
    agent = trial.random.choice(trial.team.agents)
    await trial.call(agent, "workspace_list")
    assert (await trial.timed(trial.team.owner_of(agent), limit=10))["entries"]
