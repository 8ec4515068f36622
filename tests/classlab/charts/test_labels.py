"""Labels stay apart, and inside their panel, at the far ends of what a control can ask for."""

from itertools import pairwise

import numpy as np
import pytest

from classlab import charts
from classlab.charts._panel import RIGHT
from classlab.charts._style import number, text_width


def in_pixels(spec, x):
    low, high = spec["params"][0]["value"]["domain"]
    return (x - low) / (high - low) * spec["width"]


@pytest.mark.parametrize("xlim", [None, (-1, 1), (0, 1), (-0.01, 1), (-1, 0)])
def test_a_bars_value_stays_clear_of_the_names_and_inside_the_panel(xlim):
    values = [-1, -0.987, -0.004, 0, 0.004, 0.987, 1]
    spec = charts.bars([f"a long name {value}" for value in values], values, xlim=xlim).spec
    written = [row for rows in spec["datasets"].values() for row in rows if "dx" in row]
    assert len(written) == len(values)
    for row in written:
        width = text_width(row["text"], 11)
        left = in_pixels(spec, row["x"]) + row["dx"] - width * (row["align"] == "right")
        assert 0 <= left <= spec["width"] + RIGHT - width, row


@pytest.mark.parametrize("size", np.geomspace(1e-6, 1e7, 27))
def test_the_numbers_along_an_axis_do_not_touch(size):
    spec = charts.bars(["a name that takes much room", "b"], [-size, size]).spec
    ticks = spec["params"][0]["value"]["ticks"]
    assert 0 in ticks
    assert len(ticks) >= 3
    for left, right in pairwise(ticks):
        needed = (text_width(f"{left:.7g}", 11) + text_width(f"{right:.7g}", 11)) / 2
        assert in_pixels(spec, right) - in_pixels(spec, left) > needed


def test_only_1_is_written_as_1():
    values = [0.999, 0.9996, 10_000 / 10_001, 0.9999957, 1 - 1e-16, 1]
    assert list(map(number, values)) == ["0.999", "0.9996", "0.9999", "0.9999957", "1", "1"]
