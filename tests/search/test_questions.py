import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtod.search.english import sentences
from jtod.search.questions import Topic, read_question

TOPIC = Topic("What is the capital of Velm", "Velm", "Ada Quill")
is_name = {"ada", "velm"}.__contains__


@pytest.mark.parametrize(
    ("message", "text", "kind"),
    [
        ("Hi! Could you tell me who built the mill?", "who built the mill", "fact"),
        ("when did ada die", "when did ada die", "fact"),
        ("Tell me a bit about the otters, please.", "What is the otters", "about"),
        ("Tell me more", "What is Velm", "about"),
        ("What do you call a young otter?", "What do you call a young otter", "fact"),
        ("Can I bring a dog?", "Can I bring a dog", "yes_no"),
        ("And what’s its area?", "what's Velm's area", "fact"),
        ("How many people live there?", "How many people live in Velm", "fact"),
        ("Who was her father?", "Who was Ada Quill's father", "fact"),
        ("Who taught her?", "Who taught Ada Quill", "fact"),
        ("What about Orsk?", "What is the capital of Orsk", "fact"),
        ("I love Orsk. How old is it?", "How old is Orsk", "fact"),
        ("How did Orsk get its name?", "How did Orsk get its name", "fact"),
        ("How do bees make their honey?", "How do bees make their honey", "fact"),
        ("Why is jam stirred while it boils?", "Why is jam stirred while it boils", "fact"),
        ("What do they speak in Orsk?", "What do they speak in Orsk", "fact"),
        ("How many moons are there?", "How many moons are there", "fact"),
    ],
)
def test_a_question_is_made_to_stand_alone(message, text, kind):
    assert read_question(message, TOPIC, is_name)[:2] == (text, kind)


@pytest.mark.parametrize(
    "message",
    [
        *("Hello!", "I love otters.", "How are you?", "Do you like jazz?", "Really?", "What's up?"),
        *("What is your favourite food?", "What a lovely day!", "Have a nice day", "Why?"),
        *("Where do you live?", "I like tea. What about you?", "Tell me about yourself"),
        *("neat. what kind of dog do you have?", "Have you seen one?", "I am right, no?"),
        *("How exciting!", "When I ski, I fall."),
    ],
)
def test_small_talk_is_no_question(message):
    assert read_question(message, TOPIC, is_name) is None


def test_a_pronoun_that_stands_for_nothing_is_unclear():
    assert read_question("Where was he born?", Topic(), is_name).is_unclear


def test_an_abbreviation_ends_no_sentence():
    parts = ["J. K. Finch left St. Olaf for the U.S.", 'It was "cold."', "Was it (on 2. May)?"]
    assert sentences(" ".join(parts)) == parts


@given(st.lists(st.sampled_from("what is it he about tell me ? . , Velm St. ' \\1 ( and".split())))
def test_any_message_is_read_and_no_word_is_lost(words):
    message = " ".join(words)
    assert " ".join(sentences(message)) == message
    question = read_question(message, TOPIC, is_name)
    assert question is None or question.text
