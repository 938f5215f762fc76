"""The overdraw report: where a view's fragments come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from xgis_py.frame.tally import LayerCost
from xgis_py.table.arrays import Ints

_LISTED = 10


@dataclass(frozen=True)
class OverdrawReport:
    """`mean`, `p95` and `max` are fragments per pixel. Printed, it is a table of the costliest layers."""

    fragments: int
    mean: float
    p95: int
    max: int
    layers: tuple[LayerCost, ...]
    """Costliest first. Their fragments add up to `fragments`."""

    @classmethod
    def of(cls, counts: Ints, layers: Sequence[LayerCost]) -> Self:
        high = np.percentile(counts, 95, method="inverted_cdf")
        total = int(counts.sum(dtype=np.int64))
        return cls(total, total / counts.size, int(high), int(counts.max()), tuple(layers))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return vars(self) | {"layers": [layer._asdict() for layer in self.layers]}

    def __str__(self) -> str:
        summary = f"Fragments per pixel: mean {self.mean:.2f}, 95th percentile {self.p95}, maximum {self.max}"
        if not self.layers:
            return summary
        # A layer's id is the style's text, and must not steer the terminal.
        rows = [it if it.id.isprintable() else it._replace(id=ascii(it.id)) for it in self.layers]
        if len(rows) > _LISTED + 1:
            _, fragments, shares, triangles = zip(*rows[_LISTED:], strict=True)
            name = f"({len(shares)} more layers)"
            rows[_LISTED:] = [LayerCost(name, sum(fragments), sum(shares), sum(triangles))]
        lines = [f"{it.fragments:>13,} {it.share:>7.1%} {it.triangles:>11,}  {it.id}" for it in rows]
        return "\n".join([summary, "", f"{'Fragments':>13} {'Share':>7} {'Triangles':>11}  Layer", *lines])
