"""The value of `text-field`: runs of text and images, each with its own overrides.

A text that was never given to `format` stays a `str`: a tile has thousands.
"""

from typing import NamedTuple


class Section(NamedTuple):
    """One run. An override that is None follows the layer."""

    text: str
    image: str | None = None
    scale: float | None = None
    font: tuple[str, ...] | None = None
    color: tuple[float, float, float, float] | None = None  # premultiplied
    vertical_align: str | None = None


class Formatted(NamedTuple):
    sections: tuple[Section, ...]

    def __str__(self) -> str:
        return "".join(section.text for section in self.sections)
