"""A game's templates, rendered in a sandbox. Their texts are part of a session's fingerprint."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine.errors import UsageError, listing

if TYPE_CHECKING:
    from jinja2 import Template

    from engine.sandbox import Sandbox

MAX_RENDERED_CHARS = 20_000_000
_ABSENT = object()


class TemplateError(UsageError):
    pass


class Wording:
    """`origins` names the user's file behind a template, for error messages and reloading."""

    def __init__(self, texts: Mapping[str, str], origins: Mapping[str, str] | None = None) -> None:
        self.texts = dict(texts)
        self.origins = dict(origins or {})
        self._files = {name: self.origins.get(name, name) for name in texts}
        self._prepared: dict[str, tuple[Template, set[str] | None]] = {}

    @cached_property
    def _jinja(self) -> "Sandbox":
        # Jinja is slow to import, and a game's first frame needs no template.
        from engine.sandbox import Sandbox

        return Sandbox(self._source)

    def _source(self, name: str) -> tuple[str, str, None] | None:
        return (self.texts[name], self._files[name], None) if name in self.texts else None

    def render(self, name: str, facts: object) -> str:
        """The template's variables are the attributes of `facts`.

        Any template named like `brief+more.j2` adds paragraphs to `brief.j2`. That is how a later setting adds words
        to a released template, whose own text must stay as it is.
        """
        if additions := self._additions.get(name):
            return "\n\n".join(filter(None, (self._render(each, facts) for each in (name, *additions))))
        return self._render(name, facts)

    @cached_property
    def _additions(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in sorted(name for name in self.texts if "+" in name and name.endswith(".j2")):
            found.setdefault(f"{name.partition('+')[0]}.j2", []).append(name)
        return found

    def without(self, *names: str) -> "Wording":
        """Leaves out templates that the settings do not use, so that they are no part of the fingerprint."""
        texts = {name: text for name, text in self.texts.items() if name not in names}
        return Wording(texts, {name: path for name, path in self.origins.items() if name in texts})

    def _render(self, name: str, facts: object) -> str:
        pieces, size = [], 0
        with self._errors_located(name):
            if name not in self._prepared:
                self._prepared[name] = self._jinja.prepared(name, self.texts.get(name, ""))
            template, used = self._prepared[name]
            for piece in template.generate(_variables(facts, used)):
                pieces.append(piece)
                if (size := size + len(piece)) > MAX_RENDERED_CHARS:
                    raise ValueError(f"its text is longer than {MAX_RENDERED_CHARS:,} characters")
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
        from jinja2 import meta, nodes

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
        except Exception as error:
            from jinja2 import TemplateSyntaxError

            if isinstance(error, TemplateSyntaxError):
                cause = str(error.message).rstrip(".")
                raise TemplateError(f"{error.filename}, line {error.lineno}: {cause}.") from error
            # A template can raise anything. Jinja puts the template's own lines into the traceback.
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename in self._files.values()]
            place = places[-1] if places else self._files.get(name, name)
            raise TemplateError(f"{place}: {str(error).rstrip('.')}.") from error


def _variables(facts: object, used: set[str] | None = None) -> dict[str, Any]:
    names = dir(facts) if used is None else used
    return {name: value for name in names if name[0] != "_" and (value := getattr(facts, name, _ABSENT)) is not _ABSENT}
