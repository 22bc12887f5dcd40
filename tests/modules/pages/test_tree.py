from kollege.modules.pages.editing.tree import MAX_DEPTH
from tests.support.features.chat import tables_holding, upload
from tests.support.features.pages import let_in, new_page, read, titles


def chain(client, names, **fields):
    pages = []
    for name in names:
        pages.append(new_page(client, name, parent_id=pages[-1] if pages else None, **fields))
    return pages


def test_no_move_makes_a_cycle_or_too_deep_a_tree(world):
    anna = world.anna
    top, middle, bottom = chain(anna, "ABC")
    for parent in (top, bottom):
        anna.refused("invalid", "page_update", page_id=top, parent_id=parent)
        anna.refused("invalid", "page_write", page_id=top, parent_id=parent)
    deep = chain(anna, [f"D{n}" for n in range(MAX_DEPTH - 2)])
    anna.refused("too_large", "page_update", page_id=top, parent_id=deep[-1])
    anna.page_update(page_id=middle, parent_id=deep[-1])
    anna.refused("too_large", "page_write", title="Deeper", parent_id=bottom)
    assert "parent_id" not in anna.page_update(page_id=middle, parent_id=None)["page"]
    assert read(anna, middle)["subpages"] == [{"id": bottom, "title": "C"}]


def test_a_branch_moves_whole_and_its_old_readers_hear_of_it(world):
    anna, ben, gus = world.anna, world.ben, let_in(world, world.gus)
    anna.workspace_create(name="Board", restricted=True)
    top, below = chain(anna, "AB", body="salaries")
    anna.page_write(page_id=below, shared_with=["gus"])
    anna.refused("forbidden", "page_update", page_id=top, workspace_id="Board")
    anna.page_write(page_id=below, shared_with=[])
    cursor = ben.events_list()["cursor"]
    anna.page_update(page_id=top, workspace_id="Board")

    assert ben.events_list(cursor=cursor)["events"] == [{"kind": "page.gone", "page_id": each} for each in (top, below)]
    assert (titles(ben), titles(gus), ben.search(query="salaries")["results"]) == ([], [], [])
    assert len(anna.search(query="salaries", workspace_id="Board")["results"]) == 2


def test_the_archive_gives_back_what_went_in_together(world):
    anna = world.anna
    top, middle, bottom = chain(anna, "ABC")
    anna.page_update(page_id=bottom, archived=True)
    anna.page_update(page_id=top, archived=True)
    assert (titles(anna), titles(anna, "page_list_archived")) == ([], ["A", "B", "C"])
    anna.refused("conflict", "page_write", page_id=middle, append="More")
    anna.refused("conflict", "page_write", title="New", parent_id=middle)

    usurper = new_page(anna, "A")
    anna.refused("conflict", "page_update", page_id=top, archived=False)
    anna.page_write(page_id=usurper, title="Z")
    anna.page_update(page_id=top, archived=False)
    assert titles(anna) == ["A", "B", "Z"]
    anna.page_update(page_id=top, archived=True)
    assert "parent_id" not in anna.page_update(page_id=bottom, archived=False)["page"]


def test_deleting_an_archived_branch_leaves_none_of_its_text(world):
    anna, ben = world.anna, world.ben
    file = upload(anna, "zzsecret.txt")
    top, below = chain(anna, ["zzsecret top", "zzsecret below"], body="zzsecret for @ben")
    anna.page_write(page_id=below, body="Harmless")
    anna.page_attach(page_id=below, file_ids=[file])
    world.browser(anna).refused("conflict", "page_delete", page_id=top)
    ben.page_update(page_id=top, archived=True)
    world.browser(ben).refused("forbidden", "page_delete", page_id=top)
    world.browser(anna).page_delete(page_id=top)

    assert not tables_holding(world, "zzsecret")
    anna.refused("not_found", "page_get", page_id=below)
    anna.refused("not_found", "file_get", file_id=file)
    assert anna.page_write(workspace_id="General", title="Next", body="@ben")["notified"] == ["ben"]
    assert (titles(anna, "page_list_archived"), len(ben.inbox())) == ([], 1)


def test_the_overview_lists_the_top_and_what_is_unfolded(world):
    anna, gus = world.anna, let_in(world, world.gus)
    top = new_page(anna, "A")
    middle = new_page(anna, "B", parent_id=top)
    low = new_page(anna, "C", parent_id=middle)
    anna.page_update(page_id=new_page(anna, "D", parent_id=low), archived=True)
    new_page(anna, "E", parent_id=middle)

    def branches(client, *unfolded):
        listed = world.browser(client).page_list_branches(unfolded=unfolded)["pages"]
        return {page["title"]: page["has_subpages"] for page in listed}

    assert branches(anna) == branches(anna, "page_unknown") == {"A": True}
    assert branches(anna, top, middle, low) == {"A": True, "B": True, "C": False, "E": False}

    anna.page_update(page_id=middle, add_shared_with=[gus.id])
    assert branches(gus) == branches(gus, top, middle) == {"B": False}
    anna.page_update(page_id=low, add_shared_with=[gus.id])
    assert (branches(gus), branches(gus, middle)) == ({"B": True}, {"B": True, "C": False})
