"""Font files that no style names: the user's, the Noto Sans that comes with xgis, and the system's."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import fontpkg_noto_sans
import platformdirs

from xgis_py.errors import SourceError
from xgis_py.symbols.text.font_file import Face, FontFile, Look
from xgis_py.symbols.text.traits import script_of


class FontLibrary:
    """Finds a font for a character. Files are opened in the order of search, and no sooner than needed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._own = [Face(path, str(path)) for path in paths]
        self._fonts: dict[tuple[Face, Look], FontFile] = {}

    def font(self, face: Face, name: str) -> FontFile:
        """`face` with the weight and slant that `name` asks for."""
        look = Look.from_name(name)
        if (face, look) not in self._fonts:
            self._fonts[face, look] = FontFile(face, look)
        return self._fonts[face, look]

    def own_font(self, code: int, names: tuple[str, ...]) -> FontFile | None:
        """The user's font that has `code`: that of the earliest family in `names`, or else any."""

        def rank(font: FontFile) -> tuple[object, ...]:
            named = [i for i, name in enumerate(names) if name.lower().startswith(font.family.lower())]
            return (named[0], -len(font.family), font.mismatch) if named else (len(names), 0, font.mismatch)

        return min(self._covering(self._own, code, names), key=rank, default=None)

    def spare_font(self, code: int, names: tuple[str, ...]) -> FontFile | None:
        """The bundled font if it has `code`, or else the system's best that does."""
        bundled = [_bundled_face(Look.from_name(names[0]).italic), _bundled_face(False)]
        if font := next(self._covering(bundled, code, names), None):
            return font
        script = script_of(chr(code))

        def rank(font: FontFile) -> tuple[object, ...]:
            words = font.family.lower().split()
            return "sans" not in words, script not in words, "mono" in words, font.mismatch, len(words)

        return min(self._covering(system_faces(), code, names), key=rank, default=None)

    def _covering(self, faces: Sequence[Face], code: int, names: tuple[str, ...]) -> Iterator[FontFile]:
        return (self.font(face, names[0]) for face in faces if face.has(code))


@functools.cache
def _bundled_face(italic: bool) -> Face:
    name = "NotoSans-Italic[wdth,wght].ttf" if italic else "NotoSans[wdth,wght].ttf"
    return Face(fontpkg_noto_sans.ROOT / "files" / name, name)


@functools.cache
def system_faces() -> list[Face]:
    """Every usable font in the usual folders of Linux, macOS and Windows, in a fixed order."""
    folders = [
        Path("/usr/share/fonts"),
        Path("/usr/local/share/fonts"),
        Path("/System/Library/Fonts"),
        Path("/Library/Fonts"),
        Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
        platformdirs.user_fonts_path(),
    ]
    faces = []
    for path in (path for folder in folders if folder.is_absolute() for path in sorted(folder.rglob("*"))):
        # LastResort claims every character, and draws a box for each.
        if path.suffix.lower() in (".ttf", ".otf", ".ttc") and path.stem != "LastResort":
            with contextlib.suppress(SourceError):
                faces.append(Face(path, str(path)))
    return faces
