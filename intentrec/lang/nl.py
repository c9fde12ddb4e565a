"""Dutch."""

from intentrec.lang.wording import Amounts

AMOUNTS = Amounts(
    article="een",
    minus="min",
    and_a_half="en een half",
    percent="procent",
    degrees="graden|graad",
    below_zero="onder nul",
    cents="cent",
    conjunction="en",
    between="tussen",
    range_from="van|voor",
    range_to="tot|naar",
    ordinal="ste|de|e",
)
SAMPLES = {
    "number": "twee|drie|twaalf",
    "ordinal": "eerste|tweede|derde|4e|vijfde|tiende",
    "percentage": "20 procent|twee procent|drie procent|twaalf procent",
    "temperature": "20 graden|twee graden|drie graden|twaalf graden",
    "money": "20 euro|twee euro|drie euro|twaalf euro",
}
