import pytest
import tokenizers
import torch
import transformers

from jtod.config import SynthesisConfig
from jtod.corpora.endpoint import KEY_VARIABLE
from jtod.errors import UserError
from jtod.synthesis.attention import IMPLEMENTATION, Rows
from jtod.synthesis.endpoint import EndpointModel
from jtod.synthesis.loading import load_models
from jtod.synthesis.prompts import Job, Prompt
from jtod.synthesis.roles import Candidate
from tests.mixed import stand_in

JOB = Job("reply", "chatbot", "word1.", [("word2.", "word3.")], sentences=3)
ASKING = Prompt(JOB, {"User": "word4."}, "The dialogue so far", ["word5."], 7)
SWIM = [Candidate("They swim.")]


def completion(text, **more):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}, **more}]}, {}


def ask(url, *prompts):
    config = SynthesisConfig(model_kind="openai", model="some-model", url=f"{url}/v1/")
    return EndpointModel(config.model, config).sample(prompts)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_an_endpoint_gets_the_examples_the_background_each_seed_and_only_its_own_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    with stand_in(lambda request: completion(f"Seed {request['seed']}.")) as (url, requests):
        answers = ask(url, ASKING._replace(beginnings=["a", "b"]), ASKING._replace(seed=1))
        monkeypatch.setenv(KEY_VARIABLE, "secret")
        ask(url, ASKING)
    assert answers == [[Candidate("Seed 7."), Candidate("Seed 8.")], [Candidate("Seed 1.")]]
    assert [request["key"] for request in requests] == [None, None, None, "Bearer secret"]
    last = requests[-1]
    assert (last["path"], last["model"]) == ("/v1/chat/completions", "some-model")
    assert [each["role"] for each in last["messages"]] == ["system", "user", "assistant", "user"]
    assert last["messages"][-1]["content"] == "The dialogue so far\n\nUser: word4."


def test_a_busy_endpoint_is_asked_again_and_a_cut_sentence_is_left_out():
    busy = [(status, {}, {"Retry-After": "0"}) for status in (429, 503)]
    replies = iter([*busy, completion("They swim. They al", finish_reason="length")])
    with stand_in(lambda _: next(replies)) as (url, _):
        assert ask(url, ASKING) == [SWIM]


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
        assert ask(url, *[ASKING] * 20) == [SWIM] * 20
    assert requests[-1]["seed"] == ASKING.seed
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


SIZES = {"vocab_size": 63, "pad_token_id": 0, "bos_token_id": 0, "eos_token_id": 1}
DECODER = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, **SIZES}
GROUPED = DECODER | {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.5}
HALF = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
CONFIGS = {
    "llama": lambda: transformers.LlamaConfig(**GROUPED),
    "windowed": lambda: transformers.MistralConfig(sliding_window=4, **GROUPED),
    "gpt2": lambda: transformers.GPT2Config(n_embd=8, n_layer=1, n_head=2, **SIZES),
    "recurrent": lambda: transformers.MambaConfig(**DECODER),
    "blenderbot": lambda: transformers.BlenderbotConfig(
        d_model=8,
        forced_eos_token_id=1,
        **{f"{half}_{n}": v for half in ("encoder", "decoder") for n, v in HALF.items()},
        **SIZES,
    ),
}


def random_model(kind):
    torch.manual_seed(0)
    config = CONFIGS[kind]()
    family = "Seq2SeqLM" if config.is_encoder_decoder else "CausalLM"
    return getattr(transformers, f"AutoModelFor{family}").from_config(config).eval()


def saved(folder, kind, has_template=True):
    """A tiny random model, whose every word ends in a full stop."""
    words = ["<pad>", "</s>", "<unk>", *(f"word{n}." for n in range(60))]
    model = tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>")
    pieces = tokenizers.Tokenizer(model)
    pieces.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    template = "{% for m in messages %}{{ m.content }} </s> {% endfor %}" * has_template
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces, eos_token="</s>", chat_template=template or None
    ).save_pretrained(folder)
    random_model(kind).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", ["llama", "windowed", "gpt2"])
@torch.inference_mode()
def test_rows_that_share_a_prefix_get_the_logits_that_each_has_alone(kind):
    model, start = random_model(kind), [3, 4, 5]
    whole = [[*start, 9, 10, 11, 12, 13], [*start, 6, 7, 8], [*start, 9, 10, 11, 14, 15, 16, 17]]
    expected = torch.stack([model(torch.tensor([tokens])).logits[0, -1] for tokens in whole])
    model.set_attn_implementation(IMPLEMENTATION)
    prefix = Rows.empty(model, 1)
    prefix.read([start])
    rows = Rows.empty(model, 2, prefix)
    rows.read([[6], [9, 10, 11]])
    rows = rows.take(torch.tensor([1, 0, 1]))
    rows.read([[12], [7], [14, 15, 16]])
    torch.testing.assert_close(rows.read([[13], [8], [17]]), expected, atol=1e-4, rtol=1e-4)


def test_a_local_model_goes_on_from_each_beginning_by_its_seed(tmp_path):
    models = load_models(SynthesisConfig(model=saved(tmp_path, "gpt2"), no_repeat=1))
    model = models["user"]
    assert model is models["chatbot"] is models["transition"]
    asking = ASKING._replace(beginnings=["word5.", "word6. word7.", "word5."])
    (first,) = model.sample([asking])
    for candidate, beginning in zip(first, asking.beginnings, strict=True):
        written = candidate.text.removeprefix(beginning).split()
        assert candidate.text.startswith(f"{beginning} word") and candidate.log_probability < 0
        assert len(set(written)) == len(written)
    assert first[0] != first[2]
    assert model.sample([asking]) == [first] != model.sample([asking._replace(seed=1)])
    (spelled,) = model._spell(JOB, "</s> word4.", ["</s>"])
    assert spelled.count(1) == 4  # one after each message
    with pytest.raises(UserError, match="no room for a prompt"):
        model.sample([asking._replace(given={"User": "word4. " * 1000})])


def test_an_encoder_decoder_answers_by_its_seed_however_long_the_talk(tmp_path):
    names = saved(tmp_path / "a", "gpt2"), saved(tmp_path / "b", "blenderbot")
    model = load_models(SynthesisConfig(model=names[0], chatbot=names[1]))["chatbot"]
    asking = ASKING._replace(given={"User": "word4. " * 999}, beginnings=["", ""])
    (first,) = model.sample([asking])
    assert len(first) == 2 and any(each.text.startswith("word") for each in first)
    assert model.sample([asking]) == [first] != model.sample([asking._replace(seed=1)])


@pytest.mark.parametrize(
    ("kind", "has_template", "cause"),
    [
        ("gpt2", False, "neither an encoder nor a chat template"),
        ("recurrent", True, "serve it at an endpoint"),
        ("blenderbot", False, "can only be synthesis.chatbot"),
    ],
)
def test_a_model_that_cannot_play_its_role_is_refused(tmp_path, kind, has_template, cause):
    with pytest.raises(UserError, match=cause):
        load_models(SynthesisConfig(model=saved(tmp_path, kind, has_template)))


def test_the_local_default_is_not_taken_for_an_endpoints_model():
    with pytest.raises(ValueError, match="name the openai model"):
        SynthesisConfig(chatbot_kind="openai", url="http://127.0.0.1/v1")
