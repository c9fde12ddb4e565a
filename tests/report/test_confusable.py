import pytest

from intentrec import Intent, IntentRec
from intentrec.report.examine import examine

# Model-written.
OPPOSITES = [
    (
        "yes|yes please|yes thanks|I think so|that's right|I do",
        "no|no please|no thanks|I don't think so|that's not right|I don't",
    ),
    (
        "volume up|louder|turn it up|increase the volume|raise the sound",
        "volume down|quieter|turn it down|decrease the volume|lower the sound",
    ),
    (
        "buy shares|I want to buy stock|purchase ten shares|buy some bitcoin|place a buy order",
        "sell shares|I want to sell stock|dump ten shares|sell some bitcoin|place a sell order",
    ),
]
SYNONYMS = [
    (
        "I want a refund|give me my money back|refund my order|how do I get refunded|please reimburse me",
        "can I get my money back|I'd like a refund please|refund this purchase|how do refunds work|repay me",
    )
]


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("pair", OPPOSITES + SYNONYMS, ids=lambda pair: pair[0][:9])
def test_merging_is_advised_for_synonyms_and_never_for_opposites(tmp_path, write_rows, pair, labelled):
    model = IntentRec()
    model.add(Intent("a", pair[0].split("|")), Intent("b", pair[1].split("|")))
    model.add(Intent("weather", ["what's the weather like", "will it rain", "is it cold outside"]))
    file = write_rows(tmp_path / "t.jsonl", [("is it sunny", "weather")]) if labelled else None
    advice = [item["message"] for item in examine(model, file, 0.5)["advice"]]
    assert any("merge" in message.lower() for message in advice) == (pair in SYNONYMS)
