import pytest
import tokenizers
import torch
import transformers

from jtod.config.loading import build
from jtod.corpora.endpoint import KEY_VARIABLE
from jtod.dialogue.types import Source
from jtod.errors import UserError
from jtod.search.base import Search, SearchFailed
from jtod.synthesis.endpoint import EndpointChatbot
from jtod.synthesis.grounding import knowledge_for
from jtod.synthesis.huggingface import HuggingFaceChatbot
from jtod.synthesis.roles import Answer, ChatPrompt
from tests.mixed import OTTERS, stand_in

ASKING = ChatPrompt(["a cabin.", "which?", "tell me about the otters."], False, 7)
PROPOSING = ChatPrompt(["a cabin.", "which?"], True, 8)


class Otters(Search):
    def __call__(self, query):
        return [Source("Otters", "", f"{OTTERS} </s>")] if query == "otters" else []


def completion(text, **more):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}, **more}]}, {}


def ask(url, *prompts):
    settings = {"chatbot_kind": "openai", "chatbot": "some-model", "url": f"{url}/v1/"}
    config = build({f"synthesis.{name}": value for name, value in settings.items()})
    return EndpointChatbot(config.synthesis, Otters("otters")).answer(prompts)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_an_endpoint_gets_the_talk_the_knowledge_the_seed_and_only_its_own_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    unknown = ASKING._replace(history=["i like bees."], seed=9)
    with stand_in(lambda request: completion(f"Seed {request['seed']}.")) as (url, requests):
        answers = ask(url, ASKING, PROPOSING, unknown)
        monkeypatch.setenv(KEY_VARIABLE, "secret")
        ask(url, ASKING)
    grounded = Answer("Seed 7.", "otters", f"{OTTERS} </s>")
    assert answers == [grounded, Answer("Seed 8."), Answer("Seed 9.", "bees")]
    assert [request["key"] for request in requests] == [None, None, None, "Bearer secret"]
    last = requests[-1]
    assert (last["path"], last["model"]) == ("/v1/chat/completions", "some-model")
    assert [each["role"] for each in last["messages"]] == ["system", "user", "assistant", "user"]
    assert OTTERS in last["messages"][0]["content"]


def test_a_busy_endpoint_is_asked_again_and_a_cut_sentence_is_left_out():
    busy = [(status, {}, {"Retry-After": "0"}) for status in (429, 503)]
    replies = iter([*busy, completion("They swim. They al", finish_reason="length")])
    with stand_in(lambda _: next(replies)) as (url, _):
        assert ask(url, PROPOSING) == [Answer("They swim.")]


def test_a_reasoning_model_is_asked_again_without_what_it_refuses():
    reasons = {
        "max_tokens": "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0.7 with this model.",
        "top_p": "Unsupported parameter: 'top_p' is not supported with this model.",
    }

    def reasoning(request):
        for name in reasons.keys() & request.keys():
            return 400, {"error": {"message": reasons[name], "param": name}}, {}
        has_room_to_think = request["max_completion_tokens"] > 2000
        return completion("They swim." * has_room_to_think)

    with stand_in(reasoning) as (url, requests):
        assert ask(url, *[PROPOSING] * 20) == [Answer("They swim.")] * 20
    assert requests[-1]["seed"] == PROPOSING.seed
    assert len(requests) <= 20 + 3 * 8  # only the first few at once find the refusals out


def test_a_refusals_reason_is_shown_without_the_key(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    refusal = 404, {"error": {"message": "No such\nmodel for secret."}}, {}
    with stand_in(lambda _: refusal) as (url, _), pytest.raises(UserError) as failure:
        ask(url, ASKING)
    assert "it answered 404: No such model for ***." in str(failure.value)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((400, [b"temperature is wrong, whatever is sent"], {}), "400: temperature is wrong"),
        ((401, {}, {}), f"answered 401; is its key in {KEY_VARIABLE}"),
        ((500, {}, {"Retry-After": "0"}), "answered 500"),
        ((307, {}, {"Location": "/elsewhere"}), "answered 307"),
        ((200, [b"<html>"], {}), "no chat completion"),
        ((200, {"choices": []}, {}), "no chat completion"),
    ],
)
def test_a_failing_endpoint_stops_the_run_with_its_cause(reply, cause):
    with stand_in(lambda _: reply) as (url, _), pytest.raises(UserError, match=cause):
        ask(url, ASKING)


def test_a_failed_search_is_tried_again_and_then_stops_the_run():
    failures = [SearchFailed("it is down")] * 5

    def search(query):
        if failures:
            raise failures.pop()
        return [Source("Otters", "", OTTERS)]

    with pytest.raises(UserError, match="it is down"):
        knowledge_for(search, "otters")
    assert knowledge_for(search, "otters") == OTTERS


def save_chatbot(folder, kind):
    """A tiny random one, whose every word ends a sentence."""
    words = ["<pad>", "</s>", "<unk>", *(f"word{n}." for n in range(60))]
    model = tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>")
    pieces = tokenizers.Tokenizer(model)
    pieces.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    template = "{% for m in messages %}{{ m.content }} </s> {% endfor %}" * (kind == "instructed")
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces, eos_token="</s>", chat_template=template or None
    ).save_pretrained(folder)
    torch.manual_seed(0)
    ids = {"vocab_size": len(words), "pad_token_id": 0, "bos_token_id": 0, "eos_token_id": 1}
    if kind == "blenderbot":
        sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
        halves = {f"{half}_{n}": v for half in ("encoder", "decoder") for n, v in sizes.items()}
        config = transformers.BlenderbotConfig(d_model=8, forced_eos_token_id=1, **halves, **ids)
        transformers.BlenderbotForConditionalGeneration(config).save_pretrained(folder)
    else:
        config = transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1, n_positions=128, **ids)
        transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return build({"synthesis.chatbot_kind": "huggingface", "synthesis.chatbot": str(folder)})


@pytest.mark.parametrize(("kind", "query"), [("blenderbot", ""), ("instructed", "otters")])
def test_a_hugging_face_model_answers_by_its_seed_however_long_the_talk(tmp_path, kind, query):
    chatbot = HuggingFaceChatbot(save_chatbot(tmp_path, kind), Otters("otters"))
    prompts = [ASKING, PROPOSING._replace(history=["tea " * 999, "tea " * 999])]
    answers = chatbot.answer(prompts)
    assert all(answer.text.startswith("word") for answer in answers)
    assert [answer.query for answer in answers] == [query, ""]
    assert (
        chatbot.answer(prompts) == answers != chatbot.answer([ASKING._replace(seed=1), prompts[1]])
    )
    assert "</s>" not in chatbot._prompt([{"content": "a </s> b"}] * 2).replace("b </s>", "")


def test_a_model_that_cannot_chat_is_refused(tmp_path):
    with pytest.raises(UserError, match="neither an encoder nor a chat template"):
        HuggingFaceChatbot(save_chatbot(tmp_path, "plain"), Otters("otters"))
