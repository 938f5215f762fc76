"""Decompression that stops at a limit."""

import io
from collections.abc import Callable

from isal import igzip, isal_zlib

from xgis_py.errors import SourceError
from xgis_py.limits import MIB, check_size


def unpack(data: bytes, limit: int, what: str) -> bytes:
    """`data`, decompressed if it starts like gzip, zlib or Zstandard, as no tile, image or JSON does."""
    if data.startswith((b"\x1f\x8b", b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")):
        return decompress(data, "gzip", limit, what)
    return decompress(data, "zstd", limit, what) if data.startswith(b"\x28\xb5\x2f\xfd") else data


def decompress(data: bytes, coding: str, limit: int, what: str) -> bytes:
    """Undo `coding`, which is named as in HTTP's Content-Encoding."""
    if coding == "identity":
        return data
    if coding not in _CODINGS:
        raise SourceError(f"{what} has the unknown compression {coding!r}")
    plain = _CODINGS[coding](data, limit + 1)
    if plain is None:
        raise SourceError(f"{what} is corrupt: its {coding} data is damaged or cut short")
    check_size(len(plain), limit, f"{what}, decompressed,")
    return plain


# Each gives up once it has `most` bytes, and returns None for bad data.


def _inflate(data: bytes, most: int) -> bytes | None:
    is_gzip = data.startswith(b"\x1f\x8b")
    stream = isal_zlib.decompressobj(31 if is_gzip else 15)
    try:
        plain = stream.decompress(data, most)
        if is_gzip and stream.unused_data.startswith(b"\x1f\x8b"):  # Files were joined, or made by bgzip.
            return igzip.IGzipFile(fileobj=io.BytesIO(data)).read(most)  # type: ignore[no-untyped-call]
    except (isal_zlib.error, OSError, EOFError):  # type: ignore[misc]  # Its stub declares an instance.
        return None
    return plain if stream.eof or len(plain) >= most else None


def _unbrotli(data: bytes, most: int) -> bytes | None:
    import brotli

    stream = brotli.Decompressor()
    try:
        plain: bytes = stream.process(data, output_buffer_limit=most)
    except brotli.error:
        return None
    return plain if stream.is_finished() or len(plain) >= most else None


def _unzstd(data: bytes, most: int) -> bytes | None:
    import zstandard

    # This stream has no output limit, but a step of input this small cannot give more than 64 MiB.
    frames, plain, at, step = zstandard.ZstdDecompressor(), bytearray(), 0, MIB // 512
    stream = frames.decompressobj()
    try:
        while piece := data[at : at + step]:
            plain += stream.decompress(piece)
            at += len(piece) - len(stream.unused_data)
            if (stream.eof and at == len(data)) or len(plain) >= most:
                return bytes(plain)
            stream = frames.decompressobj() if stream.eof else stream
    except zstandard.ZstdError:
        return None
    return None


_CODINGS: dict[str, Callable[[bytes, int], bytes | None]] = {
    "gzip": _inflate,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}
