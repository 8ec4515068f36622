"""One plot under construction, and its translation to Vega-Lite.

All that can change as a control moves (values, labels, the axes' ranges) goes into the spec's
`datasets` and `params`. The page then redraws a chart without compiling it again.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from classlab._types import ArrayLike, FloatArray
from classlab.charts import _style as style
from classlab.charts._axis import Axis
from classlab.charts._key import Entry, Header, Rows, lay_out, line_entry

Spec = dict[str, Any]

RIGHT = 14
TIPS_ON_A_LINE = 30
_SIZES = ("size", "opacity", "fillOpacity", "strokeWidth")
_TEXTS = ("text", "tooltip", "detail")
_PAINTS = ("fill", "stroke", "shape")


@dataclass(frozen=True)
class _Layer:
    mark: Spec
    fields: list[str]
    rows: Rows
    pixels: str


class Panel:
    """A plot area with up to two axes. A direction without an axis is measured in pixels."""

    def __init__(
        self,
        x: Axis | None,
        y: Axis | None,
        title: str | None,
        *,
        height: float = 220,
        left: float = 0,
        bottom: float = 0,
    ) -> None:
        self.x, self.y = x, y
        self.title = "" if title is None else str(title)
        if y:
            left = max(
                50, 23 + max((style.text_width(f"{t:.7g}", 11) for t in y.ticks()), default=0)
            )
        self.left, self.bottom = left, 42 if x else bottom
        self.width, self.height = style.PANEL_WIDTH - left - RIGHT, height
        self.notes: list[str] = []
        self.key: list[Entry] = []
        self.description = ""
        self.table: Spec = {}
        self._layers: list[_Layer] = []

    def draw(
        self, mark: str, columns: Mapping[str, Any], pixels: str = "", /, **fixed: Any
    ) -> None:
        """Add marks. `columns` vary from one to the next, and `fixed` properties do not.

        `pixels` names the directions, "x", "y" or both, that ignore the axes.
        """
        pixels += ("" if self.x else "x") + ("" if self.y else "y")
        lists = [self._plain(field, column, pixels) for field, column in columns.items()]
        rows = [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]
        self._layers.append(_Layer({"type": mark, **fixed}, list(columns), rows, pixels))

    def _plain(self, field: str, column: Any, pixels: str) -> list[Any]:
        """A column as JSON values, without the digits that would be far too fine to see."""
        if not isinstance(column, np.ndarray):
            return list(column)
        if column.dtype.kind == "f":
            side = field.removesuffix("2")
            axis = None if side in pixels else {"x": self.x, "y": self.y}.get(side)
            column = axis.rounded(column) if axis else column.round(2)
            if np.isnan(column).any():
                column = np.where(np.isnan(column), np.array(None), column)
        return list(column.tolist())

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        dash: Sequence[float] = (),
        label: str = "",
        weight: float = 2.25,
        **fixed: Any,
    ) -> None:
        """Join points in the order given. A NaN in `y` leaves a gap."""
        fixed |= {"strokeDash": list(dash)} if dash else {}
        columns = {"x": np.asarray(x), "y": np.asarray(y)}
        self.draw("line", columns, stroke=colour, strokeWidth=weight, **{"clip": True} | fixed)
        if label:
            self.key.append(line_entry(label, colour, dash, min(weight, 2)))

    def guide(self, x: ArrayLike, y: ArrayLike, label: str = "") -> None:
        """A thin line to compare with, such as what chance would score."""
        self.line(x, y, style.AXIS, style.GUIDE_DASH, label, weight=1.25)

    def write(self, columns: Mapping[str, Any], pixels: str = "", /, **fixed: Any) -> None:
        """Text that stays legible where a line passes behind it."""
        halo = {"fill": style.CLEAR, "stroke": style.PAPER, "strokeWidth": 4, "strokeJoin": "round"}
        self.draw("text", columns, pixels, **fixed | halo)
        self.draw("text", columns, pixels, **fixed)

    def tips(self, x: ArrayLike, y: ArrayLike, texts: list[str]) -> None:
        """Unseen points that carry a line's tooltips."""
        self.draw("point", {"x": x, "y": y, "tooltip": texts}, opacity=0, size=120, clip=True)

    def mark_x(self, marks: Mapping[str, float], top: float = 8) -> None:
        """Upright lines with their labels, each written on the side that has more room."""
        assert self.x
        shown = {text: x for text, x in marks.items() if self.x.low <= x <= self.x.high}
        x = list(shown.values())
        flipped = [self.x.fraction(value) > 0.6 for value in x]
        self.draw("rule", {"x": x}, stroke=style.INK, strokeWidth=1.5)
        labels = {
            "x": x,
            "y": [top + 15 * index for index in range(len(x))],
            "text": list(shown),
            "align": ["right" if flip else "left" for flip in flipped],
            "dx": [-5 if flip else 5 for flip in flipped],
        }
        self.write(labels, "y", fontWeight=600)

    def describe(self, text: str, columns: list[str], rows: Iterable[Iterable[Any]]) -> None:
        """Set the alt text, and the table that stands in for the picture."""
        self.description = f"{self.title}. {text}" if self.title else text
        cells = [[c if isinstance(c, str) else style.number(c) for c in row] for row in rows]
        self.table = {"caption": self.title, "columns": columns, "rows": cells}

    @cached_property
    def header(self) -> Header:
        return lay_out(self.title, self.notes, self.key, style.PANEL_WIDTH - 4)

    def spec(self, name: str, header_height: float) -> tuple[Spec, dict[str, Rows], list[Spec]]:
        """The panel's spec, and the datasets and params that it refers to."""
        scales: dict[str, Spec] = {}
        params = []
        layouts: dict[str, Spec] = {
            "x": {"titleY": 24, "titleLimit": self.width + 2 * RIGHT},
            "y": {"titleX": 15 - self.left, "titleLimit": self.height + 20},
        }
        for side, axis in (("x", self.x), ("y", self.y)):
            if axis:
                scales[side] = axis.encoding(f"{name}_{side}", **layouts[side])
                ticks = axis.ticks_across(self.width) if side == "x" else axis.ticks()
                value = {"domain": [axis.low, axis.high], "ticks": ticks}
                params.append({"name": f"{name}_{side}", "value": value})

        layers = [*self._layers, *self._surroundings(header_height + 10)]
        datasets = {f"{name}_{index}": layer.rows for index, layer in enumerate(layers)}
        specs = [_layer_spec(*pair, scales) for pair in zip(datasets, layers, strict=True)]
        return {"width": self.width, "height": self.height, "layer": specs}, datasets, params

    def _surroundings(self, top: float) -> list[_Layer]:
        """The header, and an unseen frame that fixes the panel's size whatever is drawn in it."""
        header = self.header
        frame = {
            "x": -self.left,
            "x2": self.width + RIGHT,
            "y": -top,
            "y2": self.height + self.bottom,
        }
        layers = [_Layer({"type": "rect", "opacity": 0}, list(frame), [frame], "xy")]
        text = {"type": "text", "align": "left"}
        for mark, rows in ((text, header.texts), ({"type": "point"}, header.swatches)):
            moved = [row | {"x": row["x"] + 2 - self.left, "y": row["y"] + 1 - top} for row in rows]
            if moved:
                layers.append(_Layer(mark, list(moved[0]), moved, "xy"))
        return layers


def _layer_spec(dataset: str, layer: _Layer, scales: dict[str, Spec]) -> Spec:
    mark, encoding = dict(layer.mark), {}
    for field in layer.fields:
        channel: Spec = {"field": field}
        if field in ("x", "y"):
            channel |= {"type": "quantitative"}
            channel |= {"scale": None} if field in layer.pixels else scales[field]
        elif field in _SIZES:
            channel |= {"type": "quantitative", "scale": None}
        elif field in _PAINTS:
            channel |= {"type": "nominal", "scale": None}
        elif field in _TEXTS:
            channel |= {"type": "nominal"}
        elif field not in ("x2", "y2"):
            # Vega-Lite has no channel for this property.
            mark[field] = {"expr": f"datum.{field}"}
            continue
        encoding[field] = channel
    return {"data": {"name": dataset}, "mark": mark, "encoding": encoding}


def spaced(x: FloatArray, y: FloatArray, count: int = TIPS_ON_A_LINE) -> list[int]:
    """Up to `count` points of a line, evenly spread along it, leaving out its gaps."""
    known = np.flatnonzero(~np.isnan(y))
    if len(known) > count:
        steps = [np.diff(v[known], prepend=v[known[0]]) / (np.ptp(v[known]) or 1) for v in (x, y)]
        along = np.hypot(*steps).cumsum()
        known = known[np.searchsorted(along, np.linspace(0, along[-1], count))]
    return sorted(set(known.tolist()))


def tip(heading: str, *facts: tuple[str, float | str]) -> str:
    """A tooltip's text: a heading, if any, and then one fact on each line."""
    lines = (f"{name}: {v if isinstance(v, str) else style.number(v)}" for name, v in facts)
    return " \n".join(filter(None, [heading, *lines]))
