"""The HTTP side: routes, validators, CORS and errors."""

import asyncio
from collections.abc import Mapping
from importlib import resources
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from xgis_py.errors import XgisError
from xgis_py.geo.tile import TileID
from xgis_py.publish.server.catalog import describe
from xgis_py.publish.server.desk import Desk
from xgis_py.publish.server.orders import Order, TileOrder, static_order, tile_order, tile_size
from xgis_py.publish.server.parameters import Parameters
from xgis_py.publish.server.settings import BODY_BYTES, Settings
from xgis_py.tiles.content import StyleLike

# On every answer, since a cache may give what an <img> fetched, without an Origin, to a script.
_HEADERS = {"Access-Control-Allow-Origin": "*", "X-Content-Type-Options": "nosniff"}
_PAGE_POLICY = "default-src 'self'; style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'"


class TileServer(Starlette):
    """The ASGI application for some styles, by id. It opens them at once. Close it when done."""

    def __init__(self, styles: Mapping[str, StyleLike], settings: Settings = Settings()) -> None:  # noqa: B008
        cors = Middleware(
            CORSMiddleware,
            allow_origins=["*"],
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=["ETag", "Retry-After"],
        )
        super().__init__(
            routes=[
                Route("/", self._page),
                Route("/preview.js", self._script),
                Route("/health", self._health),
                Route("/styles.json", self._styles),
                *(
                    Route(f"{size}/{name}.json", self._index)
                    for size in ("", "/{size}")
                    for name in ("index", "rendered")
                ),
                Route("/styles/{id}.json", self._tilejson),
                Route("/styles/{size}/{id}.json", self._tilejson),
                Route("/styles/{id}/static/{view}/{file}", self._static, methods=["GET", "POST"]),
                Route("/styles/{id}/static/{raw}/{view}/{file}", self._static, methods=["GET", "POST"]),
                Route("/styles/{id}/{z}/{x}/{file}", self._tile),
                Route("/styles/{id}/{size}/{z}/{x}/{file}", self._tile),
            ],
            middleware=[cors],
            exception_handlers=dict.fromkeys((HTTPException, XgisError, ClientDisconnect), _refusal),
        )
        self._settings, self.desk = settings, Desk(styles, settings)
        try:
            self._described = {id: describe(id, self.desk.easel(id).map) for id in styles}
            for id in styles:  # The first picture is by far the slowest, so no client should get it.
                self.desk.easel(id).draw([TileOrder(1, "png", 256, TileID(0, 0, 0))])
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.desk.close()

    async def _tile(self, request: Request) -> Response:
        return await self._picture(request, self._style_id(request), tile_order(request.path_params))

    async def _static(self, request: Request) -> Response:
        id, parts = self._style_id(request), request.path_params
        if parts.get("raw", "raw") != "raw":
            raise HTTPException(404)
        body = await _read_body(request)

        def read() -> Order:
            parameters = Parameters(request.query_params.multi_items(), body, "raw" in parts)
            return static_order(parts["view"], parts["file"], parameters, self._settings.max_size)

        return await self._picture(request, id, await run_in_threadpool(read))

    async def _picture(self, request: Request, id: str, order: Order) -> Response:
        drawn, gone = (
            asyncio.create_task(self.desk.picture(id, order)),
            asyncio.create_task(_hang_up(request)),
        )
        try:
            await asyncio.wait((drawn, gone), return_when=asyncio.FIRST_COMPLETED)
            if not drawn.done():
                raise ClientDisconnect
        finally:
            drawn.cancel()
            gone.cancel()
        picture, age = drawn.result(), self._settings.max_age
        headers = _HEADERS | {"ETag": picture.etag, "Cache-Control": f"max-age={age}" if age else "no-cache"}
        held = {tag.strip().removeprefix("W/") for tag in request.headers.get("If-None-Match", "").split(",")}
        if held & {picture.etag, "*"} and request.method != "POST":
            return Response(None, 304, headers)
        return Response(picture.data, 200, headers, f"image/{order.format}")

    async def _tilejson(self, request: Request) -> Response:
        return JSONResponse(self._with_tiles(request, self._style_id(request)), headers=_HEADERS)

    async def _index(self, request: Request) -> Response:
        return JSONResponse([self._with_tiles(request, id) for id in self._described], headers=_HEADERS)

    async def _styles(self, request: Request) -> Response:
        styles = [
            {"version": 8, "name": about["name"], "id": id, "url": self._url(request, id, ".json")}
            for id, about in self._described.items()
        ]
        return JSONResponse(styles, headers=_HEADERS)

    async def _health(self, _: Request) -> Response:
        return PlainTextResponse("OK", headers=_HEADERS | {"Cache-Control": "no-store"})

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(_asset("preview.html"), headers={"Content-Security-Policy": _PAGE_POLICY})

    async def _script(self, _: Request) -> Response:
        return Response(_asset("preview.js"), media_type="text/javascript")

    def _style_id(self, request: Request) -> str:
        id: str = request.path_params["id"]
        if id not in self._described:
            raise HTTPException(404, "there is no such style; /styles.json lists them")
        return id

    def _with_tiles(self, request: Request, id: str) -> dict[str, Any]:
        size = tile_size(request.path_params)
        template = f"{f'/{size}' * ('size' in request.path_params)}/{{z}}/{{x}}/{{y}}.png"
        return self._described[id] | {"tileSize": size, "tiles": [self._url(request, id, template)]}

    def _url(self, request: Request, id: str, rest: str) -> str:
        """A `key` is passed on, for a proxy in front that checks it."""
        base, key = self._settings.public_url or str(request.base_url), request.query_params.get("key")
        query = f"?key={quote(key, safe='')}" if key else ""
        return f"{base.rstrip('/')}/styles/{quote(id, safe='')}{rest}{query}"


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > BODY_BYTES:
            raise HTTPException(413, f"the body is larger than the limit of {BODY_BYTES >> 20} MiB")
    return bytes(body)


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _refusal(_: Request, error: Exception) -> Response:
    """An XgisError here is about the request alone. The desk keeps those from drawing to itself."""
    if not isinstance(error, HTTPException):
        error = HTTPException(400, str(error))
    headers = _HEADERS | {"Cache-Control": "no-store", **(error.headers or {})}
    return PlainTextResponse(f"{error.detail}\n".encode(errors="replace"), error.status_code, headers)


def _asset(name: str) -> bytes:
    return resources.files(__package__).joinpath(name).read_bytes()
