import pytest
from playwright.sync_api import expect

from tests.support.browser.screens import PHONE, check_accessibility, check_width
from tests.support.features.pages import let_in, new_page, read
from tests.support.features.tasks import new_task


def choose(page, item, more="More for this page"):
    page.get_by_role("button", name=more).click()
    page.get_by_role("menuitem", name=item).click()


@pytest.mark.story
def test_a_page_is_written_by_two_at_once_and_restored(world, screens):
    anna, ben = world.anna, world.ben
    rules, task = new_page(anna, "Rules"), new_task(anna, "Order <b>paper</b>")
    page = screens.open(anna, "pages")
    text, shown = page.get_by_label("Text, in Markdown"), page.locator(".pages-text")
    page.get_by_role("link", name="New page").click()
    page.get_by_label("Title").fill("Office")
    text.fill(f"We open at **nine**.\n\nSee {task} and")
    page.get_by_role("button", name="Link to a page").click()
    page.get_by_role("option", name="Rules").click()
    page.get_by_role("button", name="Preview").click()
    expect(shown.get_by_role("link")).to_have_text([f"{task} Order <b>paper</b>", "Rules"])
    check_accessibility(page)
    page.get_by_role("button", name="Create page").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Office")
    ben.page_write(page_id=rules, title="House rules")
    expect(shown.get_by_role("link", name="House rules")).to_be_visible()

    page.get_by_role("link", name="Edit").click()
    first = read(anna, "Office")["body"]
    text.fill(f"{first}\n\nMine")
    page.reload()
    expect(text).to_have_value(f"{first}\n\nMine")
    ben.page_write(page_id="Office", find="nine", replace="ten")
    expect(page.locator(".pages-clash ins")).to_contain_text("ten")
    note, changes = (page.locator(part).bounding_box()["width"] for part in (".pages-clash", ".pages-changes"))
    assert changes > 0.9 * note
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Choose first which version stays.")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Combine both").click()
    expect(text).to_have_value(f"{first.replace('nine', 'ten')}\n\nMine")
    text.press("Control+Enter")
    expect(shown).to_contain_text("Mine")
    expect(shown.locator("strong")).to_have_text("ten")

    choose(page, "History")
    expect(page.locator(".pages-changes ins")).to_contain_text("Mine")
    page.get_by_role("button", name="Version 1").click()
    expect(page.locator(".pages-changes ins")).to_contain_text("nine")
    check_accessibility(page)
    page.get_by_role("button", name="Restore this version").click()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(shown.locator("strong")).to_have_text("nine")
    assert read(ben, "Office")["version"] == 4


def test_files_become_pages_that_are_moved_shared_and_archived_on_a_phone(world, screens):
    anna, gus = world.anna, let_in(world, world.gus)
    new_page(anna, "Kunden " + "Donaudampfschiff" * 6)
    page = screens.open(anna, "pages", language="de", size=PHONE)
    saved = "---\r\ntitle: Grüße\r\n---\r\nFür **Müller**\r\n".encode("utf-16")
    files = [{"name": name, "mimeType": "", "buffer": saved} for name in ("brief.md", "logo.png")]
    page.locator(".pages-group input[type=file]").set_input_files(files)
    expect(page.locator(".pages-group .note")).to_contain_text("logo.png: Das ist keine Markdown-Datei")
    check_width(page)
    page.get_by_role("link", name="Grüße").click()
    expect(page.locator(".pages-text strong")).to_have_text("Müller")

    more = "Mehr zu dieser Seite"
    choose(page, "Verschieben", more)
    page.get_by_role("option", name="Kunden").click()
    expect(page.locator(".pages-head a")).to_contain_text("Kunden")
    choose(page, "Mit einem Gast teilen", more)
    page.get_by_role("option", name="@gus").click()
    expect(page.get_by_role("button", name="Nicht mehr mit @gus teilen")).to_be_visible()
    check_accessibility(page)
    check_width(page)

    guest = screens.open(gus, "pages")
    expect(guest.locator(".pages-tree a")).to_have_text(["Grüße"])
    choose(page, "Archivieren", more)
    expect(guest.get_by_role("heading", name="No pages yet")).to_be_visible()
    page.get_by_role("button", name="Zurückholen").click()
    guest.get_by_role("link", name="Grüße").click()
    expect(guest.locator(".pages-text")).to_have_text("Für Müller")
    expect(guest.get_by_role("link", name="Edit")).to_have_count(0)


def test_an_owner_gives_an_agent_a_page_and_a_memory(world, screens):
    new_page(world.anna)
    page = screens.open(world.anna, f"settings/agents/{world.scout.id}")
    page.get_by_role("button", name="Add a page to read").click()
    page.get_by_role("option", name="Handbook").click()
    expect(page.get_by_role("button", name="Take away Handbook")).to_be_visible()
    page.get_by_role("button", name="Choose its memory").click()
    page.get_by_role("option", name="A new page in General").click()
    expect(page.get_by_role("link", name="Memory of Scout")).to_be_visible()
    check_accessibility(page)
    given = world.browser(world.anna).page_list_for_agent(user_id=world.scout.id)["pages"]
    assert [(each["title"], each["is_memory"]) for each in given] == [("Handbook", False), ("Memory of Scout", True)]


def test_the_overview_unfolds_remembers_it_and_filters_what_is_folded(world, screens):
    anna = world.anna
    rules = new_page(anna, "Rules", parent_id=new_page(anna, "Handbook"))
    new_page(anna, "Travel", parent_id=rules)
    page = screens.open(anna, "pages")
    shown = page.locator(".pages-line a")
    expect(shown).to_have_text(["Handbook"])
    page.get_by_label("Filter by title").fill("trav")
    expect(shown).to_have_text(["Travel"])
    page.get_by_label("Filter by title").fill("")

    page.get_by_role("button", name="Pages under Handbook").click()
    page.get_by_role("button", name="Pages under Rules").click()
    new_page(anna, "Leave", parent_id=rules)
    expect(shown).to_have_text(["Handbook", "Rules", "Leave", "Travel"])
    page.get_by_role("button", name="Pages under Handbook").click()
    expect(shown).to_have_text(["Handbook"])
    page.reload()
    expect(shown).to_have_text(["Handbook"])
    page.get_by_role("button", name="Pages under Handbook").click()
    expect(shown).to_have_text(["Handbook", "Rules", "Leave", "Travel"])

    screens.expect_failed("page_list_branches")
    page.route("**/page_list_branches", lambda route: route.abort())
    page.get_by_role("button", name="Pages under Rules").click()
    expect(shown).to_have_text(["Handbook", "Rules"])
    page.get_by_label("Filter by title").fill("lea")
    expect(shown).to_have_text(["Leave"])
