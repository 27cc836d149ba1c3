import pytest
from playwright.sync_api import expect

from cloze_site.accounts.invitations import invite
from cloze_site.accounts.passwords import reset_path
from tests.site.seeds import PASSWORD
from tests.support.browser import assert_accessible

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
PHONE = {"width": 375, "height": 700}


def assert_usable(page):
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_signing_up_and_copying_an_invitation_over_plain_http(new_page):
    page = new_page(viewport=PHONE)
    page.goto(invite(first_account=True))
    assert_usable(page)
    page.get_by_label("Email address").fill("first@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_role("link", name="Account")).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Make an invitation").click()
    assert_usable(page)
    link = page.get_by_label("Send this link").input_value()
    assert link.startswith("http://classroom.test:")
    page.get_by_role("button", name="Copy link").click()
    page.get_by_label("Who is it for?").press("ControlOrMeta+v")
    expect(page.get_by_label("Who is it for?")).to_have_value(link)


def test_the_pages_for_someone_locked_out_are_usable(new_page, teacher):
    page = new_page(viewport=PHONE)
    for path in ("/accounts/login/", "/accounts/forgotten/", reset_path(teacher), "/nowhere/"):
        page.goto(path)
        assert_usable(page)


def test_a_failed_request_is_never_silent(new_page, teacher):
    page = new_page(teacher)
    page.goto("/accounts/")
    send = "htmx.ajax('POST', '/accounts/', {swap: 'none'}).catch(() => {})"
    page.context.set_offline(True)
    page.evaluate(send)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.context.clear_cookies(name="sessionid")
    page.evaluate(send)
    expect(page.get_by_role("alert")).to_contain_text("You have been logged out")
