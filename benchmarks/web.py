"""The web app in Chromium: what its first load weighs, and how long a click takes to show."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from benchmarks import report
from benchmarks.cache import progress
from benchmarks.data.size import Size
from benchmarks.installation import Backend, installation
from tests.support.browser.screens import Screens
from tests.support.client import Client
from tests.support.transports import Server, environment

CHANNELS_A_ROUND = 10
# A person reads for a moment, and meanwhile the page finishes what the last click began.
PAUSE_MILLISECONDS = 400

# Gives the milliseconds from the next press, or from the page's start, until a frame that shows `wanted` is painted.
_WATCH = """(path, wanted) => new Promise((resolve) => {
    let pressed = 0;
    addEventListener("pointerdown", (event) => { pressed = event.timeStamp }, { capture: true, once: true });
    const look = () => {
        const shown = location.pathname.startsWith(path) && document.querySelector(wanted);
        if (shown) scheduler.postTask(() => resolve(performance.now() - pressed), { priority: "user-blocking" });
        else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
})"""
_MESSAGES = "main :is([data-message], .beginning)"
_LOADED = "main:has(h1):not(:has(.spinner))"
_CODE_BYTES = """() => performance.getEntriesByType("resource")
    .filter(({ name }) => /\\.(js|css)$/.test(name)).reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""


def time_web(
    chromium: Browser, cache: Path, backend: Backend, size: Size, rounds: int, only: Sequence[str] = ()
) -> Iterator[str]:
    """Gives the report, paragraph by paragraph. `only` has the paths of screens that the sidebar lists."""
    yield f"{report.machine()} Chromium {chromium.version}.\n"
    times: defaultdict[str, list[float]] = defaultdict(list)
    with installation(cache, backend, size) as installed:
        admin = Client(None, None, installed.team.account_id, installed.team.admin)
        screens = Screens(chromium, installed)
        screens.server = server = Server(environment(installed.site.settings))
        try:
            for number in range(rounds):
                progress(f"Round {number + 1} of {rounds} on {backend}, {size.name}")
                page = screens.open(admin, "about:blank")
                code_bytes = _first_load(page, screens.address(admin), times)
                if only:
                    _open_each(page, [screens.address(admin, screen) for screen in only], times)
                else:
                    _click_around(page, number, times)
                page.close()
        finally:
            errors = screens.close()
            server.stop()
        database = report.durability(installed.site)
    if errors:
        raise SystemExit("\n".join(["The console shows errors:", *errors]))
    yield f"The first load is {code_bytes / 1000:.1f} kB of compressed JS and CSS.\n"
    yield f"{database}, the {size.name} account. Until it is painted, in ms.\n"
    yield report.table(
        ["opening", "times", "median", "slowest"],
        ([name, str(len(ms)), f"{statistics.median(ms):.0f}", f"{max(ms):.0f}"] for name, ms in times.items()),
    )


def _first_load(page: Page, address: str, times: defaultdict[str, list[float]]) -> int:
    page.add_init_script(f"window.painted = ({_WATCH})({address!r}, {_MESSAGES!r})")
    page.goto(address)
    page.locator(_MESSAGES).first.wait_for()
    times["the app, with an empty cache"].append(page.evaluate("painted"))
    return int(page.evaluate(_CODE_BYTES))


def _click_around(page: Page, round_number: int, times: defaultdict[str, list[float]]) -> None:
    page.wait_for_timeout(PAUSE_MILLISECONDS)  # The sidebar's last channels come after the first frame.
    channels = _paths(page.locator(".nav-group a:not([aria-current])"))
    start = round_number * CHANNELS_A_ROUND % len(channels)
    for path in (channels[start:] + channels[:start])[:CHANNELS_A_ROUND]:
        times["a channel not yet visited"].append(_click(page, _link(page, path), path, _MESSAGES))
    _open_each(page, _paths(page.locator(".sidebar-scroll > ul a")), times)
    times["the switcher"].append(_click(page, page.get_by_role("button", name="Go to"), "/", "[role=option]"))
    page.keyboard.press("Escape")
    page.locator(".sidebar-button").last.click()
    times["`settings`"].append(_click(page, page.get_by_role("menuitem", name="Settings"), "/", f"{_LOADED} nav"))
    _open_each(page, _paths(page.locator(".settings-nav a:not([aria-current])")), times)


def _open_each(page: Page, paths: list[str], times: defaultdict[str, list[float]]) -> None:
    for path in paths:
        name = path.split("/", 3)[3]
        if not _link(page, path).count():
            raise SystemExit(f"The sidebar has no screen with the path {name}.")
        times[f"`{name}`"].append(_click(page, _link(page, path), path, _LOADED))


def _paths(links: Locator) -> list[str]:
    return list(links.evaluate_all("links => links.map((link) => link.pathname)"))


def _link(page: Page, path: str) -> Locator:
    return page.locator(f'nav a[href="{path}"]')


def _click(page: Page, target: Locator, path: str, wanted: str) -> float:
    target.hover()
    page.wait_for_timeout(PAUSE_MILLISECONDS)
    page.evaluate(f"() => {{ window.took = 0; ({_WATCH})({path!r}, {wanted!r}).then((ms) => {{ took = ms }}) }}")
    page.mouse.down()
    page.mouse.up()
    return float(page.wait_for_function("() => took", polling=200).json_value())
