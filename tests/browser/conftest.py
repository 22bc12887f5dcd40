"""Tests in Chromium. They run on SQLite alone, unless they are marked `both_databases`.

    def test_something(world, screens):
        page = screens.open(world.anna, "settings/profile", language="de", scheme="dark", size=PHONE)
        expect(page.get_by_role("heading", name="Profil")).to_be_visible()
        check_accessibility(page)

An error in any page's console fails the test. So does a failed request that `screens.expect_failed` has not named.
"""

import fcntl
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from kollege.interfaces.web.pages import BUNDLE
from tests.support.needs import need
from tests.support.screens import PATIENCE, WEB, Screens

expect.set_options(timeout=PATIENCE)


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    if not metafunc.definition.get_closest_marker("both_databases"):
        metafunc.definition.add_marker("one_database")


@pytest.fixture(scope="session")
def _bundle():
    page = BUNDLE / "index.html"
    with (WEB / "build.py").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test processes share the bundle.
        sources = [WEB / "index.html", WEB / "build.py", WEB / "package-lock.json"]
        sources += [path for folder in ("src", "public", "worker") for path in (WEB / folder).rglob("*.*")]
        newest = max(source.stat().st_mtime for source in sources if source.name != "operations.ts")
        is_fresh = page.exists() and page.stat().st_mtime >= newest
        subprocess.run([sys.executable, lock.name, *(["tools"] if is_fresh else [])], check=True)


@pytest.fixture(scope="package")
def chromium(_bundle):
    """Closed after the last of these tests, since Playwright keeps an event loop running in the main thread."""
    program = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*offline, "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def screens(chromium, world):
    screens = Screens(chromium, world)
    yield screens
    errors = screens.close()
    assert not errors, "\n".join(["The console shows errors:", *errors])
