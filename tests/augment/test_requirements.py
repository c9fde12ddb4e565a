import sys
from functools import cache

import pytest

from intentrec import Intent, IntentRec, IntentRecError, augment
from intentrec.augment import lesk, wordnet
from intentrec.encoder import catalog


@pytest.fixture(autouse=True)
def unloaded(no_memo, monkeypatch):
    monkeypatch.setattr(lesk, "methods", cache(lesk.methods.__wrapped__))
    monkeypatch.setattr(wordnet, "reader", cache(wordnet.reader.__wrapped__))


def generate(**settings):
    model = IntentRec(augment=True, **settings)
    model.add(Intent("buy", ["buy a car"]))
    return augment.generate(model.spec(), catalog.sources("fast")[0])


def test_another_language_is_refused():
    with pytest.raises(IntentRecError, match=r"English only.*'de'.*augment=False"):
        generate(language="de")


@pytest.mark.parametrize("package", ["nltk", "lemminflect", "pywsd.lesk"])
def test_a_missing_package_names_the_extra(needs_wordnet, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(IntentRecError, match=r"pip install .*\[wsd\]"):
        generate()


@pytest.mark.parametrize("remains", ["nothing", "corpora/wordnet", "corpora/wordnet.zip"])
def test_missing_or_damaged_wordnet_names_the_download(remains, tmp_path, monkeypatch):
    nltk = pytest.importorskip("nltk", reason="needs the wsd extra")
    (tmp_path / "corpora").mkdir()
    if remains.endswith(".zip"):
        (tmp_path / remains).write_bytes(b"PK cut short")
    else:
        (tmp_path / remains).mkdir()
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(IntentRecError, match=r"python -m nltk\.downloader wordnet"):
        generate()
