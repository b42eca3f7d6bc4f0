import numpy as np
import pytest
import tokenizers

from jtod.config import loading
from jtod.errors import UserError
from jtod.search.base import Search
from jtod.search.extraction import Extractor
from jtod.search.load import open_answerer
from jtod.utils import bert

QUESTION, TEXT = "who built it", "the mill was built by ada"


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_an_extractor_agrees_with_transformers(tmp_path, kind):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = dict.fromkeys(["<s>", "<pad>", "</s>", *QUESTION.split(), *TEXT.split()])
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({w: n for n, w in enumerate(words)})
    )
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
    }
    config = transformers.AutoConfig.for_model(kind, vocab_size=16, initializer_range=0.4, **sizes)
    torch.manual_seed(0)
    model = transformers.AutoModelForQuestionAnswering.from_config(config).eval()
    model.save_pretrained(tmp_path)
    pair = tokenizer.encode(QUESTION, TEXT)
    with torch.no_grad():
        output = model(torch.tensor([pair.ids]), token_type_ids=torch.tensor([pair.type_ids]))
    starts, ends = output.start_logits[0].numpy(), output.end_logits[0].numpy()
    own = range(5, 11)
    best, first, last = max((starts[a] + ends[b], a, b) for a in own for b in own if a <= b)
    found = Extractor(str(tmp_path))(QUESTION, TEXT)
    assert TEXT[found.start : found.end] == " ".join(pair.tokens[first : last + 1])
    np.testing.assert_allclose(found.margin, best - starts[0] - ends[0], atol=0.01)


def test_a_bot_starts_without_the_default_extractor_but_not_without_a_chosen_one(
    monkeypatch, caplog
):
    def offline(model, *_):
        raise UserError(f"{model} cannot be downloaded")

    monkeypatch.setattr(bert, "_file", offline)
    assert open_answerer(loading.load_config("quickstart-chat", {}), Search("any"))
    assert "by shared words alone" in caplog.text
    chosen = loading.load_config("quickstart-chat", {"search.extractor": "my/model"})
    with pytest.raises(UserError, match=r"search\.extractor: my/model"):
        open_answerer(chosen, Search("any"))
