import pytest

from intentrec.augment import lesk, senses
from intentrec.augment.memo import Memo
from intentrec.encoder import catalog

pytestmark = pytest.mark.usefixtures("needs_wordnet")


@pytest.mark.parametrize(
    ("around", "lemma", "sense"),
    [("where the river slopes", "bank", "bank.n.01"), ("the LIGHTS", "turn on", "switch_on.v.01")],
)
def test_lesk_counts_shared_words_in_any_form(around, lemma, sense):
    counts = lesk.overlaps(around, lemma)
    assert counts[sense] == max(counts.values()) > min(counts.values())


def test_lesk_has_no_vote_on_a_word_that_wordnet_lacks():
    assert lesk.overlaps("do it now", "blorp") == {}


def test_lesk_raises_the_odds_of_the_sense_that_it_finds(monkeypatch):
    text, memo = "send my aunt a card for her birthday", Memo(catalog.sources("fast")[0])
    (card,) = (choice for choice in senses.choices(text, [], memo) if choice.word.phrase == "card")
    odds = senses.scores(text, card, memo)
    monkeypatch.setattr(lesk, "overlaps", lambda text, lemma: {})
    gains = odds - senses.scores(text, card, memo)
    assert [sense.name for sense, gain in zip(card.senses, gains, strict=True) if gain > 0] == ["card.n.03"]


def test_pywsd_downloads_nothing_and_stays_as_it_is(python):
    program = """
        import socket
        socket.socket.connect = socket.getaddrinfo = None
        import pywsd.lesk
        from intentrec.augment import lesk

        before = dict(vars(pywsd.lesk))
        print(max(lesk.overlaps("the river", "bank").values()), vars(pywsd.lesk) == before)
    """
    assert python(program) == "1 True"
