"""TopoJSON as shapes in world units."""

import numpy as np
import shapely

from xgis_py.geo.mercator import MAX_LATITUDE, to_world
from xgis_py.geo.tile import TILE_SIZE

MAX_ZOOM = 5


class Topology:
    """A TopoJSON file: shapes made of shared arcs, where `~n` is arc `n` backwards."""

    def __init__(self, document: dict) -> None:
        self.objects = {name: group["geometries"] for name, group in document["objects"].items()}
        self.arcs = []
        for steps in document["arcs"]:
            degrees = (
                np.cumsum(steps, 0) * document["transform"]["scale"] + document["transform"]["translate"]
            )
            world = to_world(degrees)
            world[:, 0] = np.unwrap(world[:, 0], period=1)
            world[degrees[:, 1] < -MAX_LATITUDE, 1] += 0.0005  # a coast past the edge must not run along it
            self.arcs.append(shapely.LineString(world))

    def line(self, arcs: list[int], tolerance: float = 0) -> np.ndarray:
        """Arcs end to end. A line that crosses the antimeridian carries on past it."""
        pieces = [shapely.get_coordinates(simplify(self.arcs[max(n, ~n)], tolerance)) for n in arcs]
        points = np.vstack([piece[:: 1 if n >= 0 else -1] for piece, n in zip(pieces, arcs, strict=True)])
        for piece_start in np.cumsum([len(piece) for piece in pieces[:-1]], dtype=int):
            points[piece_start:, 0] -= round(points[piece_start, 0] - points[piece_start - 1, 0])
        return points

    def ring(self, arcs: list[int], tolerance: float = 0) -> shapely.Geometry:
        points = self.line(arcs, tolerance)
        if abs(points[0, 0] - points[-1, 0]) > 0.5:  # it goes round the South Pole
            points = np.vstack([points, (points[-1, 0], 1.1), (points[0, 0], 1.1)])
        if len(points) < 4:
            return shapely.Polygon()
        return shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)


def simplify(shape: shapely.Geometry, tolerance: float) -> shapely.Geometry:
    """Keeps less detail in the polar regions, which Mercator blows up."""
    _, north, _, south = shape.bounds
    return shape.simplify(tolerance * np.interp(abs((north + south) / 2 - 0.5), (0.19, 0.3), (1, 2.2)))


def parts_of(shape: dict) -> list:
    """The lines or polygons of a TopoJSON geometry, which may have none."""
    if "arcs" not in shape:
        return []
    return shape["arcs"] if shape["type"].startswith("Multi") else [shape["arcs"]]


def pixel(zoom: int) -> float:
    return 1 / (TILE_SIZE * 2**zoom)
