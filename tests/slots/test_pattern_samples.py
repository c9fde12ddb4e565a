import pytest
import regex

from intentrec.declare.pattern_samples import samples

PATTERNS = [
    r"(?i)ord-\d+",
    r"[^\s@]+@[^\s@]+",
    r"(?=.*\d)[A-Z0-9]{6}",
    r"\b\d{4}\s?[A-Z]{2}\b",
    r"\p{Lu}\p{Ll}+",
    r"(?<hour>\d\d):\d\d",
    r"[\u4e00-\u9fff]{2,3}",
    r"\W.+",
]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_samples_match_and_could_be_typed(pattern):
    found = samples(pattern)
    assert len(found) == 12
    assert all(regex.fullmatch(pattern, text) and text.isprintable() and len(text) < 20 for text in found)


@pytest.mark.parametrize("pattern", [r"((a{50}){50}){50}", r"(a)?(?(1)b|c)", r"[^\x00-\x7f]", r"\X"])
def test_an_involved_pattern_has_none(pattern):
    assert samples(pattern) == ()


def test_every_process_draws_the_same(python):
    program = """
        import sys
        from intentrec.declare.pattern_samples import samples
        print(ascii([*map(samples, sys.argv[1:])]))
    """
    for seed in "12":
        assert python(program, *PATTERNS, PYTHONHASHSEED=seed) == ascii([*map(samples, PATTERNS)])
