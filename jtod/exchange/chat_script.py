"""Talk to the model in this folder. This needs only `transformers` and `torch`.

    python chat.py DOMAIN=TABLE.csv ...

A table is a UTF-8 CSV file or a JSON list of rows. Each line that you type is a turn.
Texts are lists of words here, in which a control word such as [db_1] is one word.
"""

import csv
import difflib
import json
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

Words = list[str]
Row = dict[str, str]
State = dict[str, dict[str, str]]  # domain -> slot -> value

NO_FILTER = ("dontcare", "don'tcare", "donotcare", "none", "notmentioned")
MULTIWOZ_COLUMNS = {"leaveat": "leave", "arriveby": "arrive", "trainid": "id", "duration": "time"}
PROMPTS = {  # PivotBot's: before the state's input, before the reply's, between turns, knowledge
    "markers": ("<state>", "<reply>", "<turn>", "<knowledge>"),
    "godel": (
        "Instruction: given a dialog context, predict its state. [CONTEXT]",
        "Instruction: given a dialog context and related knowledge, respond. [CONTEXT]",
        *("EOS", "[KNOWLEDGE]"),
    ),
}


def words_of(text: str) -> Words:
    """In lower case and apart from punctuation, so no text can spell a control word."""
    word = r"\d+(?:[.,:]\d+)+|\w+(?=n't)|n't|'(?:s|m|d|ll|re|ve)\b|\w+|\S"
    return re.findall(word, text.lower().replace("’", "'"))


def plain(value: str) -> str:
    return "".join(words_of(value))


def amount(value: str) -> float | None:
    """Of a plain number, or the minutes of a time such as 09:15."""
    if time := re.fullmatch(r"(\d\d?):(\d\d)", plain(value)):
        return 60 * int(time[1]) + int(time[2])
    number = re.fullmatch(r"[£$€]?(-?\d+(?:,\d{3})*(?:\.\d+)?)", plain(value))
    return float(number[1].replace(",", "")) if number else None


def read_table(path: str | Path, domain: dict[str, Any]) -> list[Row]:
    """Only the columns that the schema names."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        saved = json.load(file) if str(path).endswith(".json") else list(csv.DictReader(file))
    searched = [slot for slot in domain["slots"] if slot not in domain["book"]]
    wanted, rows = {*searched, *domain["answer"]}, []
    for given in saved:
        cells = {re.sub(r"\W+", "_", str(k).lower()).strip("_"): v for k, v in given.items()}
        cells = {MULTIWOZ_COLUMNS.get(name, name): v for name, v in cells.items()} | cells
        rows.append({n: str(v).strip() for n, v in cells.items() if n in wanted and v is not None})
    for slot in searched:
        if not any(slot in row for row in rows):
            raise ValueError(f"{path} has no column '{slot}'")
        for row in rows if slot in domain["at_least"] + domain["at_most"] else ():
            if row.get(slot) and amount(row[slot]) is None:
                raise ValueError(f"{path}: write the {slot} '{row[slot]}' as a number or as 09:15")
    return [row for row in rows if any(row.values())]


def look_up(rows: list[Row], domain: dict[str, Any], slots: dict[str, str]) -> list[Row]:
    def fits(row: Row, slot: str) -> bool:
        value = domain["synonyms"].get(slots[slot], slots[slot])
        if slot in domain["book"] or plain(value) in NO_FILTER:
            return True
        if slot not in domain["at_least"] + domain["at_most"]:
            return plain(row.get(slot, "")) == plain(value)
        cell, bound = amount(row.get(slot, "")), amount(value)
        if cell is None or bound is None:
            return False
        if cell < (amount(row.get(domain["rolls_over"].get(slot), "")) or cell):
            cell += 24 * 60  # it arrives on the next day
        return cell >= bound if slot in domain["at_least"] else cell <= bound

    # A name decides, and the other slots only choose among namesakes.
    key = domain["key"]
    has_name = key in slots and plain(slots[key]) not in NO_FILTER
    named = [row for row in rows if has_name and fits(row, key)]
    return [row for row in named or rows if all(fits(row, slot) for slot in slots)] or named


def after(words: Words, opening: str, closing: str = "") -> Words:
    rest = words[words.index(opening) + 1 :] if opening in words else []
    return rest[: rest.index(closing)] if closing in rest else rest


def spelled(state: State) -> Words:
    slots = {d: " ".join(f"[value_{s}] {v}" for s, v in state[d].items()) for d in state}
    return " ".join(f"[{domain}] {text}" for domain, text in slots.items()).split()


class Chat:
    """One conversation. `search` gives the knowledge for the query of PivotBot's chat turn."""

    def __init__(
        self,
        folder: str | Path,
        tables: dict[str, str],
        search: Callable[[str], str] = lambda query: "",
    ) -> None:
        saved = json.loads(Path(folder, "jtod.json").read_text(encoding="utf-8"))
        manifest, self.search = saved["manifest"], search
        self.recipe = {name.removeprefix("recipe."): v for name, v in saved["settings"].items()}
        self.domains, self.markers = manifest["schema"]["domains"], set(manifest["markers"])
        for name in tables.keys() - self.domains.keys():
            raise ValueError(f"no domain '{name}'; the model has {', '.join(self.domains)}")
        self.tables = {name: read_table(path, self.domains[name]) for name, path in tables.items()}
        parts = {name: Path(folder, name) for name in manifest["architecture"]["decoders"]}
        self.models = {n: T5ForConditionalGeneration.from_pretrained(p) for n, p in parts.items()}
        self.tokenizer: Any = AutoTokenizer.from_pretrained(next(iter(parts.values())))
        self.history: list[list[int]] = []
        self.state: State = {}
        self.domain = "general"
        self.matches: list[Row] = []
        self.offers: State = {}  # by domain, the search for which a reply last named an entity
        self.requests: list[tuple[str, str]] = []  # the domain and slot of each that is open
        self.last_chat: list[Words] = []  # the user's words, the query and the reply, if any

    def say(self, text: str) -> str:
        """The reply, with the values of the first matching row."""
        turn = self._pivotbot if "text" in self.models else self._mttod
        reply = " ".join(turn(words_of(text)))
        if "[value_reference]" in reply:  # call your booking system here
            return "I cannot make bookings."
        row = self.matches[0] if self.matches else {}
        values = self.state.get(self.domain, {}) | row | {"choice": str(len(self.matches))}
        reply = re.sub(r" (?=[.,?!]( |$)|n't|'\w)", "", reply)
        return re.sub(r"\[value_(\w+)\]", lambda found: values.get(found[1]) or found[0], reply)

    def _mttod(self, said: Words) -> Words:
        recipe, limit = self.recipe, self.recipe["max_input_tokens"]
        user = self.encode(["<bos_user>"]) + self.encode(said)[3 - limit :]
        user += self.encode(["<eos_user>"])
        own = user
        if self.last_chat:
            message, query, _ = self.last_chat
            aside = self.encode(["<chat>"]) + self.encode(message)[-32:]
            aside += self.encode(["<search>", *query] if query else [])
            user = aside[: limit - 1 - len(user)] + user
        opening: list[int] = []
        recent: list[int] = []
        if self.history and recipe["belief"] == "changes":
            domain = [f"[{self.domain}]"] * recipe["predict_domain"]
            opening = self.encode(["<bos_belief>", *self._known(), "<eos_belief>", *domain])
        opening += self.encode(self._agenda()) if recipe.get("agenda") else []
        opening = opening[: limit - 1 - len(user)]
        for turn in self.history[::-1][: recipe["history_turns"]]:
            if len(opening + turn + recent + user) >= limit:
                break
            recent = turn + recent
        ids = opening + recent + user
        written = self.generate("belief", ids)
        if written[:1] == ["<chat>"]:
            return self._chat(said, own, written)
        self.last_chat = []
        belief = written[: written.index("<eos_belief>")] if "<eos_belief>" in written else written
        db = ["<bos_db>", self._track(belief, written[len(belief) :]), "<eos_db>"]
        response = self.generate("response", ids, db)
        acts = after(response, "<bos_act>", "<eos_act>")
        reply = self._text(after(response, "<bos_resp>", "<eos_resp>"))
        self._note(written[len(belief) :], acts, reply)
        labels = ["<bos_belief>", *spelled(self.state), "<eos_belief>", *db]
        labels = [*labels, "<bos_act>", *acts, "<eos_act>"] * (recipe["history"] == "all")
        past = self.encode([*labels, "<bos_resp>", *reply, "<eos_resp>"])
        self.history.append(user * (recipe["history"] != "replies") + past)
        return reply

    def _chat(self, said: Words, user: list[int], plan: Words) -> Words:
        """A chat turn of the recipe pivotbot-mttod, which changes nothing of the task."""
        limit, (message, asked, answer) = (
            self.recipe["max_input_tokens"],
            self.last_chat or [[]] * 3,
        )
        near = (difflib.get_close_matches(w, said + message + asked, 1) for w in self._text(plan))
        query = list(dict.fromkeys(word for words in near for word in words))
        knowledge = words_of(self.search(" ".join(query))) if query else []
        found = self.encode(["<found>", *knowledge] if knowledge else [])
        found = found[: min(self.recipe["max_knowledge_tokens"], limit // 2)]
        if self.last_chat:
            between = self.encode(["<bos_resp>"])
            user = self.encode(message)[-32:] + between + self.encode(answer)[-32:] + user
        ids = self.encode(["<chat>"]) + user[len(found) + 2 - limit :] + found
        reply = self._text(self.generate("response", ids, ["<chat>", "<bos_resp>"]))
        self.last_chat = [said, query, reply]
        return reply

    def _search(self, domain: str) -> dict[str, str]:
        slots, book = self.state.get(domain, {}), self.domains[domain]["book"]
        return {s: v for s, v in slots.items() if s not in book and plain(v) not in NO_FILTER}

    def _agenda(self) -> Words:
        """The domains with a named entity, and then the open requests."""
        acts = [(d, "named", "") for d in self.domains if self.offers.get(d) == self._search(d)]
        acts += [(domain, "request", f"[value_{slot}]") for domain, slot in self.requests]
        words = []
        for last, act in zip([("", ""), *acts], acts, strict=False):
            words += [f"[{act[0]}]"] * (act[0] != last[0]) + [act[1]] * (act[:2] != last[:2])
            words += act[2].split()
        return words

    def _note(self, user_acts: Words, acts: Words, reply: Words) -> None:
        """Opens the user's requests, and closes those that the reply answers."""
        domain = intent = ""
        for word in user_acts:
            if word.startswith("[value_") and intent == "request":
                self.requests = list(dict.fromkeys([*self.requests, (domain, word[7:-1])]))
            elif not word.startswith("[value_"):
                domain, intent = (word[1:-1], "") if word in self.markers else (domain, word)
        given = shown = {word[7:-1] for word in reply if word.startswith("[value_")}
        for word in acts:
            intent = word if word in self.markers else intent
            given = given | ({word} if intent != "[request]" else set())
        self.requests = [request for request in self.requests if request[1] not in given]
        if self.domain in self.domains and self.domains[self.domain]["key"] in shown:
            self.offers[self.domain] = self._search(self.domain)

    def _pivotbot(self, said: Words) -> Words:
        recipe, limit = self.recipe, self.recipe["max_input_tokens"]
        for_state, for_reply, between, knowledge = map(str.split, PROMPTS[recipe["prompt"]])
        self.history.append(self.encode(said))
        window = 0 if recipe["history_turns"] is None else -2 * recipe["history_turns"] - 1
        first, *later = self.history[window:]
        conversation = first + [token for text in later for token in self.encode(between) + text]
        conversation = conversation[-min(recipe["max_history_tokens"], limit // 2) :]

        def write(opening: Words, known: Words, start: Words) -> Words:
            ids = self.encode(opening)[: limit // 4] + conversation
            ids += self.encode(knowledge + known) if known else []
            return self.generate("text", ids[: limit - 1], start)

        last = ["<task>", f"[{self.domain}]", *self._known()] * recipe["reads_state"]
        modes = [f"<{mode}>" for mode in set(recipe["modes"])]
        plan = write(for_state, last, modes if len(modes) == 1 else [])
        if plan[:1] == ["<chat>"]:
            query = [word for word in plan if word not in self.markers]
            found = words_of(self.search(" ".join(query))) if query else []
            response = write(for_reply, ["<chat>", *query, "<found>", *found], ["<reply>"])
        else:
            known = [self._track(plan, plan), "<task>", f"[{self.domain}]", *self._known()]
            if recipe["knowledge"] == "first_domain":
                known = ["<task>", *self._known(1)]
            response = write(for_reply, known, [])
        reply = self._text(after(response, "<reply>"))
        self.history.append(self.encode(reply))
        return reply

    def _track(self, belief: Words, naming: Words) -> str:
        """Takes in the state that the model wrote, looks it up, and says how many rows match."""
        before = self.state
        state = {d: dict(s) for d, s in before.items() if self.recipe["belief"] == "changes"}
        domain = slot = ""
        for word in belief:
            if word in self.markers and word[1:-1] in self.domains:
                domain, slot = word[1:-1], ""
            elif domain and word.startswith("[value_"):
                slot = word[7:-1]
                state.setdefault(domain, {})[slot] = ""  # a slot without a value is removed
            elif slot and word not in self.markers:
                state[domain][slot] = f"{state[domain][slot]} {word}".strip()
        for name, slots in state.items():
            state[name] = {s: v for s, v in slots.items() if v and s in self.domains[name]["slots"]}
        self.state = {name: slots for name, slots in state.items() if slots}
        named = [w[1:-1] for w in naming if w[0] == "[" and w[1:-1] in (*self.domains, "general")]
        changed = [name for name, slots in self.state.items() if slots != before.get(name)]
        self.domain = [*named, *changed[::-1], self.domain][0]
        if self.domain not in self.tables or self.domain not in self.state:
            self.matches = []
            return "[db_null]"
        rules = self.domains[self.domain]
        self.matches = look_up(self.tables[self.domain], rules, self.state[self.domain])
        return f"[db_{sum(len(self.matches) > most for most in (0, *rules['buckets']))}]"

    def _known(self, domains: int | None = None) -> Words:
        """The state, in the schema's order."""
        names = [name for name in self.domains if name in self.state][:domains]
        slots = {d: sorted(self.state[d], key=self.domains[d]["slots"].index) for d in names}
        return spelled({d: {slot: self.state[d][slot] for slot in slots[d]} for d in names})

    def _text(self, words: Words) -> Words:
        return [word for word in words if word not in self.markers or word.startswith("[value_")]

    def encode(self, words: Iterable[str]) -> list[int]:
        """A character that T5 cannot spell is written as its code."""

        def ids(text: str) -> list[int]:
            return self.tokenizer.encode(text, add_special_tokens=False)

        def escaped(word: str) -> str:
            return "".join(
                c if self.tokenizer.decode(ids(c)) == c else f"&#{ord(c)};" for c in word
            )

        return [token for w in words for token in ids(w if w in self.markers else escaped(w))]

    def generate(self, decoder: str, ids: list[int], start: Iterable[str] = ()) -> Words:
        written = self.models[decoder].generate(
            torch.tensor([[*ids, self.tokenizer.eos_token_id]]),
            decoder_input_ids=torch.tensor([[self.tokenizer.pad_token_id, *self.encode(start)]]),
        )
        pieces = self.tokenizer.convert_ids_to_tokens(written[0].tolist(), skip_special_tokens=True)
        text = "".join(f" {p} " if p in self.markers else p for p in pieces).replace("▁", " ")
        return re.sub(r"&#(\d{1,6});", lambda code: chr(int(code[1])), text).split()


def main(arguments: list[str]) -> None:
    if not arguments or not all("=" in argument for argument in arguments):
        sys.exit(__doc__)
    try:
        chat = Chat(Path(__file__).parent, dict(argument.split("=", 1) for argument in arguments))
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    for line in sys.stdin:
        if line.strip():
            print(chat.say(line), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
