def search(world):
    workspace = world.anna.workspace_list()["workspaces"][0]["id"]
    channel = world.anna.channel("plans")
    world.anna.say(channel, "The plan")
    return world.anna, {"query": "plan", "workspace_id": workspace, "channel_id": channel, "user_id": world.anna.id}
