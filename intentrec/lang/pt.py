"""Portuguese."""

from intentrec.lang.wording import Amounts, Meanings, counting

AMOUNTS = Amounts(
    article="uma?",
    minus="(?<!o )(?<!ou )menos",
    point="v[ií]rgula",
    conjunction="e",
    between="entre",
    range_from="de|por",
    range_to="a|até|ou",
    ordinal=r"\.?[°ª]",
    few="alguns|algumas|vári[oa]s|pouc[oa]s",
    added=Meanings({0.5: "e mei[oa]"}),
    parts=Meanings({3: "terços?"}),
    percent="por ?cento",
    degrees="graus?",
    below_zero="abaixo de zero|negativos?",
    cents="c[eê]ntimos?|centavos?",
    other_units="pessoas|vezes|min|(?:minuto|hora|dia|semana|ano)s?|mês|meses",
    of="de",
    idioms=Meanings({0.5: "mei[oa](?= (?:milh|dúzia|grau|por ?cento))"}),
    scales=Meanings({12: "dúzias?"}),
    currency_noun=0,
)
SAMPLES = counting("dois|três|doze", percent="por cento", degrees="graus", euros="euros") | {
    "ordinal": "primeiro|segunda|terceiro|quarta|5º|décimo",
}
