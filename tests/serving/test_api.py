import threading
import time
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from tests.fixtures import BOOKING_SCRIPT


def start(client):
    return f"/v1/conversations/{client.post('/v1/conversations').json()['id']}"


def send(client, conversation, text):
    return client.post(f"{conversation}/messages", json={"text": text})


def official(client, key="unused"):
    return openai.OpenAI(base_url=f"{client.base_url}/v1", api_key=key, max_retries=0)


def complete(api, history, text, **options):
    messages = [*history, {"role": "user", "content": text}]
    reply = api.chat.completions.create(model="jtod", messages=messages, **options)
    if options.get("stream"):
        content = "".join(chunk.choices[0].delta.content or "" for chunk in reply)
    else:
        content = reply.choices[0].message.content
    return [*messages, {"role": "assistant", "content": content}]


def test_conversations_have_their_own_state(served):
    client = served()
    assert client.get("/health").json() == {"status": "ready", "waiting": 0}
    assert "/v1/chat/completions" in client.get("/openapi.json").json()["paths"]
    bike, cabin = start(client), start(client)
    found = send(client, bike, BOOKING_SCRIPT[0]).json()
    assert (found["match_count"], found["matches"][0]["name"]) == (3, "Swift")
    assert list(send(client, cabin, "A cabin by the lake, please.").json()["state"]) == ["cabin"]
    assert send(client, bike, "How much is it?").json()["text"] == "It costs 30 a day."
    assert client.delete(bike).status_code == 204
    assert send(client, bike, "Hello").status_code == 404


@pytest.mark.parametrize("stream", [False, True])
def test_the_official_client_gets_the_bots_replies(served, bot, stream):
    api, history = official(served()), [{"role": "system", "content": "Be brief."}]
    assert [model.id for model in api.models.list()] == ["jtod"]
    for text in BOOKING_SCRIPT:
        history = complete(api, history, [{"type": "text", "text": text}], stream=stream)
    bot.booked.clear()
    chat = bot.chat()
    assert [m["content"] for m in history[2::2]] == [chat.send(t).text for t in BOOKING_SCRIPT]
    with pytest.raises(openai.BadRequestError, match="last message must be the user's"):
        api.chat.completions.create(model="jtod", messages=history)


def test_twins_book_once_each_and_retries_and_replays_never(served, bot):
    api = official(served())
    twins = [complete(api, [], BOOKING_SCRIPT[0]) for _ in range(2)]
    first, second, retried = (complete(api, h, BOOKING_SCRIPT[2]) for h in [*twins, twins[1]])
    assert (first[-1]["content"][-3:], second[-1]["content"][-3:], retried) == (
        "R1.",
        "R2.",
        second,
    )
    restarted = official(served())
    history = complete(restarted, first, "How much is it?")
    assert history[-1]["content"] == "It costs 30 a day."
    assert (
        "will not book it again" in complete(restarted, history, BOOKING_SCRIPT[2])[-1]["content"]
    )
    assert len(bot.booked) == 2


def test_a_named_user_books_once_whatever_is_sent_again(served, bot):
    api = official(served())
    for _ in range(2):
        twins = [complete(api, [], BOOKING_SCRIPT[0], user="one") for _ in range(2)]
        for history in twins:
            assert "R1" in complete(api, history, BOOKING_SCRIPT[2], user="one")[-1]["content"]
    assert len(bot.booked) == 1


def test_other_pages_and_names_are_refused(served):
    client = served()
    for headers, status in [
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.example", "Origin": "http://elsewhere.example"}, 403),
        ({"Origin": str(client.base_url)}, 201),
        ({"Host": "localhost:8000"}, 201),
    ]:
        assert client.post("/v1/conversations", headers=headers).status_code == status, headers
    assert client.get("/").headers["x-frame-options"] == "DENY"


def test_a_token_guards_the_api(served):
    client = served(token="s3cret")
    assert (client.post("/v1/conversations").status_code, client.get("/health").status_code) == (
        401,
        200,
    )
    with pytest.raises(openai.AuthenticationError):
        official(client, "wrong").models.list()
    assert "Swift" in complete(official(client, "s3cret"), [], BOOKING_SCRIPT[0])[-1]["content"]


def test_what_is_too_large_or_malformed_is_refused(served):
    client = served()
    path, as_json = f"{start(client)}/messages", {"Content-Type": "application/json"}
    unseen = [{"role": "user", "content": "Hello"}] * 102
    for response, status, cause in [
        (client.post(path, json={"text": "a" * 2001}), 422, "2000 characters"),
        (client.post(path, json={"txt": "a"}), 422, "text: Field required"),
        (client.post(path, content=b"{", headers=as_json), 422, "JSON"),
        (client.post(path, content=b" " * (2**20 + 1)), 413, "1048576 bytes"),
        (client.post(path, content=iter([b" " * 2**19] * 3), headers=as_json), 413, "bytes"),
        (client.post("/v1/chat/completions", json={"messages": unseen}), 413, "100 user messages"),
    ]:
        assert (response.status_code, cause in response.json()["error"]["message"]) == (
            status,
            True,
        )


def test_conversations_are_limited_and_expire(served):
    client = served(max_conversations=1, idle_seconds=1)
    conversation = start(client)
    assert client.post("/v1/conversations").status_code == 503
    time.sleep(1.1)
    assert send(client, conversation, "Hello").status_code == 404
    assert client.post("/v1/conversations").status_code == 201


def test_a_slow_booking_holds_up_no_other_and_the_queue_is_limited(served, bot):
    entered, release = threading.Semaphore(0), threading.Event()
    bot.book = lambda _: entered.release() or (release.wait(60) and "R1")
    client = served(max_queue=2)
    first, second, third = (start(client) for _ in range(3))
    with ThreadPoolExecutor() as threads:
        held = []
        for conversation in (first, second):
            assert send(client, conversation, BOOKING_SCRIPT[0]).status_code == 200
            held.append(threads.submit(send, client, conversation, BOOKING_SCRIPT[2]))
            assert entered.acquire(timeout=60)
        statuses = [send(client, each, "Hello").status_code for each in (first, third)]
        release.set()
    assert statuses == [409, 503]
    assert all("R1" in each.result().json()["text"] for each in held)
