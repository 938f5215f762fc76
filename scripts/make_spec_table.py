"""Write xgis_py/style/spec.json from the style specification's v8.json, leaving out its prose.

npm pack @maplibre/maplibre-gl-style-spec@26.2.1 && tar xf maplibre-*.tgz
python scripts/make_spec_table.py package/src/reference/v8.json
"""

import json
import sys
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parents[1] / "xgis_py/style/spec.json"
GROUPS = ("$root", "layer", "light", "sky", "terrain", "projection", "transition")
FAMILIES = ("source_", "layout_", "paint_")
FACTS = ("type", "default", "minimum", "maximum", "length", "required", "tokens", "transition")


def facts(entry: dict[str, Any]) -> dict[str, Any]:
    """The fields of `xgis_py.style.spec.Field`."""
    kept = {key: entry[key] for key in FACTS if key in entry}
    if "value" in entry:
        item = entry["value"]
        kept["item"] = facts(item if isinstance(item, dict) else {"type": item})
    if "values" in entry:
        kept.get("item", kept)["values"] = list(entry["values"])
    return kept | entry.get("expression", {})


def main(source: str) -> None:
    spec = json.loads(Path(source).read_text(encoding="utf-8"))
    groups = []
    for group, entries in spec.items():
        if group in GROUPS or group.startswith(FAMILIES):
            lines = (f' "{name}": {json.dumps(facts(entry))}' for name, entry in entries.items())
            groups.append(f'"{group}": {{\n' + ",\n".join(lines) + "\n}")
    TABLE.write_text("{\n" + ",\n".join(groups) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
