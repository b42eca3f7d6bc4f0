"""Which columns look private. In doubt a column is left out, as its owner can add it again."""

import re
from collections.abc import Collection, Sequence

IDENTIFIER = "it looks like an id"

_CELLS_READ = 500


def named(words: str) -> re.Pattern[str]:
    """Finds any of the words, or its plural, as a part of a column's plain name."""
    return re.compile(rf"(?:^|_)(?:{'|'.join(words.split())})s?\d*(?:$|_)")


_BY_NAME = {
    "it looks like a secret": named(
        r"\w*password passcode pwd pin secret token api_?key login user_?name iban bic swift_code"
        r" bank account card_n\w+ sort_code (?:door|key|access|alarm|gate|lock\w*|safe|entry)_?code"
        " key_?safe lock_?box"
    ),
    "it looks internal": named(
        r"\w*note comment remark memo internal private confidential hidden admin todo flag"
        " (?:created|updated|modified|edited|added|entered)_(?:by|at) last_(?:modified|updated)"
    ),
    "it looks like your own costs or earnings": named(
        r"cost_?price (?:our|unit|net|buy\w*|purchase|landed|dealer|acquisition)_?cost cogs"
        r" (?:buy\w*|purchase|trade|dealer|floor|reserve|min\w*|lowest|invoice|net)_?(?:in_)?price"
        r" bought paid wholesale\w* margin mark_?up profit commission revenue supplier vendor"
        " wage payroll pay payout bonus max\\w*_discount"
    ),
    "it looks like personal data": named(
        r"owner\w* seller landlord tenant customer client buyer patient keeper contact e_?mail\w*"
        r" mobile cell_?phone whatsapp home_(?:address|phone|tel\w*) personal dob birth\w* ssn nino"
        r" passport national_insurance social_security tax medical diagnosis religion ethnicity"
        " emergency next_of_kin (?:booked|reserved|sold)_(?:by|to) guest_name"
    ),
    IDENTIFIER: re.compile(
        r"(?:^|_)(?:id|uuid|guid|sku|vin|ref|reference|serial|barcode|ean|upc|reg|registration"
        r"|plate|(?:stock|item|product|row|order|serial|part)_?(?:id|no|number|code))$"
        r"|^(?:id_|unnamed)|^(?:no|nr|index|row|code)$"
    ),
}
# These are no secret of a shop or a job on offer, but they are of a person.
_OF_A_PERSON = named(r"\w*phone tel fax address street post_?code zip\w* salary age gender")
_PEOPLE = named(
    r"people person staff employee member customer client patient student pupil user contact"
    r" volunteer tutor teacher coach \w*sitter carer driver cleaner"
)
_PERSONAL = named(r"(?:first|last|sur|full)_?name dob birth\w*")
_A_FEATURE = re.compile(r"private_(?!$|note|sale|listing)|(?:accept|tak)(?:ing|s|es)_")
_PHONE = named(r"\w*phone tel fax")
_PLAIN_PHONE = re.compile(
    r"(?:(?:office|shop|branch|reception|booking|business)s?_)?(?:(?:tele)?phone|tel)(?:_n\w+)?"
)
_PRICE = named("price rate fee fare rent rrp")
_BY_CELL = {
    "it holds e-mail addresses": re.compile(r"\w@[\w-]+\.\w"),
    "it holds what look like account or card numbers": re.compile(
        r"\b[A-Z]{2}\d\d ?(?:[A-Z\d]{4} ?){2,}\d|\b(?:\d{4}[ -]?){3}\d{4}\b|\b\d{3}-\d\d-\d{4}\b"
    ),
    IDENTIFIER: re.compile(r"^[\da-f]{8}-[\da-f]{4}-|^[\da-f]{24,}$"),
}
_PHONE_NUMBER = re.compile(
    r"(?<![\w.,-])(?:\+\d|\(?0\d|\(\d{3}\)|\d{3}-\d{3}-)(?:[ ()-]{0,2}\d){4,}"
)


def why_private(
    column: str, cells: Sequence[str], columns: Collection[str], noun: str
) -> str | None:
    """`noun` is what a row is, and `columns` are all of the table's."""
    is_a_flag = {cell.lower() for cell in cells} <= {"yes", "no", "y", "n", "true", "false"}
    is_a_feature = is_a_flag and _A_FEATURE.match(column)
    is_a_count = re.fullmatch(r"(?:previous_|number_of_)?owners", column) and all(
        map(str.isdigit, cells)
    )
    is_harmless = is_a_feature or is_a_count or re.search(r"(?:customer|client)_rating", column)
    for why, pattern in _BY_NAME.items():
        if pattern.search(column) and not is_harmless:
            return why
    prices = (other for other in columns if other != column and _PRICE.search(other))
    if re.fullmatch(r"costs?(?:_[a-z]{3})?", column) and any(prices):
        return "beside a price, it looks like your own cost"
    is_of_people = _PEOPLE.search(noun) or any(map(_PERSONAL.search, columns))
    is_business = _PLAIN_PHONE.fullmatch(column)
    if _OF_A_PERSON.search(column) and is_of_people and not column.startswith("office"):
        return "it looks like personal data"
    if _PHONE.search(column) and not is_business and not is_a_flag:
        return "it looks like someone's own phone number"
    sample = cells[:: len(cells) // _CELLS_READ + 1]
    for why, pattern in _BY_CELL.items():
        if any(map(pattern.search, sample)):
            return why
    numbers = (found[0] for found in map(_PHONE_NUMBER.search, sample) if found)
    if not is_business and any(sum(map(str.isdigit, number)) >= 10 for number in numbers):
        return "it holds what look like phone numbers"
    return None
