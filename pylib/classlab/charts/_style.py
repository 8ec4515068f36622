"""The colours, shapes and number formats that all charts share."""

import math
from functools import lru_cache

# Each has a contrast of 3:1 or more on the light page and on the dark one. The first two, which
# most charts stop at, differ under every kind of colour blindness.
COLOURS = (
    *("#2b7bd6", "#e36a0b", "#0c9b78", "#c9589f", "#a68a00"),
    *("#8a63d2", "#1b9dbf", "#c2553f", "#6a9a1f", "#7f8894"),
)
BLUE, ORANGE = COLOURS[:2]
GREY = COLOURS[-1]

# The page swaps these for its theme's own colours. Elsewhere they suit a white background.
INK, MUTED, AXIS, GRID, PAPER = "black", "#555", "#888", "#ddd", "white"
CLEAR = "transparent"
# Text on one of the colours above, which are the same in both themes.
ON_COLOUR = "#050505"

SHAPES = (
    *("circle", "triangle-up", "square", "diamond", "cross"),
    *("triangle-down", "triangle-right", "triangle-left"),
    "M-1,-1H1L-1,1H1Z",
    "M0,-1.3L.3,-.3L1.3,0L.3,.3L0,1.3L-.3,.3L-1.3,0L-.3,-.3Z",
)
# Lengths of dash and gap, in pixels.
DASHES: tuple[tuple[float, ...], ...] = (
    *((), (7, 3), (2, 2.5), (8, 3, 2, 3), (12, 4)),
    *((4, 4), (2, 6), (6, 2, 2, 2, 2, 2), (2, 2, 2, 7), (10, 2, 4, 2)),
)
GUIDE_DASH = (4, 3)

PANEL_WIDTH = 340
FONT_SIZE = 12
LINE_HEIGHT = 17


def number(value: float) -> str:
    """Three significant figures, but never fewer digits than the whole part has.

    A value just short of 1 gets more: as a threshold or a score, 0.9999 does not mean what 1 does.
    """
    if math.isnan(value):
        return "undefined"
    # A gap smaller than this is rounding error.
    figures = 1 - math.floor(math.log10(gap)) if 1e-9 < (gap := 1 - abs(value)) <= 5e-4 else 3
    text = f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value + 0.0:.{figures}g}"
    return text.replace("-", "\N{MINUS SIGN}")


def share(value: float) -> str:
    """A value between 0 and 1, always of one width so that it keeps still as it changes."""
    return "undefined" if math.isnan(value) else f"{value:.2f}"


@lru_cache(maxsize=1024)
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """An estimate in pixels: the same one that the page uses to shorten long labels."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;'!|()ijlftrI":
        return 0.32
    if character in "mw%" or "A" <= character <= "Z":
        return 0.76
    return 1 if character > "\u2e7f" else 0.56


def wrap(text: str, width: float, size: float = FONT_SIZE) -> list[str]:
    """The words of `text`, in lines that fit `width` pixels."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
