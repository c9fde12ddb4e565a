"""Portuguese."""

from intentrec.lang.wording import Amounts

AMOUNTS = Amounts(
    article="uma?",
    minus="(?<!o )(?<!ou )menos",
    and_a_half="e mei[oa]",
    percent="por ?cento",
    degrees="graus?",
    below_zero="abaixo de zero|negativos?",
    cents="c[eê]ntimos?|centavos?",
    conjunction="e",
    between="entre",
    range_from="de|por",
    range_to="a|até",
    ordinal=r"\.?[°ª]",
    scales={"dúzia": 12, "dúzias": 12},
    currency_noun=0,
)
SAMPLES = {
    "number": "dois|três|doze",
    "ordinal": "primeiro|segunda|terceiro|quarta|5º|décimo",
    "percentage": "20 por cento|dois por cento|três por cento|doze por cento",
    "temperature": "20 graus|dois graus|três graus|doze graus",
    "money": "20 euros|dois euros|três euros|doze euros",
}
