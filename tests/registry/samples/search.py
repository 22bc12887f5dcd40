def search(world):
    workspace = world.anna.workspace_list()["workspaces"][0]["id"]
    channel = world.anna.channel("plans")
    world.anna.say(channel, "The plan")
    return world.anna, {"query": "plan", "workspace_id": workspace, "channel_id": channel, "user_id": world.anna.id}


def grow_search(world, arguments, n):
    world.anna.say(
        arguments["channel_id"], f"Plan {n}", file_ids=[world.anna.file_upload(name="a", text="a")["file"]["id"]]
    )
