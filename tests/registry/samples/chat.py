def _general(world):
    return world.anna.workspace_list()["workspaces"][0]["id"]


def _thread(world):
    """A channel, Anna's message in it, and Ben's reply."""
    channel = world.anna.channel("launch", world.ben)
    root = world.anna.say(channel, "When?")
    return channel, root, world.ben.say(channel, "Monday", thread_id=root)


def chat_start_dm(world):
    return world.anna, {"user_id": world.ben.id}


def chat_start_group(world):
    return world.anna, {"user_ids": [world.ben.id, world.cleo.id]}


def chat_list_channels(world):
    return world.anna, {"workspace_id": _general(world)}


def chat_create_channel(world):
    return world.anna, {"workspace_id": _general(world), "name": "launch", "user_ids": [world.ben.id]}


def chat_update_channel(world):
    target = world.anna.workspace_create(name="Website")["workspace"]["id"]
    return world.anna, {"channel_id": world.anna.channel("launch"), "workspace_id": target}


def chat_update_members(world):
    channel = world.anna.channel("launch", world.cleo)
    return world.anna, {"channel_id": channel, "add": [world.ben.id], "remove": [world.cleo.id]}


def chat_list_members(world):
    return world.anna, {"channel_id": world.anna.channel("launch")}


def chat_send_message(world):
    channel, root, _ = _thread(world)
    file = world.anna.file_upload(name="plan.txt", text="Plan")["file"]["id"]
    ack = [item["id"] for item in world.anna.inbox()]
    return world.anna, {"channel_id": channel, "body": "Good", "thread_id": root, "file_ids": [file], "ack": ack}


def chat_get_messages(world):
    channel, root, reply = _thread(world)
    return world.anna, {"channel_id": channel, "thread_id": root, "around": reply}


def chat_get_messages__after(world):
    channel, root, _ = _thread(world)
    return world.anna, {"channel_id": channel, "after": root, "include_replies": True}


def chat_edit_message(world):
    return world.anna, {"message_id": world.anna.say("#general", "Helo"), "body": "Hello"}


def chat_delete_message(world):
    return world.anna, {"message_id": world.anna.say("#general", "Oops")}


def chat_react(world):
    return world.anna, {"message_id": world.anna.say("#general", "Done"), "emoji": "👍"}


def chat_pin(world):
    return world.anna, {"message_id": world.anna.say("#general", "House rules")}


def chat_get_messages__pinned(world):
    channel, _, reply = _thread(world)
    world.anna.chat_pin(message_id=reply)
    return world.anna, {"channel_id": channel, "pinned": True}


def chat_star(world):
    return world.anna, {"channel_id": world.anna.dm(world.ben)}


def chat_mark_unread(world):
    return world.anna, {"message_id": world.ben.say(world.anna.dm(world.ben), "For later")}


def chat_mark_read(world):
    channel, root, reply = _thread(world)
    return world.anna, {"channel_id": channel, "thread_id": root, "message_id": reply}


def chat_mark_read__following(world):
    channel, root, _ = _thread(world)
    return world.cleo, {"channel_id": channel, "thread_id": root, "follow": True}


def chat_catch_up(world):
    _thread(world)
    return world.anna, {}


def run_start(world):
    return world.scout, {"channel_id": world.anna.channel("reports"), "prompt": "Sum up the week."}


def _post(world, channel, n, **where):
    """By a new author, with a file and a reaction."""
    author = world.member(f"author{n}")
    file = author.file_upload(name="note.txt", text="Note")["file"]["id"]
    message = author.say(channel, f"Look, @{world.anna.handle}", file_ids=[file], **where)
    author.chat_react(message_id=message, emoji="👍")
    return message


def grow_chat_list_channels(world, arguments, n):
    world.anna.channel(f"private-{n}", world.scout, private=True)


def grow_chat_list_members(world, arguments, n):
    world.anna.chat_update_members(**arguments, add=[world.member(f"agent{n}", owner=world.anna).id])


def grow_chat_get_messages(world, arguments, n):
    _post(world, arguments["channel_id"], n, thread_id=arguments["thread_id"])


def grow_chat_catch_up(world, arguments, n):
    _post(world, world.anna.channel(f"topic-{n}"), n)
