"""Chat turns, with a scripted model and a scripted extractor."""

import functools
import re

import pytest

from jtod.bot.chatting import Chatter
from jtod.bot.utterance import Utterance
from jtod.dialogue.text import normalize
from jtod.dialogue.types import Prediction, Source
from jtod.recipes.tokenizer import load_pieces
from jtod.search.answers import Answerer
from jtod.search.documents import read_passages
from jtod.search.extraction import Extract
from jtod.search.local import LocalIndex
from jtod.search.vocabulary import Vocabulary
from tests.bot.scripted import Calls, Scripted, offered

PASSAGES = [
    Source("Ada Quill", "", "Ada Quill is a poet. She was born in Velm. She won a prize in 1990."),
    Source("Ada Quill", "", "She has 40% of a farm. She lives in St."),
    Source("Ada Quill", "", "Olaf with two cats."),
    Source(
        "Velm (town)", "", "Velm is a town. Its mill was built by Ada Quill. It has 900 people."
    ),
    Source("Otter", "", "An otter is a mammal. Otters eat fish."),
]
# What it marks, by a word of the question. Like a real one, it overlooks who is asked about.
MARKS = {"born": "Velm", "won": "Ada Quill", "many": "40%|900", "built": "Ada Quill", "live": "St"}
NOT_FOUND = "I could not find the answer to that in my sources."


def extractor(question, text):
    pattern = next((marked for word, marked in MARKS.items() if word in question), "^$")
    found = re.search(f".*({pattern})", text)
    return Extract(*found.span(1), 12) if found else Extract(0, 1, -12)


@functools.cache
def vocabulary():
    return Vocabulary(load_pieces("google-t5/t5-small"))


class Talk:
    def __init__(self, task=None, passages=PASSAGES, extractor=extractor):
        self.task, self.search = task or Scripted(), LocalIndex("local", passages, 3)
        self.chatter = Chatter(self.task.responder, Answerer(self.search, extractor), vocabulary())

    def __call__(self, user, reply="it was in 1066 .", query="", mode="chat"):
        self.task.responder.observe(Utterance(normalize(user), user))
        mode, found = self.chatter.plain_mode() or mode, tuple(self.search(query))
        said = Prediction(reply, self.task.state, mode=mode, query=query, sources=found)
        self.last = self.chatter.turn(said)
        return self.last and self.last.response.text


def test_a_question_gets_its_sentence_and_source_whatever_the_model_writes():
    say = Talk()
    said = say("Where was Ada Quill born?", query="otter")
    assert said == 'According to "Ada Quill": She was born in Velm.'
    assert say.last.response.source == PASSAGES[0]
    assert say.last.prediction.sources == (PASSAGES[0], PASSAGES[4])


def test_a_surname_finds_its_document():
    assert Talk()("Who was Quill?") == 'According to "Ada Quill": Ada Quill is a poet.'


def test_pronouns_follow_the_conversation():
    say = Talk()
    assert say("Where was she born?") == "Who or what do you mean?"
    assert say("Tell me about Velm") == 'According to "Velm (town)": Velm is a town.'
    assert say("Tell me more").endswith(": Its mill was built by Ada Quill.")
    assert say("Who built its mill?").endswith(": Its mill was built by Ada Quill.")
    assert say("Where was she born?").endswith(": She was born in Velm.")
    assert say("Where does she live?").endswith(": She lives in St. Olaf with two cats.")
    assert say("How many people live there?").endswith(": It has 900 people.")
    assert say("Who is Bo Finch?") == say("Where was he born?") == NOT_FOUND


@pytest.mark.parametrize(
    "question",
    [
        *("Where was Peter Quill born?", "where was peter quill born", "Who won a prize in 1991?"),
        *("How many farms?", "What is a zebra?", "Does Ada Quill eat fish?"),
    ],
)
def test_what_the_documents_do_not_answer_is_not_answered(question):
    assert Talk()(question, query="ada quill") == NOT_FOUND


def test_shared_words_alone_give_only_the_closest_sentence(tmp_path):
    text = "# Pets\n\nCan I bring a dog?\n\nYes, on a lead.\n\n# Parking fees\n\nIt is 5 a day."
    (tmp_path / "guide.md").write_text(f"{text}\n\n|Sport|Fee|\n|-|-|\n|Archery|12|\n|Golf|9|")
    say = Talk(passages=read_passages(tmp_path), extractor=None)
    assert say("Is archery 12?").endswith('"guide": Archery – 12')
    assert say("Can I bring my dog?").endswith("Can I bring a dog? Yes, on a lead.")
    said = say("What are the parking fees?")
    assert said == 'The closest that I found is in "guide": Parking fees – It is 5 a day.'


@pytest.mark.parametrize(
    "dropped",
    [
        *("i live in london .", "i have 3 cats .", "i have three cats .", "i met zorblat ."),
        *(
            "they are reptiles .",
            "did you know that they can fly ?",
            "i like it , dogs eat grass .",
        ),
        *("i heard that it is very old .", "it is [value_name] .", "i have booked it ."),
        *("your table is confirmed .", "your taxi is on its way .", "i have cancelled it ."),
        *("i am a real person .", "i am a .", "i like the ."),
    ],
)
def test_small_talk_keeps_no_new_name_number_or_fact(dropped):
    say = Talk(offered())
    reply = f"that sounds lovely ! {dropped} do you like paris ?"
    assert say("We went to Paris.", reply) == "That sounds lovely! Do you like Paris?"
    assert say.task.responder.booking.question is None


def test_a_question_to_the_bot_is_small_talk_unless_the_model_searches():
    assert Talk()("Do you ski?", "yes , i do !") == "Yes, I do!"
    assert Talk()("Do you sell skis?", "yes , i do !", "skis") == NOT_FOUND
    assert Talk()("Can I ski?", "yes , you can !") == NOT_FOUND


def test_a_quotation_stands_in_for_the_models_fact():
    said = Talk()("I love otters.", "i do too ! they are reptiles .", "otters")
    assert said == 'I do too! According to "Otter": An otter is a mammal.'


def test_a_question_that_the_model_takes_for_a_task_is_answered_unless_it_may_be_one():
    say = Talk(offered())
    assert say("How many people does it take?", mode="task") is None
    assert say("Which hotel was built by Ada Quill?", mode="task") is None
    assert say("Who is Ada Quill?", mode="task").endswith(": Ada Quill is a poet.")
    assert say("Where was she born?", mode="task").endswith(": She was born in Velm.")
    assert say.last.prediction.mode == "chat"


def ordered(book, message="Book Red Pot for 2 people on Friday at 19:00", **details):
    task = Scripted(book, cancel=lambda *_: True)
    asked = task(message, "booked .", "restaurant", "offerbooked", name="red pot", **details)
    return Talk(task), asked


@pytest.mark.parametrize(
    "question", ["Who won a prize in 1990?", "Wait, where was Ada Quill born?", "Are you human?"]
)
def test_a_question_at_a_read_back_changes_no_order_and_the_bot_asks_again(question):
    say, read_back = ordered(calls := Calls())
    assert say(question, mode="task").endswith(f". {read_back}") and not calls
    say.task("Yes", "", "restaurant")
    assert [call.values["people"] for call in calls] == [2]


def test_a_cancellation_and_a_missing_detail_outlast_a_chat():
    say, _ = ordered(Calls(), "Book Red Pot for 2 people at 19:00")
    assert say("Do you ski?", "i do ! do you ?") == "I do! To book it, please tell me the day."
    assert say("Friday", "i see .") is None  # whatever the model took it for
    say.task("Friday", "", "restaurant"), say.task("Yes", "", "restaurant")
    read_back = say.task("Cancel that booking", "", "restaurant")
    assert say("Who is Ada Quill?").endswith(read_back)
    say.task("Yes", "", "restaurant")
    assert [each.status for each in say.task.account.bookings.values()] == ["cancelled"]


def test_a_count_that_the_model_made_up_is_asked_for():
    _, asked = ordered(Calls(), "Book Red Pot on Friday at 19:00", people="1")
    assert "Shall I book" not in asked and "number of people" in asked


def test_after_a_chat_it_may_be_the_tasks_entity_again():
    say = Talk(offered())
    for back in ("Where is it?", "What is its price?", "How long does it take?"):
        assert say("Who was Ada Quill?") and say(back) is None
    assert say("Tell me about Velm") and say("Who built its mill?").endswith("by Ada Quill.")
    assert say("What about Zorbia?", mode="task") == NOT_FOUND


def test_an_article_in_a_name_gets_no_capital_elsewhere():
    assert Talk()("When was The Zorb made?") == NOT_FOUND
