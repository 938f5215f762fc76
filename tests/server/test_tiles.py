import io
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from tests.drawing import style
from tests.symbols.labelled import point, symbols
from xgis_py import Map

SLOW = "/styles/a/2/3/3.png"


def decoded(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"), int)


def assert_same_picture(served, expected):
    assert served.shape == expected.shape
    assert (np.abs(served - expected).max(axis=2) > 2).mean() <= 0.001


def hold(server, upstream):
    """Keep the style busy until the gate opens, so that later requests queue."""
    connection = server.send(SLOW)
    assert upstream.reached.wait(30)
    return connection


@pytest.mark.parametrize(
    ("path", "tile", "size", "ratio", "format"),
    [
        ("0/0/0.png", (0, 0, 0), 256, 1, "png"),
        ("256/3/4/2@2x.png", (3, 4, 2), 256, 2, "png"),
        ("512/2/2/1.webp", (2, 2, 1), 512, 1, "webp"),
        ("2/1/1.jpg", (2, 1, 1), 256, 1, "jpeg"),
    ],
)
def test_a_served_tile_is_render_tiles(serve, path, tile, size, ratio, format):
    answer = serve({"world": None}).get(f"/styles/world/{path}")
    assert answer.headers["Content-Type"] == f"image/{format}"
    with Map(pixel_ratio=ratio) as map_:
        assert_same_picture(answer.pixels, decoded(map_.render_tile(*tile, size, format)))


def test_a_crowd_that_half_hangs_up_gets_the_right_tiles(serve, dots):
    tiles = [(3, x, y) for x in range(8) for y in range(8)]
    with Map(dots) as map_:
        expected = {tile: decoded(map_.render_tile(*tile, 256)) for tile in tiles}
    server = serve({"a": dots}, cache_bytes=100_000)

    def client(number):
        for tile in random.Random(number).sample(tiles, 4):
            connection = server.send("/styles/a/{}/{}/{}.png".format(*tile))
            if number % 2:
                connection.close()
            else:
                assert_same_picture(server.answer(connection).pixels, expected[tile])
        if number % 16 == 0:
            assert (
                server.get(f"/styles/a/static/auto/99x99.png?path=width:50|0,0|{number + 1},9").status == 200
            )

    with ThreadPoolExecutor(64) as pool:
        list(pool.map(client, range(64)))
    server.until_waiting(0)
    assert max(map(len, server.batches)) > 1


def test_waiting_requests_share_a_drawing_and_the_departed_get_none(serve, upstream):
    server = serve({"a": upstream.style})
    slow = hold(server, upstream)
    staying = [server.send(f"/styles/a/3/{it}.png") for it in ("0/0", "1/0", "0/1", "0/0", "7/0")]
    leaving = server.send("/styles/a/1/0/0.png")
    server.until_waiting(7)
    leaving.close()
    server.until_waiting(6)
    upstream.gate.set()
    assert {server.answer(it).status for it in (slow, *staying)} == {200}
    drawn = {frozenset(str(order.tile) for order in batch) for batch in server.batches[1:]}
    assert drawn == {frozenset({"3/0/0", "3/1/0", "3/0/1"}), frozenset({"3/7/0"})}
    assert sum(map(len, server.batches)) == 5


def test_overload_is_shed_while_the_cache_and_health_still_answer(serve, upstream):
    server = serve({"a": upstream.style}, max_waiting=1)
    assert server.get("/styles/a/1/0/0.png").status == 200
    slow = hold(server, upstream)
    refused = server.get("/styles/a/1/1/0.png")
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert server.get("/styles/a/1/0/0.png").status == server.get("/health").status == 200
    upstream.gate.set()
    assert server.answer(slow).status == server.get("/styles/a/1/1/0.png").status == 200


def test_nobody_waits_past_the_timeout(serve, upstream):
    assert serve({"a": upstream.style}, timeout=0.05).get(SLOW).status == 503
    upstream.gate.set()


def test_stopping_answers_those_who_wait(serve, upstream):
    server = serve({"a": upstream.style})
    waiting = [hold(server, upstream), server.send("/styles/a/1/0/0.png")]
    server.until_waiting(2)
    server.uvicorn.should_exit = True
    assert [server.answer(it).status for it in waiting] == [503, 503]
    upstream.gate.set()


def test_a_failed_tile_fails_alone_and_is_not_kept(serve, upstream, caplog):
    server, good = serve({"a": upstream.style}), upstream.routes["/3/0/0.png"]
    upstream.routes["/3/0/0.png"] = (500, {}, b"")
    slow = hold(server, upstream)
    pair = [server.send(f"/styles/a/3/{x}/0.png") for x in (0, 1)]
    server.until_waiting(3)
    upstream.gate.set()
    failed, neighbour, _ = map(server.answer, (*pair, slow))
    assert (failed.status, failed.headers["Cache-Control"], neighbour.status) == (500, "no-store", 200)
    assert b"127.0.0.1" not in failed.body
    assert "3/0/0" in caplog.text
    assert "SECRET" not in caplog.text + failed.body.decode()
    upstream.routes["/3/0/0.png"] = good
    assert (server.get("/styles/a/3/0/0.png").pixels == (0, 200, 0, 255)).all()


def test_etags_and_the_cache(serve, dots):
    server = serve({"a": dots})
    first = server.get("/styles/a/1/0/0.png")
    held = {"If-None-Match": f'"other", W/{first.headers["ETag"]}'}
    again = server.get("/styles/a/256/1/0/0.png", headers=held)
    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", first.headers["ETag"])
    assert server.get("/styles/a/1/0/0.png", method="HEAD").headers["Content-Length"] == str(len(first.body))
    assert len(server.batches) == 1
    assert server.get("/styles/a/1/1/0.png", headers=held).status == 200


def test_the_cache_keeps_to_its_bytes(serve, dots):
    server = serve({"a": dots}, cache_bytes=100_000)
    paths = [f"/styles/a/2/{x}/{y}.png" for x in range(4) for y in range(4)]
    assert sum(len(server.get(path).body) for path in paths) > 200_000
    server.get(paths[-1])
    assert len(server.batches) == 16
    server.get(paths[0])
    assert len(server.batches) == 17


def test_bad_urls_are_refused_without_drawing(serve, dots):
    server = serve({"a": dots})
    for path in (
        "1/2/0.png",
        "99/0/0.png",
        "1/-1/0.png",
        "1/0/0.gif",
        "1/0/0@9x.png",
        "300/1/0/0.png",
        "1/0/0",
    ):
        assert server.get(f"/styles/a/{path}").status == 400, path
    assert server.get("/styles/b/0/0/0.png").status == server.get("/nothing").status == 404
    assert not server.batches


def test_labels_are_in_the_servers_language(serve):
    town = style([point(name="Cologne", name_de="Köln")], symbols(text_field="{name}"))
    with Map(town, language="de") as map_, Map(town) as plain:
        expected = map_.render_tile(0, 0, 0, 256)
        assert expected != plain.render_tile(0, 0, 0, 256)
    answer = serve({"a": town}, language="de").get("/styles/a/0/0/0.png")
    assert_same_picture(answer.pixels, decoded(expected))
