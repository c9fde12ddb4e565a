"""Danish."""

from intentrec.lang.wording import Amounts

AMOUNTS = Amounts(
    article="e[nt]",
    minus="minus",
    and_a_half="og en halv",
    percent="procent|pct",
    degrees="grader|grad",
    below_zero="under nul",
    cents="øre|cent",
    conjunction="og",
    between="mellem",
    range_from="fra|for",
    range_to="til",
    ordinal=r"\.",
)
SAMPLES = {
    "number": "to|tre|tolv",
    "ordinal": "første|tredje|fjerde|femte|sjette|tiende",
    "percentage": "20 procent|to procent|tre procent|tolv procent",
    "temperature": "20 grader|to grader|tre grader|tolv grader",
    "money": "20 euro|to euro|tre euro|tolv euro",
}
