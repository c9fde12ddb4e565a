"""Danish."""

from intentrec.lang.wording import Amounts, Meanings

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
SAMPLES = {
    "number": "to|tre|tolv",
    "ordinal": "første|tredje|fjerde|femte|sjette|tiende",
    "percentage": "20 procent|to procent|tre procent|tolv procent",
    "temperature": "20 grader|to grader|tre grader|tolv grader",
    "money": "20 euro|to euro|tre euro|tolv euro",
}
