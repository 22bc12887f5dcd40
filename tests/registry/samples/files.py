def file_upload(world):
    return world.anna, {"name": "plan.txt", "text": "Plan"}


def file_get(world):
    file = world.anna.file_upload(name="plan.txt", text="Plan")["file"]["id"]
    world.anna.say("#general", "The plan", file_ids=[file])
    return world.anna, {"file_id": file}
