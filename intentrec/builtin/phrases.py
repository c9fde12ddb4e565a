"""Typical phrases of each kind, which training puts into examples."""

_ANY_LANGUAGE = {
    "number": "2|4|12|150|7|30",
    "money": "20 €|€15|50 EUR|$30|100 USD|5€",
    # Bare numbers teach the tagger to accept them. With those of money it took invoice numbers too.
    "percentage": "10%|25 %|100%|5%|75%|30|60",
    "temperature": "18°C|72°F|-5 °C|21 °C|180°C|19|70",
    "email": "ana@example.com|bo.li@example.org|sam99@mail.example.net|info@example.co.uk|j_kim@example.com"
    "|maria.silva+shop@example.org",
    "phone": "+1 212 555 0123|+44 20 7946 0958|+12025550147|+49 30 901820|+33 1 99 00 12 34"
    "|+1 (415) 555-0199",
    "url": "https://example.com|www.example.org|example.com/help|https://shop.example.net/cart?id=7"
    "|http://example.org/a/b.html|docs.example.com",
}
_BY_LANGUAGE = {
    "en": {
        "number": "two|three|five|twenty five|3.5|a dozen",
        "ordinal": "first|2nd|third|10th|second|fifth|1st|twenty first",
        "date": "tomorrow|today|next Friday|March 3rd|Monday|the 12th of June|in 3 days|2030-05-14|Saturday"
        "|yesterday|9 October|the day after tomorrow",
        "time": "5pm|7:30|noon|half past six|9 am|eight o'clock|18:45|6:15 pm|7 in the evening|midnight",
        "datetime": "tomorrow|tomorrow at 5pm|next Friday|in two hours|March 3rd|9am|Monday at 10:30|tonight"
        "|in 20 minutes|7:30 pm|noon on June 12|Saturday morning",
        "datetime_range": "this weekend|next week|between 3pm and 5pm|tonight|last month"
        "|from Monday to Friday|tomorrow morning|March 3 to 7|the last 30 days|9am-11am|today|after 6pm",
        "duration": "10 minutes|an hour|two days|half an hour|3 weeks|45 seconds|1 hour 30 minutes|5 mins",
        "money": "£9.99|20 bucks|ten dollars|$1,250.50|50 euros|300 dollars",
        "percentage": "fifty percent|20 percent|2.5%",
        "temperature": "20 degrees|68F|minus 5 degrees|21 celsius|seventy degrees fahrenheit",
    },
    "da": {"number": "to|tre|tolv", "ordinal": "første|tredje|fjerde|femte|sjette|tiende"},
    "de": {
        "number": "zwei|drei|zwölf",
        "ordinal": "erste|zweite|dritten|vierte|fünften|zehnte",
        "date": "morgen|heute|nächsten Freitag|3. März|Montag|12.06.2030|in 3 Tagen|Samstag|übermorgen",
        "time": "17 Uhr|7:30|halb sieben|9 Uhr|acht Uhr abends|18:45|Viertel nach sechs|Mitternacht",
        "datetime": "morgen|morgen um 17 Uhr|nächsten Freitag|in zwei Stunden|3. März|9 Uhr|Montag um 10:30"
        "|heute Abend|in 20 Minuten|19:30|Samstag früh",
        "datetime_range": "dieses Wochenende|nächste Woche|zwischen 15 und 17 Uhr|heute Abend|letzten Monat"
        "|von Montag bis Freitag|morgen früh|vom 3. bis 7. März|die letzten 30 Tage|heute|ab 18 Uhr",
        "duration": "10 Minuten|eine Stunde|zwei Tage|eine halbe Stunde|45 Sekunden|anderthalb Stunden",
    },
    "es": {
        "number": "dos|tres|doce",
        "ordinal": "primero|segunda|tercero|cuarta|5º|décimo",
        "date": "mañana|hoy|el próximo viernes|el 3 de marzo|lunes|12/06/2030|dentro de 3 días|sábado|ayer"
        "|pasado mañana",
        "time": "17:00|7:30|mediodía|9 de la mañana|ocho en punto|18:45|5 de la tarde|medianoche",
        "datetime": "mañana|mañana a las 5|el próximo viernes|en dos horas|el 3 de marzo|lunes a las 10:30"
        "|esta noche|en 20 minutos|19:30|sábado por la mañana",
        "datetime_range": "este fin de semana|la semana que viene|entre las 3 y las 5|el mes pasado"
        "|de lunes a viernes|mañana por la tarde|del 3 al 7 de marzo|los últimos 30 días|después de las 6",
        "duration": "10 minutos|una hora|dos días|media hora|3 semanas|45 segundos|una hora y media",
    },
    "fr": {
        "number": "deux|trois|douze",
        "ordinal": "premier|deuxième|troisième|4e|1er|dixième",
        "date": "demain|aujourd'hui|vendredi prochain|le 3 mars|lundi|12/06/2030|dans 3 jours|samedi|hier"
        "|après-demain",
        "time": "17h|7h30|midi|six heures et demie|9 heures|huit heures du soir|18:45|minuit",
        "datetime": "demain|demain à 17h|vendredi prochain|dans deux heures|le 3 mars|lundi à 10h30|ce soir"
        "|dans 20 minutes|19h30|samedi matin",
        "datetime_range": "ce week-end|la semaine prochaine|entre 15h et 17h|ce soir|le mois dernier"
        "|de lundi à vendredi|demain matin|du 3 au 7 mars|les 30 derniers jours|aujourd'hui|après 18h",
        "duration": "10 minutes|une heure|deux jours|une demi-heure|45 secondes|une heure et demie",
    },
    "it": {"number": "due|tre|dodici", "ordinal": "primo|seconda|terzo|quarta|5º|decimo"},
    "nl": {"number": "twee|drie|twaalf", "ordinal": "eerste|tweede|derde|4e|vijfde|tiende"},
    "pt": {"number": "dois|três|doze", "ordinal": "primeiro|segunda|terceiro|quarta|5º|décimo"},
}
_UNITS = {
    "da": ("procent", "grader", "euro"),
    "de": ("Prozent", "Grad", "Euro"),
    "es": ("por ciento", "grados", "euros"),
    "fr": ("pour cent", "degrés", "euros"),
    "it": ("per cento", "gradi", "euro"),
    "nl": ("procent", "graden", "euro"),
    "pt": ("por cento", "graus", "euros"),
}


def typical_phrases(kind: str, language: str) -> tuple[str, ...]:
    own = _BY_LANGUAGE.get(language, {})
    phrases = f"{own.get(kind, '')}|{_ANY_LANGUAGE.get(kind, '')}".strip("|").split("|")
    units = dict(zip(("percentage", "temperature", "money"), _UNITS.get(language, ()), strict=False))
    if kind in units:
        phrases += [f"{amount} {units[kind]}" for amount in ("20", *own["number"].split("|"))]
    return tuple(phrases)
