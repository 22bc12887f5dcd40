def audit_list(world):
    return world.anna, {"user_id": world.ben.id}


def audit_export(world):
    return audit_list(world)


def audit_list_tools(world):
    return world.anna, {}


def grow_audit_list(world, arguments, n):
    world.token(world.ben).channel(f"plan-{n}")


def grow_audit_export(world, arguments, n):
    grow_audit_list(world, arguments, n)
