"""Opens the styles and the socket, and serves until told to stop."""

import contextlib
import socket
from collections.abc import Callable, Mapping

import uvicorn

from xgis_py.errors import XgisError
from xgis_py.publish.server.app import TileServer
from xgis_py.publish.server.settings import Settings
from xgis_py.tiles.content import StyleLike

_GRACE_SECONDS = 5


def serve(
    styles: Mapping[str, StyleLike], host: str, port: int, settings: Settings, announce: Callable[[str], None]
) -> None:
    """`announce` gets the server's URL once it answers. Port 0 picks a free one. Returns after Ctrl-C."""
    with (
        contextlib.suppress(KeyboardInterrupt),
        listen(host, port) as listener,
        contextlib.closing(TileServer(styles, settings)) as app,
    ):
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        Uvicorn(app).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise XgisError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, a small body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Uvicorn(uvicorn.Server):
    """Turns waiting requests away before it stops, where uvicorn would wait for them all to be drawn."""

    def __init__(self, app: TileServer) -> None:
        # There is no access log: it would record clients' keys.
        super().__init__(
            uvicorn.Config(
                app,
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        self._desk = app.desk

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._desk.stop()
        await super().shutdown(sockets)
