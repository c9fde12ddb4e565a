"""Italian."""

from intentrec.lang.wording import Amounts, Meanings, counting

AMOUNTS = Amounts(
    article="un[ao]?",
    minus="(?<!o )meno",
    point="virgola",
    conjunction="e",
    between="tra|fra",
    range_from="da|per",
    range_to="a|o",
    ordinal="[°ª]",
    few="qualche|alcun[ie]|divers[ie]|poch[ie]",
    added=Meanings({0.5: "e mezz[oa]"}),
    parts=Meanings({3: "terzi", 4: "quarti"}),
    percent="per ?cento",
    degrees="grad[io]",
    below_zero="sotto ?zero",
    cents="centesim[io]",
    other_units="persone|volte|min|(?:minut|or|giorn|settiman|mes|ann)[aeio]",
    of="di",
    idioms=Meanings({0.5: "mezz[oa](?= (?:mili|grado|per ?cento|euro))"}),
    scales=Meanings({10**3: "mila", 10**6: "milion[ei]", 10**9: "miliard[oi]"}),
    currency_noun=0,
)
SAMPLES = counting("due|tre|dodici", percent="per cento", degrees="gradi", euros="euro") | {
    "ordinal": "primo|seconda|terzo|quarta|5º|decimo",
}
