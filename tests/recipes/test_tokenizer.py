import pytest
import sentencepiece
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from jtod.dialogue.grammar import Marker
from jtod.recipes.tokenizer import EOS, UNKNOWN, Tokenizer, load_pieces
from tests.fixtures import EXAMPLE, read_lines

T5 = "google-t5/t5-small"
MARKERS = ["[bike]", "[value_name]", "<bos_user>", "<eos_user>", "[db_0]"]
TEXTS = [
    *(
        turn[who]
        for d in read_lines(EXAMPLE / "test.jsonl")
        for turn in d["turns"]
        for who in ("user", "system")
    ),
    "Café  au lait for £4.50, at 09:15 (B&B)... no, über-größe!",
    "i do n't care [value_choice] cb21ab",
]


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(load_pieces(T5), MARKERS)


@pytest.mark.parametrize("name", [T5, "google/flan-t5-small"])
def test_ids_equal_those_of_transformers_from_either_file(name, tmp_path):
    theirs = AutoTokenizer.from_pretrained(name)
    theirs.save_pretrained(tmp_path)
    (tmp_path / "spiece.model").unlink(missing_ok=True)
    for source in (name, str(tmp_path)):
        ours = Tokenizer(load_pieces(source))
        assert ours.size == 32100
        assert [[*ours.encode([text]), EOS] for text in TEXTS] == theirs(TEXTS).input_ids


def test_text_that_spells_a_marker_yields_no_control_token(tokenizer):
    text = " ".join([*MARKERS, "</s> <pad> <unk> <extra_id_0>x[bike]"])
    ids = tokenizer.encode([text])
    assert all(UNKNOWN < token < 32000 for token in ids)
    assert tokenizer.decode(ids) == [text]
    assert not isinstance(tokenizer.decode(tokenizer.encode(["[bike]"]))[0], Marker)


@pytest.mark.parametrize("text", ["jalapeño", "São Paulo", "寿司", "{a}", "&#241; & #", "½ ﬁ ▁ 🚲"])
def test_what_t5_cannot_spell_comes_back(tokenizer, text):
    parts = [Marker("[bike]"), text, Marker("[value_name]")]
    assert UNKNOWN not in tokenizer.encode(parts)
    assert tokenizer.decode(tokenizer.encode(parts)) == parts


@given(text=st.text(min_size=1) | st.text("&#38;ñ "))
def test_any_text_comes_back(tokenizer, text):
    assert " ".join(tokenizer.decode(tokenizer.encode([text]))) == " ".join(text.split())


@given(ids=st.lists(st.integers(0, 32200)))
def test_any_ids_decode_to_text_that_can_be_saved(tokenizer, ids):
    assert all(part.encode() for part in tokenizer.decode(ids))


def test_an_escape_of_no_character_is_dropped(tokenizer):
    pieces = sentencepiece.SentencePieceProcessor(model_proto=tokenizer.model)
    assert tokenizer.decode(pieces.encode("a&#55296;b&#9999999;c")) == ["abc"]
