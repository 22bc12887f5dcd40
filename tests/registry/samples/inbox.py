def _woken(world):
    scout = world.scout
    world.anna.say(world.anna.dm(scout), "Are you there?")
    return scout


def _run(world):
    return _woken(world).inbox_lease(wait_seconds=0, lease_seconds=3600)["run"]["id"]


def inbox_wait(world):
    return _woken(world), {"wait_seconds": 0}


def inbox_ack(world):
    return world.scout, {"item_ids": [item["id"] for item in _woken(world).inbox()]}


def inbox_lease(world):
    return _woken(world), {"wait_seconds": 0}


def run_renew(world):
    return world.scout, {"run_id": _run(world)}


def run_end(world):
    return world.scout, {"run_id": _run(world), "outcome": "done"}


def account_resume_agent(world):
    return world.anna, {"user_id": world.scout.id}


def grow_inbox_wait(world, arguments, n):
    sender = world.member(f"sender{n}")
    sender.say(sender.dm(world.scout), "Hello")
