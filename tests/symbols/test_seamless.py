"""Tiles drawn one by one fit together: every label is whole or absent, and none overlap."""

import itertools
import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tests.drawing import RED, decode, feature, open_map, style
from tests.symbols.labelled import ink_box, point, square, symbols
from xgis_py import Map
from xgis_py.export.pixels import straight_rgba
from xgis_py.geo.framing import over_tile
from xgis_py.geo.mercator import to_lonlat
from xgis_py.geo.tile import TileID
from xgis_py.symbols.placement.seamless import REACH

ZOOM = 5
WORDS = ("Aa", "Bordertown", "Corner of the Four Long Winds", "Mill Lane", "Wharf")


def crowd(west, north, span):
    """Points and lines strewn along the borders and corners of a block. Each has a colour of its own."""
    chance, features = random.Random(west), []
    for number in range(480):
        x, y = (chance.randint(0, span) + chance.gauss(0, 0.06) for _ in "xy")
        x, y = chance.choice([(x, y), (x, chance.uniform(0, span)), (chance.uniform(0, span), y)])
        own = {"name": chance.choice(WORDS), "color": f"rgb({number % 32 * 8},{number // 32 * 16},0)"}
        if number % 3:
            places = [(x, y)]
        else:
            turns = np.cumsum([chance.uniform(0, 7), *(chance.gauss(0, 0.15) for _ in range(7))])
            places = np.add((x, y), np.cumsum(0.11 * np.stack([np.cos(turns), np.sin(turns)], 1), 0))
        places = to_lonlat(np.add(places, (west, north)) / 2**ZOOM).tolist()
        features.append(feature("LineString", places, **own) if places[1:] else point(*places[0], **own))
    return features


def crowded_style(features, **more):
    look = {"text_field": ["get", "name"], "text_color": ["get", "color"], **more}
    is_point = ["==", ["geometry-type"], "Point"]
    return style(
        features,
        symbols("lines", filter=["!", is_point], symbol_placement="line-center", **look),
        symbols("points", filter=is_point, text_variable_anchor=["center", "left", "top"], **look),
    )


def stitched(open_one, z, west, north, span, size=512):
    """Each tile from a new map, in random order."""
    picture = np.zeros((span * size, span * size, 4), np.uint8)
    places = list(itertools.product(range(span), repeat=2))
    for column, row in random.Random(z).sample(places, len(places)):
        with open_one() as map_:
            tile = decode(map_.render_tile(z, (west + column) % 2**z, north + row, size))
        picture[row * size :, column * size :][:size, :size] = tile
    return picture


def in_one_piece(map_, z, west, north, span, size=512):
    """The same tiles as a single picture, in which no label can be cut, and the labels that it has."""
    # A block cannot straddle the antimeridian, so the camera is moved there from the world's corner.
    center = to_lonlat(np.array([west + span / 2, north + span / 2]) / 2**z)
    camera = replace(over_tile(TileID(z, 0, 0), size, 1, (span, span)), center=tuple(center))
    renderer = map_._renderer
    with renderer.readback.rows(renderer.draw(camera).output.texture) as rows:
        return straight_rgba(rows, span * size), renderer.labels.placed.labels


def assert_alike(picture, whole):
    def premultiplied(rgba):
        return rgba * (rgba[..., 3:] / 255)

    # Texture filtering rounds to a few bits, so a pixel on a letter's edge can come out a step apart.
    errors = abs(premultiplied(picture) - premultiplied(whole)).max(2)
    assert errors.max() < 12 and (errors > 2).mean() < 0.001


def assert_none_overlap(shapes):
    shapes = shapes[shapes["placed"] & shapes["blocks"] & (shapes["overlap"] == 0)]
    a, b = shapes[:, None], shapes[None]
    across = np.maximum(a["left"] - b["right"], b["left"] - a["right"]).clip(0)
    down = np.maximum(a["top"] - b["bottom"], b["top"] - a["bottom"]).clip(0)
    meet = np.hypot(across, down) + 0.1 < a["radius"] + b["radius"]
    inset = (a["left"] < b["right"] - 0.1) & (b["left"] < a["right"] - 0.1)
    meet |= inset & (a["top"] < b["bottom"] - 0.1) & (b["top"] < a["bottom"] - 0.1)
    assert not (meet & (a["symbol"] != b["symbol"])).any()


@pytest.mark.parametrize("west", [9, 2**ZOOM - 2], ids=["inland", "antimeridian"])
def test_a_crowd_on_the_borders_of_a_block(west):
    crowded = crowded_style(crowd(west, 12, 4))
    picture = stitched(lambda: open_map(crowded), ZOOM, west, 12, 4)
    with open_map(crowded) as map_:
        whole, labels = in_one_piece(map_, ZOOM, west, 12, 4)
    assert_alike(picture, whole)
    assert_none_overlap(labels.shapes)

    corners, owners = labels.quads["corners"][..., :2], labels.quads["symbol"]
    tiles = {(owner, *tile) for owner, own in zip(owners, corners // 512, strict=True) for tile in own}
    touched = Counter(owner for owner, *_ in tiles)
    assert 150 < len(touched) < 400
    assert sum(count > 1 for count in touched.values()) > 40

    # Told from the pixels alone: labels that were drawn over each other would mix their colours.
    solid = picture[picture[..., 3] > 160].astype(int)
    assert len(solid) > 1000
    assert not ((solid[:, 0] + 2) % 8 > 4).any() and not ((solid[:, 1] + 2) % 16 > 4).any()


def test_half_size_tiles_and_blocks_agree():
    crowded = crowded_style(crowd(9, 12, 2), text_halo_width=2, text_halo_color="white")
    picture = stitched(lambda: open_map(crowded), ZOOM + 1, 19, 25, 2, size=256)
    with open_map(crowded) as map_:
        assert_alike(picture, in_one_piece(map_, ZOOM + 1, 19, 25, 2, size=256)[0])
        together = dict(
            map_.render_tiles([(ZOOM + 1, x, y) for x in range(18, 22) for y in range(24, 28)], 256)
        )
    assert_alike(picture[:256, :256], decode(together[ZOOM + 1, 19, 25]))


@pytest.mark.parametrize("size", [256, 512])
def test_a_label_wraps_round_the_only_tile(size):
    with open_map(style([point(179.9, 0)], symbols(icon_image="dot"))) as map_:
        map_.add_image("dot", square(RED, 20))
        tile = decode(map_.render_tile(0, 0, 0, size))
    assert (tile[:, :20, 3] == 255).sum() == (tile[:, -20:, 3] == 255).sum() == 200


@pytest.mark.parametrize(("offset", "shown"), [(REACH - 30, True), (REACH + 30, False)])
def test_a_label_past_the_reach_is_left_out_of_every_tile(offset, shown):
    far = symbols(icon_image="bar", icon_anchor="right", icon_offset=[offset, 0])
    with open_map(style([point(-0.01, 20)], far)) as map_:
        map_.add_image("bar", np.full((4, 400, 4), RED, np.uint8))
        assert [bool(ink_box(decode(map_.render_tile(3, x, 3)))) for x in (3, 4)] == [shown, shown]


def test_a_long_label_gives_way_to_one_two_tiles_off():
    """They meet in the tile between, and the tile at the far end of the lesser must know."""
    west, east = (to_lonlat(((x + 0.5) / 8, 3.5 / 8)).tolist() for x in (3, 4))
    bars = [symbols(name, filter=["has", name], icon_image=name) for name in ("long", "short")]
    with open_map(style([point(*west, long=1), point(*east, short=1)], *bars)) as map_:
        map_.add_image("long", np.full((4, 1000, 4), RED, np.uint8))
        map_.add_image("short", np.full((4, 100, 4), RED, np.uint8))
        assert ink_box(decode(map_.render_tile(3, 2, 3))) is None
        map_.remove_layer("short")
        assert ink_box(decode(map_.render_tile(3, 2, 3)))


@pytest.mark.filterwarnings("ignore::xgis_py.XgisWarning")  # the fonts and the sprite have gaps
@pytest.mark.parametrize("z", [14, 15, 16, 17])
def test_paris(public_data, z):
    bright = json.loads((public_data / "basemap/bright.json").read_bytes())
    bright["layers"] = [layer for layer in bright["layers"] if layer["type"] == "symbol"]

    def open_one():
        return Map(bright, base_url=public_data / "basemap", attribution=False)

    west, north = (8298 << z - 14) - 1, (5636 << z - 14) - 1  # round a corner of the source's tiles
    with open_one() as map_:
        whole, labels = in_one_piece(map_, z, west, north, 2)
    assert len(np.unique(labels.quads["symbol"])) > 40
    assert_alike(stitched(open_one, z, west, north, 2), whole)
    assert_none_overlap(labels.shapes)
