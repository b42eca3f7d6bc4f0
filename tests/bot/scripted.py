"""A bot whose model says what a test tells it to, over invented tables."""

import re
from datetime import datetime

from jtod.bot.account import Account
from jtod.bot.booking import demonstration
from jtod.bot.booking_service import BookingService
from jtod.bot.grounding import Grounding
from jtod.bot.listeners import hear_labels
from jtod.bot.proposals import hear_proposal
from jtod.bot.responder import Responder
from jtod.bot.utterance import Utterance
from jtod.corpora.multiwoz.display import load_phrasebook
from jtod.dialogue.database import Table
from jtod.dialogue.listing import Listing
from jtod.dialogue.prose import split_sentences
from jtod.dialogue.schema import Domain
from jtod.dialogue.text import normalize
from jtod.dialogue.types import Act, Prediction, Span, with_changes
from jtod.policy.knowledge import Knowledge
from jtod.recipes.reader import Labels

NOW = datetime(2027, 1, 6, 12)  # a Wednesday
DOMAINS = {
    "hotel": Domain(
        slots=("area", "type", "parking", "name", "day"),
        book=("day",),
        answer=("name", "phone", "price"),
    ),
    "restaurant": Domain(
        slots=("food", "name", "time", "day", "people"),
        book=("time", "day", "people"),
        answer=("name", "phone"),
    ),
    "train": Domain(
        slots=("day", "leave", "arrive"),
        key="id",
        at_least=("leave",),
        at_most=("arrive",),
        answer=("id", "price"),
    ),
    "taxi": Domain(
        slots=("departure", "destination", "leave"),
        answer=("car",),
        refers={"departure": "from", "destination": "to"},
    ),
}
TABLES = {
    "hotel": """name,area,type,parking,phone,price
        Elm Lodge,east,guest house,yes,01632 111,40 pounds
        The Plaza,east,hotel,no,01632 222,?
        Oak Yard,east,hotel,yes,,55 pounds
        iStay,west,hotel,yes,01632 444,70 pounds""",
    "restaurant": """name,food,phone,owner
        Red Pot,Thai,01632 555,Pim
        Café São João,Portuguese,01632 666,Rui
        さくら,寿司,01632 777,Aoi
        Sunday Roast,British,01632 888,Kit""",
    "train": """id,day,leave,arrive,price
        TR1,Monday,08:00,08:50,5
        TR2,Monday,09:15,10:05,6
        TR3,Monday,11:00,11:50,7""",
}
ELM = "Elm Lodge (price: 40 pounds, type: guest house)"


def listing(name):
    header, *lines = (line.strip().split(",") for line in TABLES[name].splitlines())
    return Listing(Table(DOMAINS[name], [dict(zip(header, cells, strict=True)) for cells in lines]))


KNOWLEDGE = Knowledge(DOMAINS, {name: listing(name) for name in TABLES}, load_phrasebook())


class Scripted:
    def __init__(self, book=demonstration, knowledge=KNOWLEDGE, **options):
        self.now = NOW
        self.service = BookingService(book, now=lambda: self.now, **options)
        self.account = Account(self.service, knowledge.domains, None)
        self.responder, self.state = Responder(knowledge, self.account), {}

    def __call__(self, user, reply, domain="hotel", acts="", **slots):
        """`slots` are the changes that the model writes, and `acts` are "intent slot, ..."."""
        responder, utterance = self.responder, Utterance(normalize(user), user)
        responder.observe(utterance)
        context = responder.context
        ground = Grounding(context.known, context.policy, utterance, responder.agreed)
        self.state, domain = ground(self.state, with_changes(self.state, {domain: slots}), domain)
        parsed = tuple(Act(domain, *act.split()) for act in acts.split(",") if act)
        self.last = hear_proposal(
            responder, Prediction(reply, self.state, None, domain, None, parsed)
        )
        return self.last.text


class Labelled(Scripted):
    """A reader's bot. A message has its labels, as in "not [not:diesel] <search>"."""

    def __call__(self, marked, wording=""):
        words, roles = [], []
        text = re.sub(r" ?<\w+>", "", marked)
        for role, inside, outside in re.findall(r"\[(\w+):(.*?)\]|([^[]+)", text):
            own = normalize(inside or outside).split()
            roles += [Span(role, len(words), len(words) + len(own))] if role else []
            words += own
        self.responder.observe(Utterance(" ".join(words), re.sub(r"\[\w+:|\]", "", text)))
        labels = Labels(tuple(roles), tuple(re.findall(r"<(\w+)>", marked)))
        self.last = hear_labels(self.responder, labels, lambda _: split_sentences(wording))
        return self.last.text

    @property
    def names(self):
        context = self.responder.context
        return [row[context.view().domain.key] for row in context.matches()]


class Calls(list):
    """A booking function that keeps its requests."""

    def __call__(self, request):
        self.append(request)
        return f"R{len(self)}"


def offered(book=demonstration, **options):
    """Elm Lodge has been offered."""
    say = Scripted(book, **options)
    reply = say("A room in the east", "try [value_name] .", acts="offerbook", area="east")
    assert reply.endswith(f"Try {ELM}. Would you like to book it?")
    return say
