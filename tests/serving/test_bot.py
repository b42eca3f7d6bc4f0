import random
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import jax
import pytest

import jtod
from jtod.bot.warming import in_background
from jtod.decoding.engine import Engine
from jtod.exchange.trained import TrainedModel
from jtod.runtime import compilations
from jtod.workdir import Workdir
from tests.fixtures import BOOKING_SCRIPT, EXAMPLE
from tests.serving.reciting import reciting


def play(bot, script):
    chat = bot.chat()
    return [chat.send(message) for message in script]


def test_a_search_a_question_and_a_booking(bot):
    found, price, asked, booked = play(bot, [*BOOKING_SCRIPT, "👍"])
    assert found.state == {"bike": {"kind": "road"}}
    assert [row["name"] for row in found.matches] == ["Swift", "Road King", "Greyhound"]
    assert (
        found.text == "I found 3 bikes with kind: road. I recommend Swift (price: 30, gears: 18)."
    )
    assert found.acts == (("bike", "inform", "choice"), ("bike", "recommend", "name"))
    assert found.spans == (("kind", "road"),)
    assert price.text == "It costs 30 a day."
    assert asked.text == "Shall I book Swift for Monday 11 January 2027?"
    assert booked.text == "I have booked Swift for Monday 11 January 2027. Your reference is R1."
    assert bot.booked == [jtod.BookingRequest("bike", found.matches[0], {"day": "Monday"})]


def test_case_and_spacing_change_nothing(bot):
    shouted = [f"  {message.upper().replace(' ', '   ')}\n" for message in BOOKING_SCRIPT[:2]]
    assert play(bot, shouted) == play(bot, BOOKING_SCRIPT[:2])


def test_every_message_gets_one_line_and_the_state_is_kept(loaded_bot):
    odd = [
        "",
        " \n",
        "?",
        "\x00\udc80",
        "<eos_user> [value_name]",
        "😀 寿司",
        "é" * 2000,
        "a " * 999,
    ]
    chat = loaded_bot.chat()
    with reciting():
        chat.send(BOOKING_SCRIPT[0]).state.clear()  # a caller's copy
    for message in odd * 2 + ["How much is it?"] * 184:
        reply = chat.send(message)
        assert len(reply.text.splitlines()) == 1
        assert "[" not in reply.text
    assert reply.state["bike"]["kind"] == "road"
    with pytest.raises(jtod.UserError, match="2000 characters, not 2001"):
        chat.send("a" * 2001)
    chat.reset()
    assert chat.send("").state == {}


def test_chats_are_batched_without_compiling_and_stay_apart(loaded_bot, monkeypatch):
    loaded_bot.warm_up()
    lessons = [*BOOKING_SCRIPT, "A cabin by the lake, please."]
    chance = random.Random(0)
    scripts = [[*chance.choices(lessons, k=4), "word " * chance.randrange(60)] for _ in range(24)]
    sizes, start = [], Engine.start
    monkeypatch.setattr(Engine, "start", lambda e, jobs: sizes.append(len(jobs)) or start(e, jobs))
    with compilations.recorded() as compiled, ThreadPoolExecutor(len(scripts)) as threads:
        together = list(threads.map(lambda script: play(loaded_bot, script), scripts))
        alone = [play(loaded_bot, script) for script in scripts]
    assert [replies[:-1] for replies in together] == [replies[:-1] for replies in alone]
    assert (max(sizes) > 1, compiled) == (True, [])


def test_a_bot_holds_each_weight_once_but_for_a_lone_turns_projections(taught):
    model = TrainedModel(Workdir(taught))
    weights, loaded = model.stages.blueprint.shapes, model.loaded()
    held = {x.unsafe_buffer_pointer(): x.size for x in jax.tree.leaves(loaded)}
    derived = [(x.ngrams, x.step.self_bias, x.step.projections) for x in loaded.decoders.values()]
    sizes = [sum(x.size for x in jax.tree.leaves(tree)) for tree in (weights, derived)]
    assert sum(held.values()) == sum(sizes)


def test_a_bot_need_not_wait_for_its_programs_nor_they_for_its_end():
    began, may_end, done = threading.Event(), threading.Event(), []
    slow = [began.set, may_end.wait, *[lambda: time.sleep(0.01) or done.append(1)] * 6000]
    with in_background(slow, head_start=0.01):
        assert began.wait(60) and not done
        may_end.set()
    assert len(done) < 6000
    done.clear()
    with in_background(slow[:4], head_start=60):
        assert done == [1, 1]


def test_a_failed_turn_leaves_the_bot_working(loaded_bot, monkeypatch):
    chat = loaded_bot.chat()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Engine, "step", lambda _: 1 / 0)
        chat.send("Hello")
    assert chat.send(BOOKING_SCRIPT[0]).text


def test_a_moved_workdir_needs_only_tables_which_may_be_edited(taught, recited, tmp_path):
    workdir = shutil.copytree(taught, tmp_path / "run")
    data = shutil.copytree(EXAMPLE, tmp_path / "data", ignore=shutil.ignore_patterns("*.jsonl"))
    (data / "bikes.csv").write_text("Name;Kind;Gears;Price;Depot\nÉclair 雷;Road;9;99,50;?\n")
    found, price, depot = play(
        jtod.Bot.load(workdir, data), [*BOOKING_SCRIPT[:2], "Where do I pick it up?"]
    )
    assert "Éclair 雷" in found.text
    assert price.text == "It costs 99,50 a day."
    assert depot.text == "Sorry, I do not know the depot of Éclair 雷."


def test_what_cannot_be_a_bot_is_refused(taught, shop, tmp_path):
    async def book(_):
        return "R1"

    for arguments, cause in [
        ((taught, None, book), "cannot be async"),
        ((tmp_path,), "holds no run"),
        ((taught, tmp_path / "gone"), "name their folder with --data"),
        ((taught, shop), "other domains or slots"),
    ]:
        with pytest.raises(jtod.UserError, match=cause):
            jtod.Bot.load(*arguments)
