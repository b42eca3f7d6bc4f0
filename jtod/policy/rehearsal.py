"""The policy with make-believe bookings, as generated dialogues and scored predictions have it.

A bot has a booking policy in this one's place, which checks each detail and each yes.
"""

from collections.abc import Collection, Sequence
from datetime import date

from jtod.dialogue.prose import Value, listed
from jtod.dialogue.types import GENERAL, REFERENCE, Span
from jtod.policy.interpreting import interpret
from jtod.policy.knowledge import Knowledge
from jtod.policy.mentions import matcher_of
from jtod.policy.policy import Policy
from jtod.policy.reading import Reading
from jtod.policy.statements import Statement, Templates, acts_of

TODAY = date(2027, 1, 4)  # what a model is trained on and scored by must not depend on the day
CODE = "AB12CD"


class Rehearsal:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.policy = known, Policy(known, lambda: TODAY)
        self.awaited: list[str] = []  # the details that the last reply asked for
        self.reading = Reading()

    def respond(
        self, text: str, roles: Sequence[Span], intents: Collection[str]
    ) -> list[Statement]:
        policy, cue = self.policy, self.policy.cue
        self.awaited = [*self.known.details[policy.topic]] if cue == "read_back" else self.awaited
        topic = policy.topic if policy.topics else None
        reading = interpret(
            matcher_of(self.known),
            text,
            roles,
            intents,
            topic,
            TODAY,
            self.awaited,
            recent=policy.recent,
        )
        self.reading, self.awaited = reading, []
        policy.follow(reading)
        search, say = policy.searches.get(policy.topic), Templates(self.known, policy.topic)
        entity = say.called(search.in_focus[0]) if search and len(search.in_focus) == 1 else None
        is_held = entity or (policy.topics and not search)
        if cue == "read_back" and "affirm" in intents and not reading.details and is_held:
            said = policy.answer(is_aside=True)
            policy.cue = "booked"
            code = Value(REFERENCE, CODE)
            return [
                *said,
                say.say("offerbooked", "your reference is", code, ".", slots=[REFERENCE]),
            ]
        if not (is_held and ("book" in intents or reading.details or not search)):
            return policy.answer()
        said, given = policy.answer(is_aside=True), policy.details.get(policy.topic, {})
        self.awaited = [slot for slot in self.known.details[policy.topic] if slot not in given]
        policy.cue = "details" if self.awaited else "read_back"
        if not self.awaited:
            return [*said, say.say("offerbook", "shall i book", entity or f"the {say.noun}", "?")]
        labels = listed([f"the {self.known.phrasebook.asked_label(slot)}" for slot in self.awaited])
        return [
            *said,
            say.say("request", "to book it , please tell me", labels, ".", slots=self.awaited),
        ]

    def domain_of(self, said: Sequence[Statement]) -> str:
        is_general = all(act.domain == GENERAL or act.intent == "help" for act in acts_of(said))
        return GENERAL if is_general else self.policy.topic
