"""Chromium for browser tests, reaching the site as a phone would: by name, over plain HTTP."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from run import CHROMIUM_NAMES

HOST = "classroom.test"
FLAGS = [
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    # Playwright runs an event loop in this thread, which Django would mistake for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, live_server, client):
    """Opens pages that share nothing; pass ``teacher=`` for one that is logged in."""
    contexts, errors = [], []
    base_url = f"http://{HOST}:{live_server.thread.port}"

    def note_policy_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(teacher=None, **options):
        context = browser.new_context(base_url=base_url, **options)
        contexts.append(context)
        context.on("weberror", lambda failure: errors.append(failure.error))
        context.on("console", note_policy_breach)
        if teacher:
            client.force_login(teacher)
            session = client.cookies.pop("sessionid").value
            context.add_cookies([{"name": "sessionid", "value": session, "url": base_url}])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert not [(v["id"], [node["html"] for node in v["nodes"]]) for v in serious]
