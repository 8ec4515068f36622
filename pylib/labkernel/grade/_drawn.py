"""What a figure shows, as points in the units of its data, whichever library drew it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .._display import is_a

# As a share of the span of the data, which is about a pixel.
CLOSENESS = 0.005

# A place on two axes; a bar's length alone; or a picture's column, row and value.
Point = tuple[float, ...]

_DATA_MARKS = ("line", "point", "circle", "square", "bar", "rect", "area")


class Drawing(NamedTuple):
    points: list[Point]
    # Whether every axis has a title.
    labelled: bool


def drawing_of(figures: list[Any], charts: list[dict[str, Any]]) -> Drawing | None:
    """From matplotlib's figures and Vega-Lite's specifications. None if there are none."""
    axes = [each for figure in figures for each in figure.axes if each.get_label() != "<colorbar>"]
    layers = [layer for chart in charts for layer in _layers(chart, chart)]
    if not axes and not layers:
        return None
    points = [point for each in axes for point in _matplotlib_points(each)]
    labelled = all(map(_has_labels, axes))
    for rows, channels in layers:
        fields = [channel["field"] for channel in channels]
        points += [tuple(row.get(field) for field in fields) for row in rows]
        titles = ((it.get("axis") or it).get("title", it["field"]) for it in channels)
        labelled &= all(title not in (None, "", "x", "y") for title in titles)
    numeric = (it for it in points if all(isinstance(v, int | float) and v == v for v in it))
    return Drawing(sorted(set(numeric)), labelled)


def _has_labels(axes: Any) -> bool:
    """Plots that share an axis, as with `twinx` or `sharex`, need to label it only once."""
    return any(it.get_xlabel() for it in axes.get_shared_x_axes().get_siblings(axes)) and any(
        it.get_ylabel() for it in axes.get_shared_y_axes().get_siblings(axes)
    )


def _matplotlib_points(axes: Any) -> Iterator[Point]:
    for line in axes.lines:
        # A line across the whole plot, as `axhline` draws, is a guide and not data.
        if line.get_transform() == axes.transData:
            yield from map(tuple, line.get_xydata().tolist())
    for dots in axes.collections:
        if is_a(dots, "matplotlib.collections", "PathCollection"):
            yield from map(tuple, dots.get_offsets().tolist())
    for bars in axes.containers:
        if is_a(bars, "matplotlib.container", "BarContainer"):
            yield from ((float(length),) for length in bars.datavalues)
            yield from (
                (float(bar.get_center()[0]), float(bar.get_height()))
                if bars.orientation == "vertical"
                else (float(bar.get_width()), float(bar.get_center()[1]))
                for bar in bars
            )
    for image in axes.images:
        for row, values in enumerate(image.get_array().tolist()):
            yield from ((column, row, value) for column, value in enumerate(values))


def _layers(view: dict[str, Any], chart: dict[str, Any]) -> Iterator[tuple[list[Any], list[Any]]]:
    """The rows of each layer that shows data, with its channels that lie along an axis."""
    for key in ("layer", "concat", "hconcat", "vconcat"):
        for part in view.get(key, ()):
            yield from _layers({"data": view.get("data", {})} | part, chart)
    mark, data = view.get("mark"), view.get("data", {})
    if (mark.get("type") if isinstance(mark, dict) else mark) in _DATA_MARKS:
        encoding = view.get("encoding", {})
        channels = [
            encoding[side]
            for side in ("x", "y")
            if encoding.get(side, {}).get("type") == "quantitative"
            and "field" in encoding[side]
            and encoding[side].get("scale", True) is not None
        ]
        rows = data.get("values") or chart.get("datasets", {}).get(data.get("name"), [])
        # A bar that is drawn between two values ends at the second.
        if len(channels) == 1 and (far_end := encoding.get("x2") or encoding.get("y2")):
            yield rows, [channels[0] | {"field": far_end["field"]}]
        if channels:
            yield rows, channels


def first_missing(expected: Drawing, got: Drawing, tolerance: float | None) -> Point | None:
    """A point of the solution's figure that the answer's lacks. It may show more besides."""
    exact = set(got.points)
    for size in {len(point) for point in expected.points}:
        wanted = [point for point in expected.points if len(point) == size]
        drawn = [point for point in got.points if len(point) == size]
        spans = [max(side) - min(side) or abs(side[0]) for side in zip(*wanted, strict=True)]
        allowed = [max(CLOSENESS * span, tolerance or 0) for span in spans]
        for point in wanted:
            # A bar starts at zero, whether or not its library says so.
            if point not in exact and point != (0,) and not _is_near(point, drawn, allowed):
                return point
    return None


def _is_near(point: Point, others: list[Point], allowed: list[float]) -> bool:
    return any(
        all(abs(a - b) <= limit for a, b, limit in zip(point, other, allowed, strict=True))
        for other in others
    )
