"""Text for a terminal."""

from collections.abc import Sequence


def table(header: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are set to the left, and the figures to the right."""
    lines = [[printable(cell) for cell in line] for line in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * (width - 1) + ("-" if i < labels else ":") for i, width in enumerate(widths)])
    padded = (
        [cell.ljust(widths[i]) if i < labels else cell.rjust(widths[i]) for i, cell in enumerate(line)]
        for line in lines
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def printable(text: str) -> str:
    """Control characters are spelt out, so that a user's text cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
