"""Danish."""

from intentrec.lang.wording import Amounts, Meanings, counting

AMOUNTS = Amounts(
    article="e[nt]",
    minus="minus",
    point="komma",
    conjunction="og",
    between="mellem",
    range_from="fra|for",
    range_to="til|eller",
    ordinal=r"\.",
    few="par|flere|nogle",
    added=Meanings({0.5: "og en halv"}),
    parts=Meanings({2: "halvt?", 4: "kvart"}),
    percent="procent|pct",
    degrees="grader|grad",
    below_zero="under nul",
    cents="øre|cent",
    other_units="personer|gange|min|minutter|timer?|dage?|uger?|måned(?:er)?|år",
    idioms=Meanings({1.5: "halvande[nt]"}),
)
SAMPLES = counting("to|tre|tolv", percent="procent", degrees="grader", euros="euro") | {
    "ordinal": "første|tredje|fjerde|femte|sjette|tiende",
}
