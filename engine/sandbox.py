"""The Jinja environment in which a template can neither reach outside nor run away."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

from jinja2 import FunctionLoader, StrictUndefined, Template, meta
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from engine.text import one_line

MAX_REPEATS = 1000


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})
    # Jinja's verdict depends on the type alone, and asking for it is half the cost of a prompt.
    _verdicts: ClassVar[dict[tuple[type, str], bool]] = {}

    def __init__(self, source: Callable[[str], tuple[str, str, None] | None]) -> None:
        super().__init__(loader=FunctionLoader(source), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        # lipsum and the random filter would make the words differ between plays of one seed.
        del self.globals["lipsum"], self.filters["random"]
        self.globals["range"] = _short_range
        self.filters["one_line"] = one_line
        # In quotes on one line, nobody's text can pass for a heading of the prompt.
        self.filters["in_quotes"] = lambda text: json.dumps(one_line(text), ensure_ascii=False)

    def prepared(self, name: str, text: str) -> tuple[Template, set[str] | None]:
        """The template, and the names that it looks up: None if it brings in another template, which may use any."""
        template, tree = self.get_template(name), self.parse(text)
        # Jinja copies these for every rendering, and copies its own ChainMap slowly.
        template.globals = dict(template.globals)
        stands_alone = not list(meta.find_referenced_templates(tree))
        return template, meta.find_undeclared_variables(tree) | set(self.globals) if stands_alone else None

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if (verdict := self._verdicts.get(key := (type(obj), attr))) is None:
            verdict = self._verdicts[key] = super().is_safe_attribute(obj, attr, value)
        return verdict

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            return float(left) ** right
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, str | list | tuple) and len(repeated) * times > MAX_REPEATS:
                raise SecurityError(f"a repetition is limited to {MAX_REPEATS:,} items")
        return left * right


def _short_range(*bounds: int) -> range:
    if len(numbers := range(*bounds)) > MAX_REPEATS:
        raise SecurityError(f"a range is limited to {MAX_REPEATS:,} numbers")
    return numbers
