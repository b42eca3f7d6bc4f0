"""Counts the turns that mending each defect changes: python tools/count_mended.py PATH SPLIT."""

import sys
from pathlib import Path

from jtod.corpora.corpus import SPLITS, Split
from jtod.corpora.multiwoz.defects import RULES, Defect, Defects
from jtod.corpora.multiwoz.reader import MultiWoz
from jtod.corpora.multiwoz.release import Release
from jtod.dialogue.grammar import write_reply

FIELDS = ("user", "belief", "db", "act", "response")


def read(release: Release, split: Split, defects: Defects) -> list[tuple[object, ...]]:
    corpus = MultiWoz(release, defects)
    return [
        (
            turn.user,
            turn.state,
            corpus.database.summarize(turn.domain, turn.state),
            turn.acts,
            write_reply(turn.delexicalized, corpus.schema.placeholders),
        )
        for dialogue in corpus.dialogues(split)
        for turn in dialogue.turns
    ]


def main(release: Release, split: Split) -> None:
    authors = read(release, split, RULES["authors"])
    print("mended", *FIELDS, sep="\t")
    one_each = {defect.name: RULES["authors"] - {defect} for defect in Defect}
    for name, left in (one_each | {"all": RULES["mended"]}).items():
        pairs = list(zip(authors, read(release, split, left), strict=True))
        print(name, *(sum(a[n] != b[n] for a, b in pairs) for n in range(len(FIELDS))), sep="\t")


if __name__ == "__main__":
    main(Release(Path(sys.argv[1])), SPLITS[SPLITS.index(sys.argv[2])])
