"""References in a style, made absolute. A result is an http(s) or data URL, or a plain file path."""

import os
import re
from urllib.parse import quote, unquote, urljoin

from xgis_py.errors import SourceError
from xgis_py.paths import WORLD_FOLDER

_ARCHIVE = re.compile(r"(pmtiles|mbtiles)://", re.IGNORECASE)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)
_TOKEN = re.compile(r"(?=[\w-]*\d[a-z]|[\w-]*[a-z][A-Z])[\w-]{16,}")
_DRIVE = re.compile(r"/?([a-z]:[/\\].*)", re.IGNORECASE)


def resolve(reference: str, base: str | None) -> str:
    """`reference` as seen from `base`: a style's path or URL, a folder ending in "/", or None for here.

    Placeholders such as `{z}`, and a `pmtiles://` or `mbtiles://` prefix, are kept.
    """
    if reference.lstrip().startswith(('{"', '{ "', "{\n", "{\r")):
        raise SourceError("this is JSON text where a path or a URL belongs: parse it first, with json.loads")
    if reference == "xgis://world":
        return str(WORLD_FOLDER / "world.pmtiles")
    if archive := _ARCHIVE.match(reference):
        inner = reference[archive.end() :]
        if _ARCHIVE.match(inner) or inner.startswith("data:"):
            raise SourceError(f"{archive[0]} must be followed by a path or an HTTP URL")
        return archive[0].lower() + resolve(inner, base)
    if is_remote(reference) or reference.startswith("data:"):
        return reference
    scheme, drive = _SCHEME.match(reference), _DRIVE.fullmatch(reference)
    if scheme and scheme[1].lower() != "file":
        raise SourceError(f"{redact(reference)}: {scheme[0]} URLs are not supported")
    is_file_url = reference.lower().startswith("file:")
    if base is not None and is_remote(base):
        try:
            joined = urljoin(base, reference)
        except ValueError:
            raise SourceError(f"{redact(reference)} is not a valid URL") from None
        if not is_remote(joined):
            raise SourceError(
                f"{redact(base)} came over HTTP, so it may not read the local file {redact(reference)}"
            )
        return joined
    if is_file_url:
        return resolve(unquote(re.sub(r"(?i)^file:(//(localhost(?=/))?)?", "", reference)), base)
    if drive:
        return drive[1]
    folder = os.path.dirname(resolve(base, None)) if base else ""  # noqa: PTH120 (pathlib drops a final "/")
    path = os.path.join(folder, reference)  # noqa: PTH118
    path = path if _DRIVE.fullmatch(path) else os.path.abspath(path)  # noqa: PTH100
    return path + "/" if reference.endswith(("/", os.sep)) and not path.endswith(("/", os.sep)) else path


def fill(template: str, **values: object) -> str:
    """Put `values` in place of their `{names}`. No value can lead out of the template's folder."""
    remote = is_remote(template)

    def substitute(match: re.Match[str]) -> str:
        if match[1] not in values:
            return match[0]
        text = str(values[match[1]])
        if re.search(r"(^|[/\\])\.\.?($|[/\\])" if remote else r"^\.\.?$|[/\\\0]", text):
            raise SourceError(f"the {match[1]} {text!r} would lead out of the folder of {redact(template)}")
        return quote(text, safe=",@") if remote else text

    return re.sub(r"\{([\w-]+)\}", substitute, template)


def is_remote(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def origin(url: str) -> str:
    """The scheme, host and port of a remote URL."""
    scheme, _, rest = url.lower().partition("://")
    host = re.split(r"[/?#]", rest)[0].rpartition("@")[2]
    return f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}"


def split_archive(url: str) -> tuple[str | None, str]:
    """The kind of archive that `url` names ("pmtiles", "mbtiles" or None), and where it is."""
    if prefix := _ARCHIVE.match(url):
        return prefix[1].lower(), url[prefix.end() :].removesuffix("/{z}/{x}/{y}")
    suffix = split_query(url)[0].rpartition(".")[2].lower()
    return suffix if suffix in ("pmtiles", "mbtiles") and not url.startswith("data:") else None, url


def split_query(url: str) -> tuple[str, str]:
    """A URL before its "?", and from there on. A file path has no query."""
    path, mark, query = url.partition("?")
    return (path, mark + query) if is_remote(url) else (url, "")


def redact(url: str) -> str:
    """`url` fit for a message: with its host, its file and a tile's numbers, but no place for a token."""
    if url.startswith("data:"):
        return "a data: URL"
    parts = re.match(r"((?:[\w+.-]+://)+)(?:[^/?#]*@)?([^/?#]*)([^?#]*)", url)
    if not parts or parts[1].lower() == "file://":
        return url
    *folders, file = parts[3].split("/")
    shown = "/".join(it if re.fullmatch(r"\d{0,10}", it) else "..." for it in folders)
    path = re.sub(r"(/\.\.\.)+", "/...", shown) + "/" * bool(folders) + _TOKEN.sub("...", file)
    return parts[1] + parts[2] + path
