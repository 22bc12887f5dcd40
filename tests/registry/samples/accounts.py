def _workspace(world):
    return world.anna.workspace_create(name="Website", restricted=True)["workspace"]["id"]


def whoami(world):
    return world.anna, {}


def user_update(world):
    return world.anna, {"name": "Anna Berg", "time_zone": "Europe/Berlin", "status": "away"}


def account_find_members(world):
    return account_list_members(world)


def grow_account_find_members(world, arguments, n):
    grow_account_list_members(world, arguments, n)


def account_list_members(world):
    return world.anna, {"workspace_id": _workspace(world)}


def account_update(world):
    return world.anna, {"name": "Acme GmbH"}


def account_update_member(world):
    return world.anna, {"user_id": world.ben.id, "roles": ["employer"]}


def account_add_agent(world):
    return world.anna, {"handle": world.unique("helper"), "name": "Helper", "owner": world.ben.id}


def account_update_agent(world):
    return world.anna, {"user_id": world.scout.id, "owner": world.ben.id}


def workspace_list(world):
    return world.anna, {}


def workspace_create(world):
    return world.anna, {"name": "Website", "key": "WEB"}


def workspace_update(world):
    return world.anna, {"workspace_id": _workspace(world), "name": "Shop"}


def workspace_update_members(world):
    return world.anna, {"workspace_id": _workspace(world), "add": [world.ben.id], "remove": [world.cleo.id]}


def grow_whoami(world, arguments, n):
    world.twin()


def grow_account_list_members(world, arguments, n):
    world.anna.workspace_update_members(**arguments, add=[world.member(f"agent{n}", owner=world.anna).id])


def grow_workspace_list(world, arguments, n):
    world.anna.workspace_create(name=f"Client {n}")
