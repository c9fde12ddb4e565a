"""Dates, times and durations in German, Spanish and French. All phrases are model-written."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec.builtin import find, samples
from intentrec.values import Range, to_json

KINDS = ("date", "time", "datetime", "datetime_range", "duration")
# Each row says the same in English, German, Spanish and French.
MOMENTS = [
    ("the day after tomorrow", "übermorgen", "pasado mañana", "après-demain"),
    ("next Friday", "nächsten Freitag", "el viernes que viene", "vendredi prochain"),
    ("June 12, 2027", "am [12. Juni 2027]", "el 12 de junio de 2027", "le 12 juin 2027"),
    ("June 12, 2024", "12.6.24", "el 12 6 24", "le 12 06 24"),
    ("April 3", "am [3.4.]", "el 3/4", "le 03/04"),
    ("July 1", "am [ersten Juli]", "el primero de julio", "le 1er juillet"),
    ("the 20th", "am [20.]", "el día 20", "le 20"),
    ("2 weeks ago", "vor zwei Wochen", "hace dos semanas", "il y a deux semaines"),
    ("Friday next week", "Freitag nächster Woche", "el [viernes de la próxima semana]", "vendredi en huit"),
    (
        "the last Monday of May",
        "am [letzten Montag im Mai]",
        "el último lunes de mayo",
        "le dernier lundi de mai",
    ),
    ("last May 3", "letzten 3. Mai", "el pasado 3 de mayo", "le 3 mai dernier"),
    ("next Friday", "nächsten Frietag", "el próximo virenes", "vendrdi prochain"),
    ("March 17", "Montag in KW 12", "el 17 de marzo", "lundi de la semaine 12"),
    ("December 24", "am [Tag vor Weihnachten]", "la víspera de Navidad", "la veille de Noël"),
    ("3pm CET", "15 Uhr deutscher Zeit", "a las [15 hora de Madrid]", "15h heure de Paris"),
    ("Christmas Eve", "Heiligabend", "Nochebuena", "réveillon de Noël"),
    ("Good Friday", "Karfreitag", "Viernes Santo", "Vendredi saint"),
    ("in 90 minutes", "in anderthalb Stunden", "en hora y media", "dans 1h30"),
    ("tomorrow 7:30am", "morgen früh um halb acht", "mañana a las 7 y media de la mañana", "demain à 7h30"),
    (
        "Friday 7:45pm",
        "Freitagabend um Viertel vor acht",
        "el [viernes a las 8 menos cuarto de la tarde]",
        "vendredi soir à huit heures moins le quart",
    ),
    (
        "tomorrow 8pm",
        "für 4 [morgen um 20 Uhr] reservieren",
        "para 4 [mañana a las 20.00]",
        "pour 4 [demain 20h]",
    ),
    ("tomorrow 6am", "weck mich [morgen um 6]", "despiértame [mañana a las 6]", "réveille-moi [demain à 6h]"),
    ("tomorrow 7:35am", "morgen fünf nach halb acht", "mañana a las 7 y 35", "demain 7 heures 35"),
    ("tomorrow 7:45am", "morgen dreiviertel acht", "mañana a las 7 y tres cuartos", "demain 7h trois quarts"),
    ("tomorrow 7:50am", "morgen 10 vor 8", "mañana diez para las 8", "demain 8 heures moins dix"),
    ("tomorrow 1pm", "morgen um ein Uhr mittags", "mañana a la una del mediodía", "demain à une heure"),
    ("today at noon", "heute Mittag", "este mediodía", "ce midi"),
    ("May 30", "am [vorletzten Tag im Mai]", "el penúltimo día de mayo", "l'avant-dernier jour de mai"),
    ("tomorrow at noon", "MORGEN MITTAG", "manana al mediodia", "demain a midi"),
]
RANGES = [
    ("tomorrow 2-4pm", "morgen von 14 bis 16 Uhr", "mañana de 2 a 4 de la tarde", "demain de 14h à 16h"),
    ("9am to 11am", "von 9.00 Uhr bis 11.00 Uhr", "de las 9:00 horas a las 11:00 horas", "de 9h à 11h"),
    ("Friday afternoon", "Freitagnachmittag", "la tarde del viernes", "vendredi après-midi"),
    ("August 3 to 7", "vom 3. bis 7. August", "del 3 al 7 de agosto", "du 3 au 7 août"),
    ("Monday to Friday", "Mo-Fr", "de lunes a viernes", "du lundi au vendredi"),
    (
        "Monday 10 to Friday 14 March",
        "von Montag, 10. bis Freitag, 14. März",
        "del lunes 10 al viernes 14 de marzo",
        "du lundi 10 au vendredi 14 mars",
    ),
    ("next week", "für 2 [nächste Woche]", "para 2 [la próxima semana]", "pour 2 [la semaine prochaine]"),
    ("last month", "letzten Monat", "el mes pasado", "le mois dernier"),
    ("the last 30 days", "die letzten 30 Tage", "los últimos 30 días", "les 30 derniers jours"),
    ("by Friday", "bis spätestens Freitag", "a más tardar el viernes", "au plus tard vendredi"),
    ("from July 5 onwards", "ab dem 5. Juli", "a partir del 5 de julio", "à partir du 5 juillet"),
    ("since yesterday", "seit gestern", "desde ayer", "depuis hier"),
    ("the first half of 2026", "erstes Halbjahr 2026", "el primer semestre de 2026", "premier semestre 2026"),
    ("late August", "Ende August", "a finales de agosto", "fin août"),
    ("tomorrow 6am to 6pm", "morgen tagsüber", "mañana durante el día", "demain dans la journée"),
    ("Hanukkah 2026", "Chanukkafest 2026", "Janucá 2026", "Hanoucca 2026"),
    ("tomorrow afternoon", "morgen Nachmittag", "mañana por la tarde", "demain après-midi"),
]
DURATIONS = [
    ("15 minutes", "eine Viertelstunde", "un cuarto de hora", "un quart d'heure"),
    ("45 minutes", "eine Dreiviertelstunde", "tres cuartos de hora", "trois quarts d'heure"),
    ("150 minutes", "zweieinhalb Stunden", "dos horas y media", "2h30"),
    ("90 minutes", "1,5 Stunden", "una hora y 30 minutos", "une heure et demie"),
    ("1500 hours", "1 500 Stunden", "mil 500 horas", "1 500 heures"),
    ("210 minutes", "3 Komma 5 Stunden", "3 horas con 30 minutos", "3 virgule 5 heures"),
    ("9 months", "drei Quartale", "tres trimestres", "trois trimestres"),
    ("3 days", "drei Nächte", "3 noches", "pendant [trois jours]"),
]
NOTHING = {
    "de": "Guten Morgen|Morgen! Ich brauche Hilfe|so ist das|erhöhe um 5 Grad|im 3. Stock|jeden Montag um 9"
    "|am 31. April|der zweite Dienstag nach Ostern|zweimal am Tag|2 bis 3 Stunden"
    "|zwei, drei Tage|am Montag danach|um 5 oder 6 Uhr|um 15 Uhr New Yorker Zeit|russische Weihnachten"
    "|morgen um die gleiche Zeit",
    "es": "buenos días|ya tengo una reserva|a las 2 personas|el 5 por ciento|los lunes a las 9|junto al mar"
    "|un vuelo a San José|el 31 de abril|de 2 a 3 horas|el lunes anterior|cada dos lunes"
    "|a las ocho y pico|a las 3 hora de México|Navidad rusa|mañana a la misma hora",
    "fr": "bonne soirée|à 2 personnes|un vélo neuf|au bord de la mer|tous les lundis à 9h|le 31 avril"
    "|il y a une table|un lundi sur deux|le lundi d'avant|10 à 15 minutes|à 15h heure de Tokyo|Noël russe",
}


@pytest.mark.parametrize(
    ("kind", "english", "language", "text"),
    [
        (kind, english, language, text)
        for kind, rows in (("datetime", MOMENTS), ("datetime_range", RANGES), ("duration", DURATIONS))
        for english, *others in rows
        for language, text in zip(("de", "es", "fr"), others, strict=True)
    ],
)
def test_a_phrase_means_what_the_english_does(read, kind, english, language, text):
    [value] = read(kind, english)
    assert read(kind, text, language=language) == [value]


@pytest.mark.parametrize(
    ("language", "text"),
    [(language, text) for language, texts in NOTHING.items() for text in texts.split("|")],
)
def test_no_value(read, language, text):
    assert read("datetime", text, language=language, proposals=True) == []
    assert read("duration", text, language=language) == []


@pytest.mark.parametrize(("language", "text"), [("de", "ich komme [morgen]"), ("es", "vengo [mañana]")])
def test_a_word_with_a_second_sense_is_only_proposed(read, language, text):
    assert read("date", text.replace("[", "").replace("]", ""), language=language) == []
    assert to_json(read("date", text, language=language, proposals=True)) == ["2025-03-05"]


def test_french_hours_are_a_time_or_a_length(read, now):
    assert read("duration", "demain à 15h pour [2 heures]", language="fr") == [timedelta(hours=2)]
    start = datetime(2025, 3, 5, 15, tzinfo=now.tzinfo)
    assert read("datetime", "[demain à 15h] pour 2 heures", language="fr") == [start]
    assert read("datetime_range", "demain à 15h pour 2 heures", language="fr") == [
        Range(start, start + timedelta(hours=2))
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [("de", "hast du [morgen um 15 Uhr] wieder Zeit"), ("es", "vienes [mañana a las 15]")],
)
def test_a_look_alike_takes_nothing_from_the_time(read, language, text):
    assert read("datetime", text, language=language) == read("datetime", "tomorrow at 3pm")


def test_each_country_has_its_holidays(read):
    assert to_json(read("date", "Nationalfeiertag", language="de-AT")) == ["2025-10-26"]
    assert to_json(read("date", "Día de la Independencia", language="es-MX")) == ["2025-09-16"]
    assert read("date", "Día de la Independencia", language="es") == []


@settings(derandomize=True, deadline=None, max_examples=300)
@given(language=st.sampled_from(["de", "es", "fr"]), expected=st.booleans(), data=st.data())
def test_any_mix_of_time_words_gives_ordered_spans(now, language, expected, data):
    words = sorted({word for kind in KINDS for phrase in samples(kind, language) for word in phrase.split()})
    pieces = st.sampled_from([*words, *"-,.:/'ß½\0🎉"]).flatmap(
        lambda w: st.sampled_from([w, f"{w} ", f"{w} "])
    )
    text = "".join(data.draw(st.lists(pieces, max_size=10)))
    for kind in KINDS:
        end = 0
        for match in find(kind, text, language=language, now=now, expected=expected, proposals=True):
            assert end <= match.start < match.end <= len(text)
            end = match.end
