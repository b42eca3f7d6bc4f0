"""The chat page in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.fixtures import BOOKING_SCRIPT

MARKUP = "<img src=x onerror=\"document.title='x'\">"


@pytest.fixture
def visit(browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: requests.append(str(error)))
    own = ["data:", "blob:"]

    def open_page(client, path="/"):
        own.append(str(client.base_url))
        page.goto(own[-1] + path)
        return page

    yield open_page
    page.close()
    assert [url for url in requests if not url.startswith(tuple(own))] == []


def say(page, text):
    replies = page.locator("#log .bot")
    count = replies.count()
    page.keyboard.type(text + "\n")
    expect(replies).to_have_count(count + 1)
    return replies.last.inner_text()


def test_a_conversation_by_keyboard_alone(visit, served):
    page = visit(served())
    expect(page.get_by_label("Message")).to_be_focused()
    assert "Swift" in say(page, BOOKING_SCRIPT[0])
    for panel, shown in [
        ("state", "bike\tkind\troad"),
        ("matches", "Road King\troad\t22"),
        ("acts", "bike\tinform\tname"),
        ("spans", "kind\troad"),
    ]:
        assert shown in page.locator(f"#{panel}").inner_text()
    say(page, MARKUP)
    assert (page.locator("#log .user").last.inner_text(), page.locator("img").count()) == (
        MARKUP,
        0,
    )
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#log p, td")).to_have_count(0)
    expect(page.get_by_label("Message")).to_be_focused()


def test_on_a_phone_with_a_token(visit, served):
    page = visit(served(token="s3cret"))
    page.set_viewport_size({"width": 360, "height": 640})
    page.get_by_label("Message").fill(BOOKING_SCRIPT[0])
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("alert")).to_contain_text("token")
    assert "Swift" in say(page, "s3cret")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)


def test_the_openapi_page_needs_no_other_host(visit, served):
    expect(visit(served(), "/docs").get_by_text("Send A Message")).to_be_visible()
