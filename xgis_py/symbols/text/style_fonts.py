"""The fonts that a style points to, with `glyphs` and `font-faces`. Each is fetched at its first use."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from xgis_py.errors import Reporter, SourceError, StyleError
from xgis_py.limits import RESOURCE_BYTES
from xgis_py.sources.compression import unpack
from xgis_py.sources.fetch import Fetcher
from xgis_py.sources.urls import fill, is_remote, redact, resolve
from xgis_py.symbols.text.pbf import RANGE_SIZE, GlyphRange

if TYPE_CHECKING:
    from xgis_py.symbols.text.font_file import Face

Resource = TypeVar("Resource")

_PARALLEL_DOWNLOADS = 6
_USUAL_ASCENT = 27.0
"""Where MapLibre sets the baseline of glyphs that a browser draws."""
_INDEX_BYTES = 17 << 10


class _FontFace(NamedTuple):
    reference: str
    spans: list[range]


class StyleFonts:
    """`base` is the style's own URL. Callers take turns: there is no lock here."""

    def __init__(
        self, style: Mapping[str, Any], base: str | None, fetcher: Fetcher, reporter: Reporter
    ) -> None:
        self._template: str | None = style.get("glyphs") or None
        self._ranges_url: str | None = None
        self._base = base
        self._faces = {
            name: [_read_font_face(name, face) for face in (faces if isinstance(faces, list) else [faces])]
            for name, faces in style.get("font-faces", {}).items()
        }
        self.face_names = self._faces.keys()
        self._fetch = fetcher.get
        self._reporter = reporter
        self._loaded: dict[str, Any] = {}
        self._downloads: dict[str, Future[bytes | None]] = {}
        self._failed: set[str] = set()
        self.nbytes = 0
        """About what has been loaded."""

    def face(self, name: str, code: int) -> "Face | None":
        """The first of the `font-faces` called `name` that is meant for `code` and has it."""
        for reference, spans in self._faces.get(name, ()):
            if any(code in span for span in spans) and (url := self._resolve(reference)):
                from xgis_py.symbols.text.font_file import Face

                label = f'the font-faces file of "{name}"'
                face = self._load(url, functools.partial(Face, name=label))
                if face is None:
                    self._reporter.warn(f"{label} is missing; other fonts stand in")
                elif face.has(code):
                    return face
        return None

    def ranges(self, names: tuple[str, ...], code: int) -> list[GlyphRange]:
        """The range that holds `code`: the whole stack's, or else that of each of its fonts, in order."""
        found = self._find_ranges(names, code)
        if self._template and not found:
            stack = ",".join(names)
            self._reporter.warn(f'glyph range {_span(code)} of "{stack}" is missing; font files stand in')
        return found

    def ascent(self, names: tuple[str, ...]) -> float:
        """From the origin of the stack's glyphs down to their baseline, on which "H" stands."""
        for glyphs in self._find_ranges(names, ord("H")):
            if ord("H") in glyphs:
                metrics = glyphs.metrics(ord("H"))
                return metrics.height - metrics.top
        return _USUAL_ASCENT

    @contextlib.contextmanager
    def fetching_ahead(self, names: tuple[str, ...], codes: Iterable[int]) -> Iterator[None]:
        """Download the ranges of `codes` side by side while the caller reads them: CJK needs dozens."""
        with ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool:
            if self._faces.keys().isdisjoint(names):
                for first in {code - code % RANGE_SIZE for code in codes}:
                    url = self._range_url(",".join(names), first)
                    if url and is_remote(url) and url not in self._loaded:
                        self._downloads[url] = pool.submit(self._fetch, url)
            try:
                yield
            finally:
                self._downloads.clear()
                pool.shutdown(cancel_futures=True)

    def forget_failures(self) -> bool:
        """Let what failed to load be fetched again. True if there was any."""
        failed, self._failed = self._failed, set()
        for url in failed:
            del self._loaded[url]
        return bool(failed)

    def _find_ranges(self, names: tuple[str, ...], code: int) -> list[GlyphRange]:
        def load(name: str) -> GlyphRange | None:
            url, label = self._range_url(name, code), f'glyph range {_span(code)} of "{name}"'
            return self._load(url, lambda data: GlyphRange(data, code, label)) if url else None

        whole = load(",".join(names))
        return [whole] if whole else [glyphs for glyphs in map(load, names) if glyphs]

    def _range_url(self, name: str, code: int) -> str | None:
        url = self._ranges_url = self._ranges_url or (self._template and self._resolve(self._template))
        try:
            return url and _filled(url, name, _span(code))
        except SourceError:  # the name is a path, so no font is called that
            return None

    def _resolve(self, reference: str) -> str | None:
        try:
            return resolve(reference, self._base)
        except SourceError as error:
            self._reporter.error(error)
            return None

    def _load(self, url: str, read: Callable[[bytes], Resource]) -> Resource | None:
        if url not in self._loaded:
            try:
                data = self._downloads[url].result() if url in self._downloads else self._fetch(url)
                data = data and unpack(data, RESOURCE_BYTES, redact(url))
                self._loaded[url] = read(data) if data else None
                self.nbytes += len(data or b"") + _INDEX_BYTES
            except SourceError as error:
                self._reporter.error(error)
                self._loaded[url] = None
                self._failed.add(url)
        resource: Resource | None = self._loaded[url]
        return resource


@functools.lru_cache(256)
def _filled(template: str, stack: str, span: str) -> str:
    return fill(template, fontstack=stack, range=span)


def _span(code: int) -> str:
    first = code - code % RANGE_SIZE
    return f"{first}-{first + RANGE_SIZE - 1}"


def _read_font_face(name: str, face: str | Mapping[str, Any]) -> _FontFace:
    entry = {"url": face} if isinstance(face, str) else face
    spans = []
    for text in entry.get("unicode-range", ["U+0-10FFFF"]):
        match = re.fullmatch(r"U\+([\dA-F?]{1,6})(?:-([\dA-F]{1,6}))?", text.strip(), re.IGNORECASE)
        if not match:
            raise StyleError(f'font-faces.{name}: "{text}" is not a unicode-range such as "U+900-97F"')
        first, last = match[1].replace("?", "0"), match[2] or match[1].replace("?", "F")
        spans.append(range(int(first, 16), int(last, 16) + 1))
    return _FontFace(entry["url"], spans)
