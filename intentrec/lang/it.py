"""Italian."""

from intentrec.lang.wording import Amounts

AMOUNTS = Amounts(
    article="un[ao]?",
    minus="(?<!o )meno",
    and_a_half="e mezz[oa]",
    percent="per ?cento",
    degrees="grad[io]",
    below_zero="sotto ?zero",
    cents="centesim[io]",
    conjunction="e",
    between="tra|fra",
    range_from="da|per",
    range_to="a",
    ordinal="[°ª]",
    currency_noun=0,
)
SAMPLES = {
    "number": "due|tre|dodici",
    "ordinal": "primo|seconda|terzo|quarta|5º|decimo",
    "percentage": "20 per cento|due per cento|tre per cento|dodici per cento",
    "temperature": "20 gradi|due gradi|tre gradi|dodici gradi",
    "money": "20 euro|due euro|tre euro|dodici euro",
}
