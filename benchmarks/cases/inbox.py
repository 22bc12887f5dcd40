from benchmarks.cases import case
from benchmarks.data.team import Member
from benchmarks.trial import Trial


async def _mentioned_person(trial: Trial) -> Member:
    author, other = trial.people(2)
    await trial.call(
        author, "chat_send_message", channel_id="#general", body=f"@{other.handle} {trial.prose.message()}"
    )
    return other


@case("inbox_wait", "with items")
async def read_inbox(trial: Trial) -> None:
    assert (await trial.timed(await _mentioned_person(trial), limit=10))["items"][0]["message"]["body"]


@case("inbox_ack")
async def acknowledge(trial: Trial) -> None:
    person = await _mentioned_person(trial)
    (item,) = (await trial.call(person, "inbox_wait", limit=1))["items"]
    assert (await trial.timed(person, item_ids=[item["id"]]))["ok"]


@case("account_resume_agent")
async def resume_agent(trial: Trial) -> None:
    agent = trial.random.choice(trial.team.agents)
    assert (await trial.timed(trial.team.owner_of(agent), user_id=agent.handle))["ok"]
