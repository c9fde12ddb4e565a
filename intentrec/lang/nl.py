"""Dutch."""

from intentrec.lang.wording import Amounts, Meanings, counting

AMOUNTS = Amounts(
    article="een",
    minus="min",
    point="komma",
    conjunction="en",
    between="tussen",
    range_from="van|voor",
    range_to="tot|naar|of",
    ordinal="ste|de|e",
    few="paar|enkele",
    added=Meanings({0.5: "en een half"}),
    parts=Meanings({2: "half|halve", 4: "kwart"}),
    percent="procent",
    degrees="graden|graad",
    below_zero="onder nul",
    cents="cent",
    other_units="personen|keer|min|minuten|uur|dag(?:en)?|weken|maand(?:en)?|jaar",
    idioms=Meanings({1.5: "anderhal(?:f|ve)"}),
)
SAMPLES = counting("twee|drie|twaalf", percent="procent", degrees="graden", euros="euro") | {
    "ordinal": "eerste|tweede|derde|4e|vijfde|tiende",
}
