"""The units that one column may mix, and what each is in the others."""

from collections.abc import Iterable

from jtod.dialogue.amounts import Amount


def _sizes(sizes: dict[str, float]) -> dict[str, float]:
    words = {word: size for names, size in sizes.items() for word in names.split()}
    return {f"{word}s": size for word, size in words.items() if len(word) > 1} | words


CURRENCIES = {
    "£": _sizes({"£ gbp pound quid": 1, "p pence": 0.01}),
    "$": _sizes({"$ us$ usd dollar buck": 1, "cent c ¢": 0.01}),
    "€": _sizes({"€ eur euro": 1, "cent c": 0.01}),
    "¥": _sizes({"¥ jpy yen": 1}),
    "₹": _sizes({"₹ inr rs rupee": 1}),
    **{code: {code: 1.0} for code in "₩ ₽ ₺ chf cad aud nzd sek nok dkk pln".split()},
}
# A word of two dimensions, such as "pounds", has that of the column, or else the first.
DIMENSIONS = CURRENCIES | {
    "length": _sizes(
        {"mm": 0.001, "cm": 0.01, "m metre meter": 1, "km kilometre kilometer": 1000}
        | {"inch inches": 0.0254, "ft foot feet": 0.3048, "yd yard": 0.9144, "mi mile": 1609.344}
        | {"mileage": 1609.344}
    ),
    "mass": _sizes(
        {"mg": 0.001, "g gram": 1, "kg kilo kilogram": 1000, "tonne": 10**6}
        | {"oz ounce": 28.349523125, "lb pound": 453.59237, "stone": 6350.29318}
    ),
    "duration": _sizes(
        {"sec second": 1, "m min minute": 60, "h hr hour": 3600, "day night": 86400}
        | {"week": 604800, "fortnight": 1209600, "month": 2629800, "yr year": 31557600}
    ),
    "area": _sizes(
        {"m2 sqm sqmetre sqmeter": 1, "sqft sqfeet sqfoot": 0.09290304}
        | {"acre": 4046.8564224, "ha hectare": 10**4}
    ),
    "speed": _sizes({"kmh kph": 1, "mph": 1.609344}),
    "volume": _sizes({"ml cc": 1, "cl": 10, "l litre liter": 1000}),
    "data": _sizes({"kb": 1, "mb megabyte": 10**3, "gb gigabyte": 10**6, "tb terabyte": 10**9}),
}


def dimensions_of(unit: str) -> list[str]:
    return [name for name, sizes in DIMENSIONS.items() if unit in sizes]


def shared_dimension(units: Iterable[str]) -> str | None:
    """The one that has the most of `units`."""
    votes = [name for unit in units for name in dimensions_of(unit)]
    return max(votes, key=votes.count, default=None)


def in_millions(amount: Amount) -> Amount:
    """Reads the m of 1.2m as a million."""
    if amount.unit != "m":
        return amount
    by_point, by_comma = (each and round(each * 10**6, 6) for each in amount[:2])
    return amount._replace(by_point=by_point, by_comma=by_comma, unit="")
