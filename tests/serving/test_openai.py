"""OpenAI's route, where only a history tells one client from another."""

import json
import random
import re
from datetime import timedelta

import openai
import pytest

from jtod.bot.orders import split_code
from tests.bot.scripted import NOW
from tests.fixtures import BOOKING_SCRIPT, EXAMPLE
from tests.serving.clients import complete, official

OPENING, _, ORDER = BOOKING_SCRIPT
BOOKED = "I have booked Swift for Monday 11 January 2027. Your reference is R{}."
BIKES = (EXAMPLE / "bikes.csv").read_text().splitlines(keepends=True)
SORTED = "".join([BIKES[0], *sorted(BIKES[1:])])


def last(history):
    return history[-1]["content"]


@pytest.fixture
def api(served):
    return official(served())


@pytest.mark.parametrize("stream", [False, True])
def test_the_official_client_gets_the_bots_replies(api, bot, stream):
    parts = ([{"type": "text", "text": text}] for text in BOOKING_SCRIPT)
    history = complete(api, [{"role": "system", "content": "Be brief."}], *parts, stream=stream)
    chat, replies = bot.chat(), [split_code(each["content"]) for each in history[2::2]]
    assert [text for text, _ in replies] == [chat.send(text).text for text in BOOKING_SCRIPT]
    assert [bool(code) for _, code in replies] == [False, False, True]
    with pytest.raises(openai.BadRequestError, match="last message must be the user's"):
        api.chat.completions.create(model="jtod", messages=history)


def test_usage_and_the_model_are_as_in_the_spec(api):
    assert list(api.models.list()) == [api.models.retrieve("jtod")]
    with pytest.raises(openai.NotFoundError):
        api.models.retrieve("other")
    request = {"model": "jtod", "messages": [{"role": "user", "content": OPENING}]}
    usage = api.chat.completions.create(**request).usage
    assert usage.total_tokens == usage.prompt_tokens + usage.completion_tokens
    assert min(usage.prompt_tokens, usage.completion_tokens) > 0
    options = {"stream": True, "stream_options": {"include_usage": True}}
    *chunks, final = api.chat.completions.create(**request, **options)
    assert ({chunk.usage for chunk in chunks}, final.choices, final.usage) == ({None}, [], usage)


@pytest.mark.parametrize("user", [{}, {"user": "one"}])
def test_the_same_words_are_another_clients_and_get_their_own_booking(api, bot, user):
    for number in (1, 2):
        assert last(complete(api, [], OPENING, ORDER, "Yes", **user)) == BOOKED.format(number)
    edited = complete(api, [], OPENING, "Book it for Friday", **user)[:-2]
    asked = complete(api, edited, ORDER, **user)
    assert not re.search(r"\bR[12]\b", last(asked))  # the random code may have those letters
    assert last(complete(api, asked, "Yes", **user)) == BOOKED.format(3)
    assert len({request.conversation for request in bot.booked}) == 3


def test_a_yes_books_once_however_it_comes_again(api, restart, bot):
    complete(api, [], OPENING)  # a visitor, who leaves
    asked = complete(api, [], OPENING, ORDER)
    booked = complete(api, asked, "Yes")
    lost = [*asked, {"role": "user", "content": "Yes"}]
    long = [*complete(api, [], OPENING) * 101, *asked]
    for each in (api, official(restart())):
        for history in (asked, lost, long, asked[-1:]):
            assert last(complete(each, history, "Yes please")) == BOOKED.format(1)
        for text in ("What was my reference?", ORDER):
            assert last(complete(each, booked, text)) == BOOKED.format(1)
    assert len(bot.booked) == 1


def test_a_yes_that_is_edited_into_a_no_is_told_what_it_did(api, bot):
    bot.bookings.cancel = lambda *_: None
    asked = complete(api, [], OPENING, ORDER)
    booked = complete(api, asked, "Yes")
    assert last(complete(api, asked, "No")).endswith("still stands.")
    assert "can not see all" in last(complete(api, booked[-2:], "What is my reference?"))
    cancelling = complete(api, booked, "Cancel it")
    for text in ("Yes", "No"):
        assert last(complete(api, cancelling, text)).startswith("I have cancelled")


def test_a_yes_after_midnight_books_the_day_that_was_read_back(api, restart, bot):
    asked = complete(api, [], OPENING, "Book it for the day after tomorrow")
    bot.bookings.now = lambda: NOW + timedelta(1)
    assert "booked Swift for Friday 8 January" in last(complete(official(restart()), asked, "Yes"))


def test_an_edited_table_changes_no_order(api, serve, edited, bot):
    offer = complete(api, [], OPENING)
    asked = complete(api, offer, ORDER)
    api = official(serve(edited(SORTED)))
    question = complete(api, offer, "Book it for Friday")
    assert last(question).startswith("Which one do you mean?")
    assert last(complete(api, question, "Swift")).startswith("Shall I book Swift for Friday 8")
    assert last(complete(api, offer, "How much is it?")).startswith("Which one do you mean?")
    without = official(serve(edited(SORTED.replace("Swift", "Shift"))))
    assert ("found no" in last(complete(without, asked, "Yes")), bot.booked) == (True, [])
    assert last(complete(api, asked, "Yes")) == BOOKED.format(1)
    assert bot.booked[0].entity["name"] == "Swift"


def test_a_history_that_was_cut_gets_a_question(api):
    history = complete(api, [], "A mountain bike", "How much is it?", "Where do I pick it up?")
    for kept in (history[-4:], history[-3:], history[-2:]):
        assert last(complete(api, kept, "Book it for Friday")).startswith("Which one do you mean?")


@pytest.mark.parametrize(
    ("old", "new"), [("Swift", "Greyhound"), (", as order .*", "?"), (r"\w+\?", "22222222?")]
)
def test_a_read_back_that_was_altered_books_nothing(api, bot, old, new):
    *earlier, asked = complete(api, [], OPENING, ORDER)
    complete(api, [*earlier, asked | {"content": re.sub(old, new, asked["content"])}], "Yes")
    assert bot.booked == []


def test_a_booking_that_failed_can_be_tried_again_after_a_replay(api, restart, bot):
    bot.bookings.book = lambda _: None
    failed = complete(api, [], OPENING, ORDER, "Yes")
    bot.bookings.book = bot.booked
    booked = complete(official(restart()), failed, ORDER, "Yes")
    assert last(booked) == BOOKED.format(1)
    assert last(complete(official(restart()), booked, "What is my reference?")) == BOOKED.format(1)


def test_an_old_yes_does_not_bring_a_cancelled_booking_back(api, restart, bot):
    cancelled = []
    bot.bookings.cancel = lambda _, reference: cancelled.append(reference)
    asked = complete(api, [], OPENING, ORDER)
    cancelling = complete(official(restart()), complete(api, asked, "Yes"), "Cancel it")
    for history in (cancelling, cancelling, asked):
        assert last(complete(api, history, "Yes")).startswith("I have cancelled")
    assert (cancelled, len(bot.booked)) == (["R1"], 1)


@pytest.mark.parametrize(
    ("key", "value"), [("title", "A road bike, please."), ("follow_ups", []), ("tags", [])]
)
def test_open_webuis_own_prompts_are_no_turns(api, bot, key, value):
    history = complete(api, [], OPENING, ORDER)
    quoted = "\n".join(f"{each['role'].upper()}: {each['content']}" for each in history)
    prompt = (
        f'### Task:\nSum it up. {"Be brief. " * 300}\nJSON format: {{ "{key}": "..." }}\n'
        f"### Chat History:\n<chat_history>\n{quoted}\nUSER: Yes\n</chat_history>"
    )
    assert (json.loads(last(complete(api, [], prompt))), bot.booked) == ({key: value}, [])
    assert last(complete(api, history, "Yes")) == BOOKED.format(1)


WORDS = [OPENING, "A mountain bike", "Another one", "How much is it?", ORDER, ORDER]
WORDS += ["Book it for Friday", "Yes", "No", "What was my reference?"]
_READ_BACK = re.compile(r"Shall I (?:also )?book (.+), as order (\w+)\?$")


@pytest.mark.parametrize("seed", range(4))
def test_each_confirmed_order_is_booked_exactly_once_and_nothing_else_is(
    served, restart, bot, seed
):
    """Clients with the same words retry, edit, cut and repeat their histories, across restarts."""
    chance, client = random.Random(seed), served(max_conversations=2)
    histories = [[] for _ in range(4)]
    references, owners = {}, {}  # by a confirmed read-back's code; by a reference

    def ask(number, history, text):
        messages = [*history, {"role": "user", "content": text}]
        count = len(bot.booked)
        response = client.post("/v1/chat/completions", json={"messages": messages})
        reply = response.json()["choices"][0]["message"]["content"]
        asked = _READ_BACK.search(last(history)) if history else None
        given = re.findall(r"reference is (R\d+)", reply)
        says_it_again = asked and given and re.search(r"Monday|Friday", asked[1])[0] in text
        if (asked and text == "Yes") or says_it_again:
            (reference,) = given
            request = bot.booked[int(reference[1:]) - 1]
            day = request.values["day"]
            assert asked[1] == f"{request.entity['name']} for {day:%A} {day.day} January 2027"
            assert references.setdefault(asked[2], reference) == reference
        else:
            assert len(bot.booked) == count
        assert all(owners.setdefault(reference, number) == number for reference in given)
        histories[number] = [*messages, {"role": "assistant", "content": reply}]

    for step in range(200):
        if step % 70 == 69:
            client = restart(max_conversations=2)
        number = chance.randrange(len(histories))
        history, text = histories[number], chance.choice(WORDS)
        if history and _READ_BACK.search(last(history)) and chance.random() < 0.7:
            text = "Yes"
        match chance.choice(["go on"] * 5 + ["retry"] * 2 + ["edit", "cut", "repeat"]):
            case _ if len(history) < 2:
                ask(number, [], OPENING)
            case "go on":
                ask(number, history, text)
            case "retry":
                ask(number, history[:-2], history[-2]["content"])
            case "edit":
                ask(number, history[: -2 * chance.randint(1, 2)], text)
            case "cut":
                ask(number, history[-chance.randint(1, 5) :], text)
            case "repeat":
                histories[number] = []
                for entry in history[-8:]:
                    if entry["role"] == "user":
                        ask(number, histories[number], entry["content"])
    assert (
        len(set(references.values())) == len({each.key for each in bot.booked}) == len(bot.booked)
    )
    assert len(bot.booked) > 3
