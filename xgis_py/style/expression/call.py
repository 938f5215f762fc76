"""One operator call in the middle of being parsed: what every entry of a `FORMS` table is given."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from xgis_py.style.expression.node import Node, per_array, per_value
from xgis_py.style.expression.types import VALUE, Type

if TYPE_CHECKING:
    from xgis_py.style.expression.parser import Parser


class ExpressionError(Exception):
    """An expression is invalid at `path`, such as "[2][1]", counted from its root."""

    def __init__(self, message: str, path: str = "") -> None:
        super().__init__(message)
        self.path = path


class Call(NamedTuple):
    json: list[Any]  # the operator's name, then its arguments
    expected: Type | None
    path: tuple[int, ...]
    scope: Mapping[str, Node]
    parser: "Parser"

    @property
    def wanted(self) -> Type | None:
        """The type that branches must give, if the surroundings settle it."""
        return None if self.expected == VALUE else self.expected

    def arg(self, index: int, expected: Type | None = VALUE, *, convert: bool = True) -> Node:
        """Parse one argument. Unless `convert`, one that needs a run-time conversion is left without."""
        call = Call(self.json[index], expected, (*self.path, index), self.scope, self.parser)
        return self.parser.parse(call, convert)

    def args(self, expected: Type, start: int = 1) -> list[Node]:
        return [self.arg(index, expected) for index in range(start, len(self.json))]

    def part(self, json: Any, expected: Type, index: int = 1) -> Node:
        """Parse an expression that lies inside an argument, such as an option."""
        return self.parser.parse(Call(json, expected, (*self.path, index), self.scope, self.parser))

    def options(self, index: int) -> dict[str, Any]:
        options = self.json[index]
        if not isinstance(options, dict):
            raise self.error(f'"{self.json[0]}" needs an object of options')
        return options

    def needs(self, least: int, most: float | None = None) -> int:
        """Check the number of arguments (exactly `least`, without `most`) and return it."""
        count = len(self.json) - 1
        if least <= count <= (most or least):
            return count
        amount = (
            f"{least}" if most is None else f"{least} or {most}" if most == least + 1 else f"{least} or more"
        )
        raise self.error(f'"{self.json[0]}" takes {amount} argument{"s" * (amount != "1")}, not {count}')

    def error(self, message: str, *indices: int) -> ExpressionError:
        return ExpressionError(message, "".join(f"[{index}]" for index in (*self.path, *indices)))


Form = Callable[[Call], Node]


def function_form(function: Callable[..., Any], gives: Type, *takes: Type, arrays: bool = False) -> Form:
    """The form of an operator that is a plain function: of Python values, or else of numpy `arrays`."""

    def parse(call: Call) -> Node:
        call.needs(len(takes))
        args = [call.arg(index, expected) for index, expected in enumerate(takes, 1)]
        return (per_array if arrays else per_value)(function, gives, *args)

    return parse
