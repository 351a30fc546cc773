"""Translations of the application's own words. A game's texts are templates, and are not translated here."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path


@cache
def translations(language: str, *folders: Path) -> NullTranslations:
    """From `locale/LANGUAGE.po` in each folder, the first one first. What none of them has stays English."""
    chain = NullTranslations()
    for path in filter(Path.is_file, (folder / "locale" / f"{language}.po" for folder in folders)):
        import polib

        chain.add_fallback(GNUTranslations(BytesIO(polib.pofile(str(path)).to_binary())))
    return chain
