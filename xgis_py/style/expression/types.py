"""The static types of expressions."""

from typing import NamedTuple

from xgis_py.style.spec import Field


class Type(NamedTuple):
    kind: str
    item: "Type | None" = None  # of an array
    length: int | None = None  # of an array, if known

    def __str__(self) -> str:
        if self.length is not None:
            return f"array<{self.item}, {self.length}>"
        return self.kind if self.item in (None, VALUE) else f"array<{self.item}>"

    def accepts(self, other: "Type") -> bool:
        """Whether every value of `other` is one of this type."""
        if self.item is not None and other.item is not None:
            empty = other.length == 0 and other.item == VALUE
            return (empty or self.item.accepts(other.item)) and self.length in (None, other.length)
        return self.kind == other.kind or (self.kind == "value" and other.kind != "collator")


NULL = Type("null")
NUMBER = Type("number")
STRING = Type("string")
BOOLEAN = Type("boolean")
COLOR = Type("color")
OBJECT = Type("object")
VALUE = Type("value")
COLLATOR = Type("collator")
FORMATTED = Type("formatted")
IMAGE = Type("resolvedImage")
PADDING = Type("padding")
NUMBER_ARRAY = Type("numberArray")
COLOR_ARRAY = Type("colorArray")
ANCHOR_OFFSETS = Type("variableAnchorOffsetCollection")
PROJECTION = Type("projectionDefinition")


def array(item: Type = VALUE, length: int | None = None) -> Type:
    return Type("array", item, length)


def field_type(field: Field) -> Type:
    """The type that an expression for `field` must give."""
    if field.type == "array":
        return array(field_type(field.item) if field.item else VALUE, field.length)
    return {"enum": STRING, "*": VALUE}.get(field.type) or Type(field.type)
