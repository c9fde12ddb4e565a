"""Brackets and quotation marks at the edges of a value that only the tagger found."""

_CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”", "«": "»"}


def balance(typed: list[str], first: int, stop: int, limit: int) -> tuple[int, int]:
    """Take in a closing sign before the word `limit`, and drop signs that stand only at the edges."""
    for opener, closer in _CLOSERS.items():
        inner = typed[first:stop]
        if opener in inner or closer in inner:
            unclosed = (
                inner.count(opener) % 2 if opener == closer else inner.count(opener) > inner.count(closer)
            )
            if unclosed and stop < limit and typed[stop] == closer:
                stop += 1
            signs = [at for at in range(first, stop) if typed[at] in (opener, closer)]
            if {first, stop - 1}.issuperset(signs) and stop - first > len(signs):
                first, stop = first + (first in signs), stop - (stop - 1 in signs)
    return first, stop
