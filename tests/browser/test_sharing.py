from playwright.sync_api import expect

from tests.support.screens import PHONE, check_accessibility
from tests.support.tasks import comments, new_task


def test_earlier_comments_are_shown_to_a_new_guest_only_on_request(world, screens):
    anna, otto = world.anna, world.member("otto", guest=True)
    anna.workspace_update_members(workspace_id="General", add=["otto", world.gus.handle])
    key = new_task(anna, shared_with=["gus"])
    anna.task_comment(task_id=key, body="For Gus", to_guests=True)
    page = screens.open(anna, f"tasks/{key}", language="de", size=PHONE)
    page.get_by_role("button", name="Mit einem Gast teilen").click()
    page.get_by_role("option", name="Otto").click()
    expect(page.get_by_text("@otto kann frühere Kommentare nicht lesen.")).to_be_visible()
    check_accessibility(page)
    assert comments(otto, key) == []

    page.get_by_role("button", name="Zeigen …").click()
    page.get_by_role("button", name="Zeigen", exact=True).click()
    expect(page.get_by_text("hat @otto die früheren Kommentare an Gäste gezeigt")).to_be_visible()
    expect(page.get_by_text("nicht lesen")).to_have_count(0)
    assert comments(otto, key) == ["For Gus"]
