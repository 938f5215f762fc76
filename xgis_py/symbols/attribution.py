"""The credit that a map's sources ask for, as one line of plain text."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser

_LONGEST = 2000
"""Characters of one source's credit that are kept."""
_BETWEEN = re.compile(r"\s*(?:\||(?=©))\s*")


def plain_credit(attributions: Iterable[str]) -> str:
    """Each is HTML. What is said twice, whole or as part of something longer, is said once."""
    texts = [_plain(html) for html in attributions]
    pieces = list(dict.fromkeys(piece for text in texts for piece in _BETWEEN.split(text) if piece))
    said: set[str] = set()

    def is_news(piece: str) -> bool:
        bare = _bare(piece)
        news = bare not in said and not any(bare != other and f" {bare} " in f" {other} " for other in others)
        said.add(bare)
        return news

    others = list(map(_bare, pieces))
    kept = (" ".join(filter(is_news, filter(None, _BETWEEN.split(text)))) for text in texts)
    return " | ".join(filter(None, (text.strip(" ,;") for text in kept)))


def _bare(piece: str) -> str:
    return " ".join(re.findall(r"\w+", piece.casefold()))


def _plain(html: str) -> str:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return " ".join("".join(reader.words).split())[:_LONGEST]


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code = tag in ("script", "style")
        self.words.append(" " * (tag in ("br", "p", "div", "li")))

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False

    def handle_data(self, data: str) -> None:
        self.words.append("" if self._in_code else data)
