import warnings
from collections import defaultdict

from intentrec import formats
from intentrec.text import sentence_key

# The larger projects take minutes together. They are read and written as code in test_import.py.
SMALL = 13_000


def test_small_projects_train_and_give_their_examples_their_intents(bot, real_projects):
    small = [path for path in real_projects if path.stat().st_size < SMALL]
    assert len(small) >= 8
    for path in small:
        model, rows, intents = bot(path).model, formats.read_rows(path), defaultdict(set)
        for row in rows:
            intents[sentence_key(row.text)].add(row.intent)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.train()
        assert len(caught) >= sum(len(names) > 1 for names in intents.values()), path
        for result in model.parse_batch([row.text for row in rows]):
            expected = intents[sentence_key(result.text)]
            assert len(expected) > 1 or {result.intent} == expected, (path, result.text)
