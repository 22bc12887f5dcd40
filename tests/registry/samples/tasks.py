def _general(world):
    return world.anna.workspace_list()["workspaces"][0]["id"]


def _task(world, **fields):
    return world.anna.task_create(workspace_id="General", title="Plan", **fields)["task"]["id"]


def _upload(world):
    return world.anna.file_upload(name="plan.txt", text="Plan")["file"]["id"]


def _fields(world):
    world.anna.workspace_update_members(workspace_id="General", add=[world.gus.id])
    return {
        "workspace_id": _general(world),
        "title": "Launch",
        "assignee": world.ben.id,
        "parent_id": _task(world),
        "blocked_by": [_task(world)],
        "shared_with": [world.gus.id],
        "from_message": world.anna.say("#general", "Launch?"),
        "file_ids": [_upload(world)],
    }


def _comment(world):
    return world.anna.task_comment(task_id=_task(world), body="Soon")["comment"]["id"]


def task_create(world):
    return world.anna, _fields(world)


def task_update(world):
    return world.anna, {"task_id": _task(world), "comment": "Changed", **_fields(world)}


def task_update__placed(world):
    return world.ben, {"before": _task(world), "task_id": _task(world)}


def task_update__placed_below(world):
    return world.ben, {"task_id": _task(world), "after": _task(world)}


def task_update_many(world):
    return world.anna, {"task_ids": [_task(world), _task(world)], "status": "done", "assignee": world.ben.id}


def task_get(world):
    return world.anna, {"task_id": _task(world), "include_history": True}


def task_list(world):
    return world.anna, {"workspace_id": _general(world), "parent_id": _task(world), "assignee": world.ben.id}


def task_list_cards(world):
    return task_list(world)


def task_list_labels(world):
    _task(world, labels=["bug"])
    return world.anna, {}


def task_claim(world):
    return world.scout, {"task_id": _task(world), "workspace_id": _general(world)}


def task_comment(world):
    task = _task(world)
    world.ben.task_comment(task_id=task, body="When?")
    ack = [item["id"] for item in world.anna.inbox()]
    return world.anna, {"task_id": task, "body": "Monday", "file_ids": [_upload(world)], "ack": ack}


def task_edit_comment(world):
    return world.anna, {"comment_id": _comment(world), "body": "Later"}


def task_delete_comment(world):
    return world.anna, {"comment_id": _comment(world)}


def task_comment__to_guests(world):
    return world.ben, {"task_id": _task(world), "body": "Monday", "to_guests": True}


def task_update__label(world):
    return world.ben, {"task_id": _task(world), "labels": ["new"]}


def task_follow(world):
    return world.ben, {"task_id": _task(world), "following": True}


def task_remove_file(world):
    file = _upload(world)
    return world.anna, {"task_id": _task(world, file_ids=[file]), "file_id": file}


def account_update_member__with_a_successor(world):
    _task(world, assignee=world.ben.id)
    return world.anna, {"user_id": world.ben.id, "active": False, "reassign_to": world.cleo.id}


def grow_task_list(world, arguments, n):
    _task(world, parent_id=arguments["parent_id"], assignee=world.ben.id, labels=[f"l{n}"], blocked_by=[_task(world)])


def grow_task_list_cards(world, arguments, n):
    grow_task_list(world, arguments, n)


def grow_task_get(world, arguments, n):
    world.member(f"writer{n}").task_comment(task_id=arguments["task_id"], body="Hello")
    _task(world, parent_id=arguments["task_id"], blocked_by=[arguments["task_id"]])
