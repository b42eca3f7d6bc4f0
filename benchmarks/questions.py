"""Puts questions to a live bot. Prints the counts as JSON, and saves each reply with a label.

python -m benchmarks.questions WORKDIR DOCUMENTS QUESTIONS.jsonl --to REPLIES.jsonl

A line of the questions has a `kind`, the `messages` of one conversation, and the `answers`. A right
reply to the last message has one of those. The labels go by words alone, so read the replies too.
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from jtod import Bot
from jtod.bot.chat import Reply
from jtod.config import loading
from jtod.utils import files


def label(reply: Reply, answers: list[str]) -> str:
    if not reply.source:
        return "no answer"
    return "right" if any(each.lower() in reply.text.lower() for each in answers) else "wrong"


def play(bot: Bot, question: dict[str, Any]) -> dict[str, Any]:
    chat = bot.chat()
    for message in question["messages"]:
        start = time.process_time()
        reply = chat.send(message)
    return question | {
        "reply": reply.text,
        "mode": reply.mode,
        "by_words": label(reply, question["answers"]),
        "cpu_seconds": round(time.process_time() - start, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("workdir", "documents", "questions"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--to", type=Path, required=True)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    settings = {"search.documents": str(args.documents), **loading.parse_overrides(args.set)}
    bot = Bot.load(args.workdir, settings=settings)
    played = [play(bot, json.loads(line)) for _, line in files.numbered_lines(args.questions)]
    files.write(args.to, "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in played))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in played:
        counts[each["kind"]][each["by_words"]] += 1
    median = statistics.median(each["cpu_seconds"] for each in played)
    print(json.dumps({**counts, "median_cpu_seconds": median}))


if __name__ == "__main__":
    main()
