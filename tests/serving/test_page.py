"""The chat page and the OpenAPI page, in a real browser."""

import threading
from types import SimpleNamespace

import pytest

from tests.browser import expect
from tests.fixtures import BOOKING_SCRIPT
from tests.serving.pages import (
    MARKUP,
    button,
    expect_in_view,
    hold_next_request,
    lose_next_reply,
    say,
    shown,
    submit,
)

ROAD_BIKE, HOW_MUCH, BOOK_IT = BOOKING_SCRIPT


@pytest.fixture
def provider(bot):
    """A booking function that answers once its `release` is set."""
    slow = SimpleNamespace(entered=threading.Event(), release=threading.Event())
    bot.bookings.book = lambda r: slow.entered.set() or (slow.release.wait(60) and bot.booked(r))
    yield slow
    slow.release.set()


def begin_booking(page, provider):
    say(page, ROAD_BIKE)
    say(page, BOOK_IT)
    submit(page, "Yes")
    assert provider.entered.wait(60)


def test_it_says_what_it_is_for_and_explains_what_it_shows(visit, served):
    page = visit(served())
    expect_in_view(page, "#topics", "A bike, out of 20. You can search by kind or gears, ask for")
    expect(page.get_by_label("Message", exact=True)).to_be_focused()
    page.locator("#examples button").first.dblclick()
    expect(page.locator("#log .bot")).to_have_count(1)
    assert shown(page)[0] == "I am looking for a road bike."
    say(page, ROAD_BIKE)
    expect(page.locator("#matches th")).to_have_text(["name", "kind", "gears", "price", "depot"])
    expect(page.locator("#matches .offered td:first-child")).to_have_text(["Swift on offer"])
    assert page.locator("#matches").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    expect(page.get_by_text("Spans")).to_be_hidden()
    page.get_by_role("switch").check()
    expect(page.locator("#insides h3 + .hint:visible")).to_have_count(3)
    for panel, text in [
        ("state", "bike\tkind\troad"),
        ("acts", "recommend\tname"),
        ("spans", "road"),
    ]:
        assert text in page.locator(f"#{panel}").inner_text()
    say(page, "Another one")
    expect(page.locator("#matches .offered td:first-child")).to_have_text(["Road King on offer"])
    say(page, MARKUP)
    assert (shown(page)[-2], page.locator("img").count()) == (MARKUP, 0)
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):  # to New conversation
        page.keyboard.press(key)
    expect(page.locator("#log p, td")).to_have_count(0)
    expect(page.get_by_label("Message", exact=True)).to_be_focused()


def test_a_conversation_outlasts_a_reload_a_link_expiry_and_a_restart(visit, served, restart, bot):
    client = served()
    page = visit(client)
    say(page, ROAD_BIKE)
    page.keyboard.type("Half a tho")
    page.reload()
    expect(page.get_by_label("Message", exact=True)).to_have_value("Half a tho")
    with page.expect_request("**/messages") as sent:
        assert say(page, HOW_MUCH) == "It costs 30 a day."
    assert client.delete(sent.value.url.removesuffix("/messages")).status_code == 204  # as expiry
    assert say(page, BOOK_IT).startswith("Shall I book Swift")
    client.cut_off()
    client = restart(port=client.base_url.port)
    assert "R1" in say(page, "Yes")
    before = shown(page)
    page.get_by_role("link", name="API").click()
    page.get_by_role("link", name="chat page").wait_for()
    page.go_back()
    other_tab = visit(client)
    for each in (page, other_tab):
        expect(each.locator("#log p")).to_have_text(before)
        expect(each.locator("#matches .offered")).to_contain_text("Swift")
        expect_in_view(each, "#bookings", "R1")
    say(other_tab, HOW_MUCH)
    expect(page.locator("#log p")).to_have_count(len(before) + 2)
    assert len(bot.booked) == 1


def test_a_booking_in_flight_is_shown_after_a_reload(visit, served, provider, bot):
    page = visit(served())
    begin_booking(page, provider)
    page.reload()
    expect_in_view(page, "#log .waiting", "…")
    provider.release.set()
    expect(page.locator("#log .bot").last).to_contain_text("R1")
    assert (len(shown(page)), len(bot.booked)) == (6, 1)


def test_a_restart_during_a_booking_books_once(visit, served, restart, provider, bot):
    client = served()
    page = visit(client)
    begin_booking(page, provider)
    client.cut_off()
    expect_in_view(page, "#problem", "The server cannot be reached. You can try again")
    restart(port=client.base_url.port)
    expect_in_view(page, "#bookings", "waiting for the provider to answer about Swift for Monday")
    provider.release.set()
    expect_in_view(page, "#bookings", "Your reference is R1")
    page.reload()
    button(page, "Try again").click()
    expect(page.locator("#log .bot").last).to_contain_text("R1")
    assert (len(shown(page)), len(bot.booked)) == (6, 1)


def test_a_new_conversation_need_not_wait_and_still_shows_the_booking(visit, served, provider):
    page = visit(served())
    begin_booking(page, provider)
    button(page, "New conversation").click()
    assert "Try Otter Lodge" in say(page, "A cabin by the lake")
    provider.release.set()
    expect_in_view(page, "#bookings", "Your reference is R1")
    assert len(shown(page)) == 2
    button(page, "Remove earlier ones from this page").click()
    expect(page.locator("#booked")).to_be_hidden()


def test_a_slow_reply_is_awaited_in_view_and_times_out(visit, served):
    page = visit(served())
    for _ in range(2):
        say(page, "A road bike, " + "please " * 150)
    page.clock.install()
    hold_next_request(page, "messages")
    submit(page, HOW_MUCH)
    expect_in_view(page, "#log .waiting", "…")
    submit(page, "Hello?")
    expect_in_view(page, "#problem", "Please wait")
    page.clock.fast_forward(31_000)
    expect_in_view(page, "#problem", "took too long")
    button(page, "Try again").click()
    expect_in_view(page, "#log p:last-child", "It costs 30 a day.")
    expect(page.get_by_label("Message", exact=True)).to_have_value("Hello?")


def test_a_lost_reply_is_one_turn_if_sent_again_and_none_if_not(visit, served, bot):
    page = visit(served())
    say(page, ROAD_BIKE)
    lose_next_reply(page, "messages")
    submit(page, "Another one")
    expect(button(page, "Try again")).to_be_visible()
    second = say(page, "Another one")
    assert "Road King" in second and "Greyhound" not in second
    lose_next_reply(page, "messages")
    submit(page, BOOK_IT)
    expect(button(page, "Try again")).to_be_visible()
    say(page, "Yes")  # not to the read-back, which was never shown
    assert (len(shown(page)), bot.booked) == (6, [])


def test_a_second_tab_waits_for_the_first_and_takes_over_from_it(visit, served):
    client = served()
    page, other_tab = visit(client), visit(client)
    lose_next_reply(page, "messages")
    submit(page, ROAD_BIKE)
    button(other_tab, "Try again").click()
    expect(page.locator("#log .bot")).to_have_count(1)
    expect(button(page, "Try again")).to_be_hidden()

    other_tab.clock.install()
    hold_next_request(page, "messages")
    submit(page, HOW_MUCH)
    expect_in_view(other_tab, "#log .waiting", "…")
    submit(other_tab, "Another one")  # it must not push the other message out
    expect_in_view(other_tab, "#problem", "Please wait")
    page.goto("about:blank")
    other_tab.clock.fast_forward(31_000)
    button(other_tab, "Try again").click()
    expect_in_view(other_tab, "#log p:last-child", "It costs 30 a day.")


def test_errors_are_in_plain_words_beside_their_control(visit, served):
    client = served(token="5 € voilà")
    assert "Swift" not in client.get("/").text
    page = visit(client)
    for cause, token in [("needs a token", "€"), ("not the right token", "5 € voilà")]:
        expect_in_view(page, "#access", cause)
        page.keyboard.type(token + "\n")
    expect(page.locator("#topics li")).to_have_count(2)
    for text, cause in [("   ", "Type a message"), ("a" * 2001, "2,001 characters, and may have")]:
        submit(page, text)
        expect_in_view(page, "#problem", cause)
        expect(page.get_by_label("Message", exact=True)).to_have_value(text)
    assert shown(page) == []
    page.reload()
    say(page, "😀" * 2000)
    page.route("**/messages", lambda held: held.fulfill(status=502, body="<h1>Bad Gateway"))
    submit(page, ROAD_BIKE)
    expect_in_view(page, "#problem", "The server is not working at the moment.")
    expect(button(page, "Send")).to_be_in_viewport(ratio=1)


def test_the_openapi_page_shows_the_errors_and_needs_no_other_host(visit, served):
    page = visit(served(), "/docs")
    page.get_by_text("Send A Message").click()
    statuses = page.locator(".response .response-col_status")
    expect(statuses).to_have_text(["200", "400", "403", "404", "409", "413", "422", "503"])
    expect(page.locator(".response[data-code='422']")).to_contain_text('"error": {')
