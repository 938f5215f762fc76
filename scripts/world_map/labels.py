"""Points that name countries, cities and seas, each with a rank (1 is first) and a first zoom."""

import json
from pathlib import Path

import numpy as np
import shapely
from shapely.ops import polylabel
from world_map.topology import MAX_ZOOM, Topology, pixel

from xgis_py.geo.mercator import to_world

NAMES = json.loads((Path(__file__).parent / "names.json").read_text("utf-8"))


def all_labels(atlas: Topology, countries: dict[str, list], cities: list[tuple[str, tuple]]) -> list:
    cities = city_labels(cities)
    return country_labels(atlas, countries, cities) + cities + sea_labels()


def country_labels(atlas: Topology, countries: dict[str, list], cities: list) -> list:
    """A name sits deep inside its country's main part, and appears once it roughly fits."""
    labels = []
    for name, polygons in countries.items():
        if name in NAMES["unlabelled"]:
            continue
        parts = shapely.get_parts([atlas.ring(rings[0]) for rings in polygons])
        parts = parts[~shapely.is_empty(parts)]
        if not len(parts):  # the Vatican is finer than the grid of the source
            continue
        # Mercator swells areas by the square of this, and a name belongs where the land really is.
        swelling = np.cosh((shapely.get_y(shapely.centroid(parts)) - 0.5) * 2 * np.pi)
        areas = shapely.area(parts) / swelling**2
        main_part = parts[areas.argmax()]
        if name in NAMES["anchors"]:
            point = to_world(NAMES["anchors"][name])
        else:
            deepest, middle = polylabel(main_part, pixel(MAX_ZOOM)), main_part.centroid
            edge = main_part.boundary
            is_roomy = main_part.contains(middle) and edge.distance(middle) > 0.6 * edge.distance(deepest)
            point = (middle if is_roomy else deepest).coords[0]
        width = max(9, min(len(name), 12)) * 4.2  # pixels
        minzoom = np.log2(width * pixel(0) / shapely.area(parts).sum() ** 0.5)
        rank = int(np.clip(np.log10(0.01 / areas.sum()) * 1.6 + 1, 1, 6))
        point = clear_of(cities, point, first_zoom(minzoom), main_part)
        labels.append(label("country", name, point, rank, minzoom))
    return sorted(labels, key=lambda label: (label[1]["rank"], label[1]["minzoom"], label[1]["name"]))


def clear_of(cities: list, point: tuple, zoom: int, land: shapely.Geometry) -> tuple:
    """Moves a country's name north or south, off cities that it would cover."""
    spots = shapely.get_coordinates([city for city, _ in cities])
    units = np.array([pixel(max(zoom, properties["minzoom"])) for _, properties in cities])[:, None]
    options = [
        (point[0], point[1] + step * pixel(zoom)) for step in (0, 4, -4, 8, -8, 12, -12, 16, -16, 20, -20)
    ]
    options = options[:1] + [option for option in options[1:] if shapely.contains_xy(land, *option)]
    return min(options, key=lambda option: (abs(spots - option) < units * (40, 12)).all(1).sum())


def city_labels(cities: list[tuple[str, tuple]]) -> list:
    """A city appears once it is well clear of all more important ones."""
    points = to_world([degrees for _, degrees in cities])
    labels = []
    for place, (name, _) in enumerate(cities):
        rank = 1 + int(np.searchsorted([27, 68, 130], place, "right"))
        room = np.linalg.norm(points[:place] - points[place], axis=1).min(initial=1)
        minzoom = max((2, 2, 3, 3)[rank - 1], np.log2(44 * pixel(0) / room))
        labels.append(label("city", NAMES["spellings"].get(name, name), points[place], rank, minzoom))
    return labels


def sea_labels() -> list:
    return [
        label("sea", name, to_world((lon, lat)), min(max(minzoom, 1), 3), minzoom)
        for name, (lon, lat, minzoom) in NAMES["seas"].items()
    ]


def label(kind: str, name: str, point: tuple, rank: int, minzoom: float) -> tuple:
    properties = {"kind": kind, "name": name, "rank": rank, "minzoom": first_zoom(minzoom)}
    return shapely.Point(point[0] % 1, point[1]), properties


def first_zoom(zoom: float) -> int:
    """The first tile zoom for a label that fits at `zoom`. A slightly tight fit will do."""
    return int(np.clip(np.ceil(zoom - 0.3), 0, MAX_ZOOM))
