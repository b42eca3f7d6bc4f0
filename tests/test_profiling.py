import gzip
import json

import pytest

from jtod.workdir import Workdir

SCOPES = "encoder", "belief_decoder", "response_decoder"


def profile_of(workdir):
    (folder,) = workdir.glob("logs/plugins/profile/*")
    assert len(list(folder.glob("*.xplane.pb"))) == 1
    (perfetto,) = folder.glob("*.trace.json.gz")
    events = json.loads(gzip.decompress(perfetto.read_bytes()))["traceEvents"]
    return folder, [event.get("name") for event in events]


def test_a_window_of_training_is_traced(jtod, tiny_config, tmp_path):
    settings = {"profile__trace": "train", "profile__hlo": "true", "profile__memory": "true"}
    outcome = jtod("train", "--config", tiny_config, "--workdir", tmp_path, **settings)
    assert outcome.err.count("Compiled jit(train_step) at step 1,") == 1
    folder, events = profile_of(tmp_path)
    assert events.count("input") == 3
    assert b"bytes" in gzip.decompress((folder / "memory.prof").read_bytes())
    programs = [file.read_text() for file in folder.glob("hlo/*train_step*")]
    assert any(all(scope in text for scope in (*SCOPES, "span_head")) for text in programs)
    point = Workdir(tmp_path).curves()[-2]
    assert point["turns_per_second"] * point["seconds"] == pytest.approx(4)
    assert point["model_flops_per_second"] > point["tokens_per_second"] > 0


def test_a_window_of_decoding_is_traced(jtod, tiny_config, tmp_path):
    settings = {"profile__trace": "decode", "profile__steps": 6, "predict__batch_size": 1}
    jtod("--config", tiny_config, "--workdir", tmp_path, predict__max_dialogues=2, **settings)
    assert {*SCOPES, "look_up"} <= set(profile_of(tmp_path)[1])
    late = jtod("predict", "--workdir", tmp_path, profile__after=999)
    assert "Nothing was traced: profile.after is 999" in late.err
