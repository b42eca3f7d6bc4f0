"""An invented shop, and a bot that follows a script, for the tests of the simulated user."""

from types import SimpleNamespace

from jtod.bot.booking import BookingRequest
from jtod.bot.simulation.simulator import Recorder, Simulator
from jtod.corpora.own.reader import OwnCorpus

SCHEMA = """
domains:
  van:
    table: vans.csv
    search: [colour, fuel, seats, price, extras, towing, ready]
    at_least: [seats]
    at_most: [price]
    answer: [name, colour, fuel, seats, price, extras, towing, ready, yard, phone]
    book: [day, time, people]
"""
VANS = """name,colour,fuel,seats,price,extras,towing,ready,yard,phone
Swift,red,diesel,3,"£1,200",satnav; roof rack,yes,08:30,Mill Yard,01632 960101
St. Éloi,red,petrol,5,£900,satnav,no,10:00,Top Gate,01632 960102
Mule 2,blue,diesel,9,"£2,450",fridge; awning,yes,14:15,Mill Yard,01632 960103
Otter,green,electric,5,"£1,750",awning,no,09:00,Ferry Steps,01632 960104
Twin,white,petrol,2,£700,fridge,no,11:00,Top Gate,01632 960105
Twin,white,diesel,7,£800,satnav,yes,12:00,Top Gate,01632 960106
"""


def shop(folder):
    (folder / "schema.yaml").write_text(SCHEMA)
    (folder / "vans.csv").write_text(VANS, encoding="utf-8")
    return OwnCorpus(folder)


def converse(corpus, goal, script):
    """A step of the script is a reply, or (reply, row, values) to book. The last one repeats."""
    recorder, steps = Recorder(), list(script)

    def send(message):
        step = steps.pop(0) if steps[1:] else steps[0]
        if isinstance(step, str):
            return SimpleNamespace(text=step)
        text, row, values = step
        entity = None if row is None else corpus.listings()[goal.domain].rows[row]
        receipt = recorder(BookingRequest(goal.domain, entity, {}, values, conversation="one"))
        return SimpleNamespace(text=text.format(**receipt))

    simulator = Simulator(corpus, lambda id: SimpleNamespace(send=send), recorder)
    return simulator.converse("one", [goal])
