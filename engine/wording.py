"""A game's templates, rendered in a sandbox. Their texts are part of a session's fingerprint."""

import json
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from jinja2 import FunctionLoader, StrictUndefined, TemplateSyntaxError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from engine.errors import UsageError, listing
from engine.text import one_line

MAX_RENDERED_CHARS = 20_000_000
MAX_REPEATS = 1000


class TemplateError(UsageError):
    pass


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})
    # Jinja's verdict depends on the type alone, and asking for it is half the cost of a prompt.
    _verdicts: ClassVar[dict[tuple[type, str], bool]] = {}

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


class Wording:
    """`origins` names the user's file behind a template, for error messages and reloading."""

    def __init__(self, texts: Mapping[str, str], origins: Mapping[str, str] | None = None) -> None:
        self.texts = dict(texts)
        self.origins = dict(origins or {})
        self._files = {name: self.origins.get(name, name) for name in texts}
        self._jinja = _Sandbox(
            loader=FunctionLoader(self._source),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        # lipsum and the random filter would make the words differ between plays of one seed.
        del self._jinja.globals["lipsum"], self._jinja.filters["random"]
        self._jinja.globals["range"] = _short_range
        self._jinja.filters["one_line"] = one_line
        # In quotes on one line, nobody's text can pass for a heading of the prompt.
        self._jinja.filters["in_quotes"] = lambda text: json.dumps(one_line(text), ensure_ascii=False)

    def _source(self, name: str) -> tuple[str, str, None] | None:
        return (self.texts[name], self._files[name], None) if name in self.texts else None

    def render(self, name: str, facts: object) -> str:
        """The template's variables are the attributes of `facts`."""
        pieces, size = [], 0
        with self._errors_located(name):
            for piece in self._jinja.get_template(name).generate(_variables(facts)):
                pieces.append(piece)
                if (size := size + len(piece)) > MAX_RENDERED_CHARS:
                    raise SecurityError(f"its text is longer than {MAX_RENDERED_CHARS:,} characters")
        return "".join(pieces).strip()

    def definitions(self, name: str, facts: object) -> dict[str, Any]:
        """What the template defines with `set` at its top level."""
        with self._errors_located(name):
            try:
                module = self._jinja.get_template(name).make_module(_variables(facts))
            except Exception:
                # Unlike rendering, this leaves the lines of the compiled code in the traceback.
                self._jinja.handle_exception()
        return {key: value for key, value in vars(module).items() if not key.startswith("_")}

    def check_syntax(self) -> None:
        for name in self.texts:
            if name.endswith(".j2"):
                with self._errors_located(name):
                    self._jinja.get_template(name)

    def check_variables(self, name: str, allowed: list[str]) -> None:
        """Finds an undefined variable before play, even in a branch that only a late turn reaches."""
        with self._errors_located(name):
            self._jinja.get_template(name)
            tree = self._jinja.parse(self.texts[name], name, self._files[name])
            assigned = {node.name for node in tree.find_all(nodes.Name) if node.ctx == "store"}
            undefined = meta.find_undeclared_variables(tree) - assigned - set(allowed)
        for node in tree.find_all(nodes.Name):
            if node.name in undefined:
                raise TemplateError(
                    f"{self._files[name]}, line {node.lineno}: {node.name!r} is undefined; "
                    f"this template may use {listing(allowed)}."
                )

    @contextmanager
    def _errors_located(self, name: str) -> Iterator[None]:
        try:
            yield
        except TemplateSyntaxError as error:
            cause = str(error.message).rstrip(".")
            raise TemplateError(f"{error.filename}, line {error.lineno}: {cause}.") from error
        except Exception as error:
            # A template can raise anything. Jinja puts the template's own lines into the traceback.
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename in self._files.values()]
            place = places[-1] if places else self._files.get(name, name)
            raise TemplateError(f"{place}: {str(error).rstrip('.')}.") from error


def _variables(facts: object) -> dict[str, Any]:
    return {name: getattr(facts, name) for name in dir(facts) if not name.startswith("_")}
