import itertools
import shutil

import numpy as np
import pytest

from jtod.decoding import drafts
from jtod.errors import UserError
from jtod.exchange.trained import TrainedModel
from jtod.workdir import Workdir


def guessed(table, written, draft=()):
    tokens, drafted = (np.pad(np.array(x, np.int32), (0, 20 - len(x))) for x in (written, draft))
    found = drafts.guess(table, drafted[None], tokens[None], np.array([len(written)]))
    return list(itertools.takewhile(bool, found[0].tolist()))


def test_the_longest_known_context_gives_its_commonest_continuation():
    table = drafts.learn([[3, 4, 5, 6, 1]] * 3 + [[3, 4, 9, 1]] * 2 + [[7, 8, 4, 9, 1]] * 2 + [[2]])
    assert guessed(table, []) == [3, 4, 5, 6, 1]
    assert guessed(table, [7, 8]) == [4, 9, 1]
    assert guessed(table, [11, 3, 4]) == [5, 6, 1]
    assert guessed(table, [11, 4]) == [9, 1]
    assert guessed(table, [11]) == guessed(drafts.learn([]), []) == []


def test_a_draft_is_taken_up_where_it_fits_and_outranks_the_table():
    table, draft = drafts.learn([[3, 4, 9, 1]] * 2), [3, 4, 5, 6, 4, 7, 8, 1]
    assert guessed(table, [], draft) == draft[:7]
    assert guessed(table, [3, 11, 6, 4], draft) == [7, 8, 1]
    assert guessed(table, [11, 4], draft) == [9, 1]


def test_training_saves_a_table_for_each_decoder(trained):
    tables = Workdir(trained).load_ngrams()
    assert set(tables) == {"belief", "response"}
    assert all(guessed(table, []) for table in tables.values())


@pytest.mark.parametrize("table", [np.zeros(3, np.uint32), np.array(["a"]), None])
def test_a_damaged_table_is_named_and_can_be_deleted(trained, tmp_path, table):
    workdir = Workdir(shutil.copytree(trained, tmp_path / "run"))
    if table is None:
        workdir.ngrams_file.write_bytes(workdir.ngrams_file.read_bytes()[:99])
    else:
        workdir.save_ngrams({"belief": table})
    with pytest.raises(UserError, match=r"ngrams\.npz.*Delete it"):
        TrainedModel(workdir)
    workdir.ngrams_file.unlink()
    assert not TrainedModel(workdir).stages.ngrams
