from benchmarks.cases import case
from benchmarks.cases.messages import some_post
from benchmarks.trial import Trial


@case("chat_list_channels")
async def list_channels(trial: Trial) -> None:
    assert (await trial.timed(some_post(trial).author))["channels"][0]["name"] == "general"


@case("chat_start_dm")
async def start_dm(trial: Trial) -> None:
    caller, partner = trial.people(2)
    assert (await trial.timed(caller, user_id=partner.handle))["channel"]["channel_type"] == "direct"


@case("chat_start_group")
async def start_group(trial: Trial) -> None:
    caller, *others = trial.people(4)
    handles = sorted(other.handle for other in others)
    group = (await trial.timed(caller, user_ids=handles))["channel"]
    assert [member["handle"] for member in group["members"]] == handles


@case("chat_update_channel")
async def describe_channel(trial: Trial) -> None:
    post, description = some_post(trial), " ".join(trial.prose.words(8))
    result = await trial.timed(post.author, channel_id=post.channel_id, description=description)
    assert result["channel"]["description"] == description


@case("chat_update_members", "join")
async def join_channel(trial: Trial) -> None:
    caller = trial.person()
    await trial.call(caller, "chat_update_members", channel_id="#general", remove=[caller.handle])
    assert (await trial.timed(caller, channel_id="#general", add=[caller.handle]))["ok"]


@case("chat_create_channel")
async def create_channel(trial: Trial) -> None:
    (caller, *others), name = trial.people(4), trial.new_name()
    result = await trial.timed(caller, workspace_id="General", name=name, user_ids=[other.handle for other in others])
    assert result["channel"]["name"] == name
