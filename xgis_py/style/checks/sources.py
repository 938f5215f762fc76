"""Checks of sources."""

from typing import Any

from xgis_py.style.checks.properties import PropertyReader
from xgis_py.style.checks.values import check_object, check_value
from xgis_py.style.expression.call import ExpressionError
from xgis_py.style.expression.node import READS_STATE, READS_ZOOM
from xgis_py.style.expression.parser import Parser
from xgis_py.style.spec import SPEC, Field

SOURCE_TYPE = Field("enum", values=("vector", "raster", "raster-dem", "geojson", "video", "image"))


def check_source(reader: PropertyReader, path: str, source: Any) -> None:
    if not reader.is_object(path, source):
        return
    kind = source.get("type")
    if kind is None:
        reader.error(path, '"type" is missing')
    elif kind == "canvas":
        reader.error(path, "a canvas source exists only in a browser")
    elif kind not in SOURCE_TYPE.values:
        check_value(reader, f"{path}.type", kind, SOURCE_TYPE)
    else:
        check_object(reader, path, source, SPEC["source_" + kind.replace("-", "_")])
    if kind == "geojson":
        if "filter" in source:
            reader.filter(f"{path}.filter", source["filter"])
        clustered = source.get("clusterProperties", {}) if source.get("cluster") else {}
        if reader.is_object(f"{path}.clusterProperties", clustered):
            for name, pair in clustered.items():
                _check_cluster_property(reader, f"{path}.clusterProperties.{name}", name, pair)


def _check_cluster_property(reader: PropertyReader, path: str, name: str, pair: Any) -> None:
    if not isinstance(pair, list) or len(pair) != 2:
        reader.expected(path, "[operator, expression]", pair)
        return
    reduce = [pair[0], ["accumulated"], ["get", name]] if isinstance(pair[0], str) else pair[0]
    for index, json in enumerate((reduce, pair[1])):
        try:
            if Parser(reader.global_state).root(json, None).reads & (READS_ZOOM | READS_STATE):
                raise ExpressionError("a cluster property cannot depend on zoom or feature state")
        except ExpressionError as error:
            reader.error(f"{path}[{index}]{error.path}", str(error))
