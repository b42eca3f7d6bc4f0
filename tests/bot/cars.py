"""Invented tables for a reader's bot: the quickstart's, used cars, and a timetable of classes."""

from jtod.dialogue.database import Table
from jtod.dialogue.listing import Listing
from jtod.dialogue.phrasebook import Phrasebook
from jtod.dialogue.schema import Domain
from jtod.policy.knowledge import Knowledge
from tests.fixtures import corpus_at


def knowledge(name, text, unsearched=(), **rules):
    header, *lines = (line.strip().split("|") for line in text.splitlines())
    slots = (*(column for column in header if column not in unsearched), *rules.get("book", ()))
    domain = Domain(slots, answer=tuple(header), **rules)
    table = Table(domain, [dict(zip(header, cells, strict=True)) for cells in lines])
    return Knowledge({name: domain}, {name: Listing(table)}, Phrasebook())


CARS = knowledge(
    "car",
    """name|make|fuel|gearbox|colour|year|mileage|price|features|branch
    Golf Life|Volkswagen|petrol|manual|red|2019|42,000|£11,500|satnav; aircon|Northgate
    Golf Match|Volkswagen|diesel|automatic|blue|2016|88,000|£7,900|aircon|Ashby Road
    Fiesta Zetec|Ford|petrol|manual|white|2018|51,000|£8,400|heated seats|Northgate
    Focus Edge|Ford|diesel|automatic|black|2015|97,000|£5,200|satnav|Northgate
    Kuga Vignale|Ford|hybrid|automatic|grey|2022|12,000|£24,000|heated seats; satnav|Ashby Road
    Fabia|Škoda|petrol|manual|green|2021|20,000|£15,000||Ashby Road
    Swift|Suzuki|petrol|manual|yellow|2017|60,000|£6,000||Northgate
    Swift|Suzuki|hybrid|automatic|silver|2023|5,000|£16,500|aircon|Ashby Road""",
    unsearched=["branch"],
    at_most=("price",),
    book=("day",),
)
CLASSES = knowledge(
    "class",
    """name|level|weekday|start_time|duration|fee|childcare|next_date|weight_kg
    Early Flow|beginner|Monday|07:00|45 min|Free|no|2027-01-11|2
    Core Hour|intermediate|Thursday|12:30|60 min|$12|yes|2027-02-04|4
    Night Lift|advanced|Saturday|19:00|90 min|$20|no|2027-03-06|12""",
    book=("people",),
)
HALLS = knowledge(
    "hall",
    """name|town|capacity|rate|distance_km|closes|features
    Ash Barn|Leeds|40|500|1|22:00|parking; bar
    Elm Court|York|150||4|23:00|
    Old Mill|Leeds|300|900|2|21:00|bar""",
    at_least=("capacity",),
    book=("day", "guests"),
)
PLANTS = knowledge(
    "plant",
    """name|type|price|height_cm|care|pet_safe|pests_included|rooms|allergens
    Maidenhair Fern|Fern|£9|60|Tricky|yes|no|bathroom; office|pollen
    Boston Fern|Fern|£42|145|Easy|no|no|kitchen|latex
    Old Man|Cactus|£25|30|Easy|no|yes|kitchen; office|nuts; latex
    Just One|Cactus|£12|10|Moderate|yes|no|office|pollen
    Up|Palm|£60|180|Easy|yes|no|hall|pollen""",
    at_most=("price",),
)
GAMES = knowledge(
    "game",
    """name|genre|min_players|max_players|play_time|rent|year|rating|copies_left|opens|closes
    Azul|Abstract|2|4|30 min|£3|2017|7.8|0|09:00|17:00
    Root|Strategy|3|6|90 min|£8|2018|8.1|2|11:00|22:00
    Risk 2|Strategy|2|6|180 min|£2|1986|5.6|5|09:00|20:00""",
    at_least=("max_players",),
    at_most=("play_time", "rent"),
    book=("day", "nights", "people"),
)
FLATS = knowledge(
    "flat",
    """name|bedrooms|price|yield|parking|abv
    Harbour View|2|£9|4%|None|12%
    Corn Exchange|1|£12|7.5%|Permit|13%
    Mill Yard|3|£20|11%|Garage|14%""",
    unsearched=["abv"],
    book=("day", "time"),
)
_PARK = corpus_at("example-park")
PARK = Knowledge(_PARK.domains, _PARK.listings(), Phrasebook())
