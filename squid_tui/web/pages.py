"""Renders pages from Jinja templates, in one language."""

from collections.abc import MutableMapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from aiohttp import web
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from engine.template_files import ENGLISH
from engine.text import one_line, visible
from squid_tui.sessions.languages import translations

# Every file that a page has named, or may name, by its address. Nothing else on the disk can be fetched.
STATIC_FILES: dict[str, Path] = {}


@dataclass(frozen=True)
class Pages:
    """Each folder may have `templates/`, `static/` and `locale/`. The first comes first, and this package's last.

    Addresses are relative, since a proxy may serve the site under any path. So every page is at the site's top level.
    """

    language: str = ENGLISH
    folders: tuple[Path, ...] = ()

    def with_folders(self, *folders: Path) -> "Pages":
        return replace(self, folders=(*folders, *self.folders))

    def gettext(self, message: str) -> str:
        return translations(self.language, *self.folders, Path(__file__).parent).gettext(message)

    def static_text(self, name: str) -> str:
        """For a page that must hold its own styles and scripts."""
        return STATIC_FILES[register_static(*self.folders, Path(__file__).parent)[name]].read_text("utf-8")

    def render(self, template: str, /, **context: Any) -> str:
        return _environment(self).get_template(template).render(context)

    def compile_all(self) -> None:
        """Compiling takes most of a second, which the first visitor and all behind them would otherwise wait for."""
        jinja = _environment(self)
        for name in jinja.list_templates():
            jinja.get_template(name)

    def respond(self, template: str, /, *, status: int = 200, **context: Any) -> web.Response:
        return web.Response(text=self.render(template, **context), status=status, content_type="text/html")


def register_static(*folders: Path) -> dict[str, str]:
    """Addresses by name. Each holds a hash of its folder's files, so a browser may keep them for good."""
    addresses = {}
    for folder in reversed(folders):
        files = sorted(filter(Path.is_file, (folder / "static").glob("*")))
        version = sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
        for path in files:
            addresses[path.name] = f"static/{version}/{path.name}"
            STATIC_FILES[addresses[path.name]] = path
    return addresses


@lru_cache(maxsize=128)
def paragraphs(text: str) -> Markup:
    """Someone's text, word for word, with its line breaks."""
    return Markup("\n").join(Markup('<p class="text">{}</p>').format(each) for each in visible(text).split("\n\n"))


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja copies these for every include and import, and copies its own ChainMap slowly."""
        return {**self.globals, **(d or {})}


@cache
def _environment(pages: Pages) -> Environment:
    folders = (*pages.folders, Path(__file__).parent)
    jinja = _Environment(
        loader=FileSystemLoader([folder / "templates" for folder in folders]),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.i18n"],
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.policies["ext.i18n.trimmed"] = True
    jinja.install_gettext_translations(translations(pages.language, *folders), newstyle=True)  # type: ignore[attr-defined]
    jinja.filters.update(paragraphs=paragraphs, visible=visible, one_line=one_line)
    jinja.globals.update(
        _=jinja.globals["gettext"], language=pages.language, static=register_static(*folders).__getitem__
    )
    return jinja
