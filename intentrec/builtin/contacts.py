"""The kinds `email`, `url` and `phone`, which read the same in every language."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from intentrec.builtin.search import Match, Search, Text, compiled, country

if TYPE_CHECKING:
    from phonenumbers import PhoneNumberMatch

# Not \w: in text without spaces that would take in the words around the address.
_LETTER = "a-z0-9à-öø-ɏα-ωа-џ"
_HOST = rf"(?:[{_LETTER}][{_LETTER}-]{{0,62}}\.){{1,8}}"
_EMAIL = (
    rf"(?<![{_LETTER}_%+-])[{_LETTER}_][{_LETTER}_.%+'-]{{0,63}}@({_HOST}[a-zа-я]{{2,24}})(?![{_LETTER}@])"
)
# Without a scheme or "www.", endings that are also words or file types ("ok.so", "notes.md") need a path.
_ENDINGS = "com|org|net|edu|gov|info|biz|io|co|ai|app|dev|xyz|uk|de|fr|nl|eu|ca|au|nz|br|jp|cn|ru|ch|dk|tv"
_REST = r"[^\s<>\"`“”\u3000-\u303f]*"
_URL = (
    rf"(?<![{_LETTER}@._-])(?:(?:https?|ftp)://[{_LETTER}\[]{_REST}"
    rf"|(?:www\.{_HOST}[a-z]{{2,24}}|{_HOST}(?:{{endings}}|[a-z]{{2}}(?=/\w)))"
    rf"(?![{_LETTER}@-]|\.[{_LETTER}])(?::\d{{1,5}})?(?:[/?#]{_REST})?)"
)


def find_email(search: Search) -> Iterator[Match]:
    text = search.text
    if "@" in text.folded:
        for address in compiled(_EMAIL).finditer(text.folded):
            mailbox = text.typed[address.start() : address.start(1) - 1]
            yield Match(*address.span(), f"{mailbox}@{address[1]}")


def find_url(search: Search) -> Iterator[Match]:
    text = search.text
    if compiled(r"\w\.\w|://").search(text.folded):
        pattern = _URL.replace("{endings}", "[a-z]{2,24}" if search.bare else _ENDINGS)
        for address in compiled(pattern).finditer(text.folded):
            start, end = address.start(), address.start() + len(_trimmed(address[0]))
            yield Match(start, end, text.typed[start:end])


def _trimmed(url: str) -> str:
    """Without the punctuation of the sentence around it."""
    unopened = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    while (last := url[end - 1]) in ".,;:!?'*" or unopened.get(last, 0) > 0:
        unopened[last] = unopened.get(last, 0) - 1
        end -= 1
    return url[:end]


def find_phone(search: Search) -> Iterator[Match]:
    """Numbers in E.164 form. A bare answer that fits no numbering plan keeps its digits."""
    text = search.text
    for run in compiled(r"[+(]{0,2}\d(?:[ ()./-]{0,3}\d){6,}").finditer(text.folded):
        if not search.bare:
            yield from _dialable(text, *run.span())
        elif len(digits := compiled(r"[^\d+]").sub("", run[0])) <= 16:
            yield Match(*run.span(), digits)


def _dialable(text: Text, start: int, end: int) -> Iterator[Match]:
    import phonenumbers

    if text.before("[a-z#$£€]", start):
        return
    region = country(text.language, text.region)
    leniency = phonenumbers.Leniency.POSSIBLE
    for found in phonenumbers.PhoneNumberMatcher(text.folded[start:end], region, leniency, max_tries=8):
        if phonenumbers.is_valid_number(found.number) or _is_laid_out_as_phone(found):
            value = phonenumbers.format_number(found.number, phonenumbers.PhoneNumberFormat.E164)
            yield Match(start + found.start, start + found.end, value)


def _is_laid_out_as_phone(found: "PhoneNumberMatch") -> bool:
    """Ranges newer than the library's data still count, when the layout leaves no doubt."""
    north_american = found.number.country_code == 1
    layout = r"(?:\+?1[ .-]?)?\(?[1-9]\d\d[ ).-]+\d{3}[ .-]\d{4}|\+\d{11}" if north_american else r"\+.*"
    return bool(compiled(layout).fullmatch(found.raw_string))
