def _general(world):
    return world.anna.workspace_list()["workspaces"][0]["id"]


def _page(world, title="Handbook", **fields):
    return world.anna.page_write(workspace_id="General", title=title, body="Be kind.", **fields)["page"]["id"]


def _revised(world):
    page = _page(world)
    world.anna.page_write(page_id=page, body="Be brief.")
    return page


def _upload(world):
    return world.anna.file_upload(name="plan.md", text="# Plan\n\nSoon.")["file"]["id"]


def page_write(world):
    world.anna.workspace_update_members(workspace_id="General", add=[world.gus.id])
    places = {"workspace_id": _general(world), "parent_id": _page(world), "shared_with": [world.gus.id]}
    return world.anna, {"title": "Launch", "body": "On Monday.", **places}


def page_write__appending(world):
    return world.ben, {"page_id": _page(world), "append": "And be on time."}


def page_attach(world):
    return world.anna, {"page_id": _page(world), "file_ids": [_upload(world)]}


def page_import(world):
    return world.anna, {"workspace_id": _general(world), "parent_id": _page(world), "file_id": _upload(world)}


def page_update(world):
    return world.ben, {"page_id": _page(world), "workspace_id": _general(world), "parent_id": _page(world, "Rules")}


def page_update__archiving(world):
    return world.ben, {"page_id": _page(world), "archived": True}


def page_delete(world):
    page = _page(world)
    world.anna.page_update(page_id=page, archived=True)
    return world.browser(world.anna), {"page_id": page}


def page_remove_file(world):
    page, file = _page(world), _upload(world)
    world.anna.page_attach(page_id=page, file_ids=[file])
    return world.anna, {"page_id": page, "file_id": file}


def page_get(world):
    return world.ben, {"page_id": _page(world)}


def page_list(world):
    return world.ben, {"workspace_id": _general(world)}


def page_list_archived(world):
    return page_list(world)


def page_list_branches(world):
    top = _page(world)
    _page(world, "Rules", parent_id=top)
    return world.browser(world.ben), {"unfolded": [top]}


def page_list_versions(world):
    return world.ben, {"page_id": _page(world)}


def page_get_version(world):
    return world.ben, {"page_id": _revised(world), "version": 2}


def page_restore(world):
    return world.ben, {"page_id": _revised(world), "to_version": 1}


def page_preview(world):
    return world.browser(world.ben), {"body": "**Soon**"}


def page_combine(world):
    return world.browser(world.ben), {"base": "a", "theirs": "a\nb", "mine": "c\na"}


def page_give_to_agent(world):
    return world.browser(world.anna), {"user_id": world.scout.id, "page_id": _page(world), "use": "memory"}


def page_list_for_agent(world):
    return world.browser(world.anna), {"user_id": world.scout.id}


def grow_page_list(world, arguments, n):
    return _page(world, f"Page {n}")


def grow_page_list_archived(world, arguments, n):
    world.anna.page_update(page_id=_page(world, f"Page {n}"), archived=True)


def grow_page_list_branches(world, arguments, n):
    return _page(world, f"Page {n}", parent_id=arguments["unfolded"][0])


def grow_page_list_versions(world, arguments, n):
    world.member(f"writer{n}").page_write(page_id=arguments["page_id"], append="More.")
