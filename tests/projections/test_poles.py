import geopandas
import numpy as np
import pytest
import shapely

from tests import drawing
from xgis_py import Map, XgisWarning


@pytest.mark.parametrize("latitude", [90, 87, -87, -90])
def test_a_point_in_a_cap_is_drawn_and_picked_at_its_edge_with_a_warning(latitude):
    style = drawing.style([drawing.feature("Point", [30, latitude])], drawing.layer("circle", color="red"))
    with Map(style, (96, 96), projection="orthographic", center=(0, np.sign(latitude) * 70), zoom=-1) as map_:
        with pytest.warns(XgisWarning, match="past latitude 85.05"):
            pixels = map_.render()
        x, y = map_.project((30, np.sign(latitude) * 85.05))
        assert tuple(pixels[int(y), int(x)]) == (255, 0, 0, 255)
        assert len(map_.query_rendered_features([x, y])) == 1


def test_a_fill_that_reaches_a_pole_gets_no_warning():
    cap = drawing.feature("Polygon", [[[-180, -90], [180, -90], [180, -70], [-180, -70]]])
    style = drawing.style([cap, drawing.feature("Point", [0, -80])], drawing.layer("fill", color="red"))
    with Map(style, (64, 64), projection="orthographic", center=(0, -90), zoom=-3) as map_:
        assert tuple(map_.render()[32, 32]) == (255, 0, 0, 255)


@pytest.mark.parametrize("projection", ["orthographic", "stereographic", "globe"])
def test_places_round_a_pole_are_all_in_the_view_that_is_fitted_to_them(projection):
    places = np.column_stack([np.arange(-180, 180, 10.0), np.full(36, 75.0)])
    with Map(drawing.style([]), (200, 200), projection=projection) as map_:
        map_.add(places)
        assert map_.camera.center[1] == pytest.approx(90, abs=0.1)
        assert np.abs(map_.project(places) - 100).max() < 100


@pytest.mark.parametrize("pole", [90, -90])
@pytest.mark.parametrize(("reach", "alpha"), [(90, 255), (84, 0)])
def test_a_grid_covers_a_cap_if_it_reaches_it(pole, reach, alpha):
    with Map(drawing.style([]), (64, 64), projection="orthographic", center=(0, pole), zoom=-2) as map_:
        map_.add(np.ones((18, 36)), bounds=(-180, -reach, 180, reach), opacity=1)
        assert (map_.render()[24:40, 24:40, 3] == alpha).all()


@pytest.mark.parametrize(
    ("ring", "inside", "outside"),
    [
        ([(100, -70), (140, -70), (140, -90)], [(102, -84), (138, -84)], [(60, -84), (150, -84)]),
        ([(0, -90), (100, -70), (140, -70)], [(102, -84), (138, -84)], [(60, -84), (150, -84)]),
        (
            [*((it, -70) for it in range(-180, 181, 30)), (180, -90), (-180, -90)],
            [(-90, -88), (90, -88), (179, -88), (0, -80)],
            [(0, -65)],
        ),
    ],
)
def test_a_reprojected_shape_with_a_corner_at_the_pole_keeps_its_sides(ring, inside, outside):
    shapes = geopandas.GeoSeries([shapely.Polygon(ring)], crs=4326).to_crs(3031)
    style = drawing.style([], drawing.layer("fill"))
    with Map(style, (400, 400), projection="orthographic", center=(0, -90), zoom=-1.5) as map_:
        map_.set_data("data", shapes)
        columns, rows = map_.project(inside + outside).astype(int).T
        assert (map_.render()[rows, columns, 3] > 127).tolist() == [it in inside for it in inside + outside]
