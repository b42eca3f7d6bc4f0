import threading
import time
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from tests.fixtures import BOOKING_SCRIPT
from tests.serving.clients import complete, official, send, start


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


def test_a_message_with_a_key_can_be_sent_again(served, bot):
    entered, release = threading.Event(), threading.Event()
    bot.bookings.book = lambda request: entered.set() or (release.wait(60) and bot.booked(request))
    client = served()
    conversation = start(client)
    send(client, conversation, BOOKING_SCRIPT[0])
    for _ in range(2):
        assert "Road King" in send(client, conversation, "Another one", "a").json()["text"]
    assert send(client, conversation, "Yes", "a").status_code == 422
    send(client, conversation, BOOKING_SCRIPT[2])
    with ThreadPoolExecutor() as threads:
        sent = [threads.submit(send, client, conversation, "Yes", "b") for _ in range(2)]
        assert entered.wait(60)
        assert client.get(f"{conversation}/bookings").json()[0]["status"] == "pending"
        release.set()
    assert sent[0].result().json() == sent[1].result().json()
    assert ("R1" in sent[0].result().text, len(bot.booked)) == (True, 1)


def test_a_conversation_and_its_reference_outlast_a_restart(served, restart, bot):
    client = served()
    conversation = start(client)
    turns = [
        {"text": t, "reply": send(client, conversation, t).json()["text"]} for t in BOOKING_SCRIPT
    ]
    booked = send(client, conversation, "Yes").json()["text"]  # which the client never gets

    client = restart()
    assert send(client, conversation, "Yes").status_code == 404
    (record,) = client.get(f"{conversation}/bookings").json()
    assert (record["status"], record["reference"], record["text"]) == ("booked", "R1", booked)
    assert client.put(conversation, json={"turns": turns}).status_code == 200
    assert (send(client, conversation, "Yes").json()["text"], len(bot.booked)) == (booked, 1)
    assert client.get(f"{start(client)}/bookings").json() == []
    assert client.put("/v1/conversations/1", json={"turns": []}).status_code == 422
    stored = bot.bookings.ledger.path.read_bytes().lower()
    assert b"swift" in stored and b"please" not in stored and b"mill yard" not in stored


def test_only_the_schemas_columns_are_sent(serve, edited):
    bot = edited("name,kind,gears,price,depot,cost_price\nSwift,road,18,30,Yard,SECRET\n")
    client = serve(bot)
    conversation = start(client)
    replies = [send(client, conversation, text) for text in (*BOOKING_SCRIPT, "Yes")]
    assert list(replies[0].json()["matches"][0]) == ["name", "kind", "gears", "price", "depot"]
    assert not any(
        "SECRET" in each.text for each in [*replies, client.get(f"{conversation}/bookings")]
    )
    assert bot.bookings.book[0].entity["cost_price"] == "SECRET"


def test_without_its_ledger_a_server_books_nothing_and_says_so(served, bot):
    client = served()
    conversation = start(client)
    for text in BOOKING_SCRIPT:
        send(client, conversation, text)
    bot.bookings.ledger._database.execute("PRAGMA query_only = 1")
    assert (send(client, conversation, "Yes").status_code, bot.booked) == (503, [])
    assert client.get("/health").status_code == 503
    bot.bookings.ledger._database.execute("PRAGMA query_only = 0")
    assert client.get("/health").json()["status"] == "ready"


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


def test_bookings_that_hang_fill_the_queue_only_until_their_limit(served, bot):
    entered, release = threading.Semaphore(0), threading.Event()
    bot.bookings.book = lambda _: entered.release() or (release.wait(60) and "R1")
    bot.bookings.seconds = 3
    client = served(max_queue=4)
    *hanging, other = (start(client) for _ in range(5))
    for conversation in hanging:
        for text in BOOKING_SCRIPT:
            send(client, conversation, text)
    with ThreadPoolExecutor(4) as threads:
        held = [threads.submit(send, client, conversation, "Yes") for conversation in hanging]
        assert all(entered.acquire(timeout=60) for _ in hanging)
        statuses = [send(client, each, "Hello").status_code for each in (hanging[0], other)]
        assert [*statuses, client.get("/health").status_code] == [409, 503, 503]
    assert all("is unknown" in each.result().json()["text"] for each in held)
    assert client.get("/health").json()["status"] == "degraded"
    assert send(client, other, BOOKING_SCRIPT[0]).status_code == 200
    release.set()


def test_the_openapi_schema_has_the_real_errors_and_replies(served):
    client = served(max_conversations=1)
    schema, own = client.get("/openapi.json").json(), start(client)
    assert "ValidationError" not in str(schema)
    hello = {"messages": [{"role": "user", "content": "Hello"}]}
    for method, path, body, status, model in [
        ("post", "/v1/conversations", None, 503, "Refusal"),
        ("post", "/v1/conversations/{id}/messages", {"text": "Hello"}, 200, "Answer"),
        ("post", "/v1/conversations/{id}/messages", {}, 422, "Refusal"),
        (
            "put",
            "/v1/conversations/{id}",
            {"turns": [{"text": "", "reply": ""}] * 101},
            413,
            "Refusal",
        ),
        ("post", "/v1/chat/completions", hello, 200, "Completion"),
        ("post", "/v1/chat/completions", {"messages": []}, 400, "Refusal"),
        ("get", "/v1/models", None, 200, "Models"),
        ("get", "/v1/models/{id}", None, 404, "Refusal"),
        ("get", "/v1/bot", None, 200, "About"),
    ]:
        response = client.request(method, path.format(id=own.split("/")[-1]), json=body)
        described = schema["paths"][path][method]["responses"][str(response.status_code)]
        name = described["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        assert (response.status_code, name) == (status, model)
        assert response.json().keys() == schema["components"]["schemas"][name]["properties"].keys()


@pytest.mark.parametrize(
    ("row", "search"),
    [
        ("Swift,road", "a road bike."),
        ("Swift,electric", "an electric bike."),
        ("Swift,cargo bike", "a bike whose kind is cargo bike."),
        (f"Swift,{'long ' * 9}", "a bike."),
    ],
)
def test_the_messages_to_try_are_made_from_the_table(serve, edited, row, search):
    bot = edited("name,kind,gears,price,depot,cost_price\n" + 2 * f"{row},18,30,Y,SECRET\n")
    about = serve(bot).get("/v1/bot")
    assert about.json()["examples"][:3] == [
        f"I am looking for {search}",
        "I am looking for a cabin in the lake area.",
        "Tell me about the bike called Swift.",
    ]
    assert "SECRET" not in about.text and "cost" not in about.text
