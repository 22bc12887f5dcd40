"""What is fetched ahead, and what the first frame of a long list holds."""

from playwright.sync_api import expect

from tests.support.browser.board import cards
from tests.support.features.tasks import new_task

# Notes the rows of the first frame that has any: how many, and where the outermost ones end.
FIRST_FRAME = """(rows) => {
    const look = () => {
        const boxes = [...document.querySelectorAll(rows)].map((row) => row.getBoundingClientRect());
        if (boxes.length) window.firstFrame = { count: boxes.length, top: boxes[0].top, bottom: boxes.at(-1).bottom };
        else requestAnimationFrame(look);
    };
    window.firstFrame = null;
    requestAnimationFrame(look);
}"""


def first_frame(page):
    return page.wait_for_function("() => firstFrame").json_value()


def test_long_lists_fill_the_window_in_their_first_frame_and_are_whole_soon_after(world, screens):
    anna = world.anna
    titles = [f"Row {number}" for number in range(30)]
    for title in titles:
        new_task(anna, title)
        anna.chat_send_message(channel_id="#general", body=f"{title}\n\nand more")
    page = screens.open(anna, "about:blank")
    page.add_init_script(f"({FIRST_FRAME})('[data-message]')")
    page.goto(screens.address(anna))
    messages = first_frame(page)
    assert messages["count"] < 30
    assert messages["top"] <= page.get_by_role("log").bounding_box()["y"]
    expect(page.locator("[data-message]")).to_have_count(30)
    expect(page.locator("[data-message]").last).to_be_in_viewport()

    link = page.get_by_role("link", name="Tasks", exact=True)
    with page.expect_response(lambda reply: "task_list_cards" in reply.url and "todo" in reply.request.post_data):
        link.hover()
    anna.task_update(task_id="GEN-1", title="Changed before the click")
    page.evaluate(FIRST_FRAME, ".task-card")
    link.click()
    board = first_frame(page)
    assert board["count"] < 30
    assert board["bottom"] >= page.viewport_size["height"]
    expect(cards(page, "To do")).to_have_text(["Changed before the click", *titles[1:]])


def test_the_last_channel_is_fetched_beside_the_sidebar_and_passed_over_once_it_is_left(world, screens):
    anna, ben = world.anna, world.ben
    channel = anna.chat_create_channel(workspace_id="General", name="plans", private=True)["channel"]["id"]
    anna.chat_update_members(channel_id=channel, add=[ben.id])
    anna.chat_send_message(channel_id=channel, body="Soon")
    page = screens.open(ben, f"c/{channel}")
    page.wait_for_function("id => Object.values(localStorage).includes(JSON.stringify(id))", arg=channel)
    expect(page.get_by_role("log")).to_contain_text("Soon")

    # A route that does nothing leaves its request unanswered.
    page.route("**/chat_list_joined", lambda route: None)
    with page.expect_response("**/chat_get_messages"):
        page.goto(screens.address(ben))
    expect(page.get_by_role("navigation")).to_have_count(0)

    page.goto("about:blank")
    page.unroute_all()
    page.route("**/chat_get_messages", lambda route: None)
    page.goto(screens.address(ben))
    expect(page.get_by_role("heading", level=1)).to_have_text("plans")
    expect(page.locator("[data-message]")).to_have_count(0)

    page.goto("about:blank")
    page.unroute_all()
    anna.chat_update_members(channel_id=channel, remove=[ben.id])
    screens.expect_failed("chat_get_messages")
    page.goto(screens.address(ben))
    expect(page.get_by_role("heading", level=1)).to_have_text("general")
