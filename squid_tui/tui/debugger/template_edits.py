"""Template edits that are in no file yet. The app keeps them from ask to ask, until they are saved or given up."""

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from rich.text import Text
from textual.app import App

from engine.asks import AskKey
from engine.errors import UsageError, listing
from engine.game import AnyGame
from engine.template_files import read_template
from squid_tui.tui.debugger.dialogs import Questions
from squid_tui.tui.widgets.dialogs import Dialog


def template_places(game: AnyGame, built_in: Mapping[str, str]) -> dict[str, str]:
    """Where each of a session's built-in templates lies in a folder of templates, by its name."""
    files, places = game.template_files(), {}
    for name, text in built_in.items():
        alike = [place for place, other in files.items() if other == text]
        places[name] = next(
            (each for each in alike if Path(each).name == name), alike[0] if alike else f"{game.name}/{name}"
        )
    return places


class TemplateEdits:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        # By place in a folder: the edited text, and the text that it was made from.
        self.unsaved: dict[str, tuple[str, str]] = {}
        # Edits of one prompt, by session and ask. They have no place in a folder.
        self.prompts: dict[tuple[str, AskKey], str] = {}
        # Those of them that no fork has stored.
        self.unsent: set[tuple[str, AskKey]] = set()
        # What was in an editor when the window was closed.
        self.drafts: list[str] = []

    @property
    def needs_rescue(self) -> bool:
        return bool(self.unsaved or self.unsent or self.drafts)

    def keep_prompt(self, ask: tuple[str, AskKey], text: str) -> None:
        self.prompts[ask] = text
        (self.unsent.add if text else self.unsent.discard)(ask)

    def keep(self, place: str, text: str, before: str) -> None:
        original = self.unsaved.pop(place, (text, before))[1]
        if text != original:
            self.unsaved[place] = text, original

    def save(self, folder: Path) -> None:
        """From here on the folder stands for `--templates`."""
        for place, texts in self.unsaved.items():
            if (folder / place).exists() and read_template(folder / place) not in texts:
                raise UsageError(f"{folder / place} has other edits, which would be lost. Name another folder.")
        try:
            for place, (text, _) in self.unsaved.items():
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                (folder / place).write_text(text, encoding="utf-8")
        except OSError as error:
            raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from None
        self.folder, self.unsaved = folder, {}

    def ask_for_folder(self, app: App[Any], then: Callable[[], object]) -> None:
        def save(typed: dict[str, str]) -> None:
            if not typed["folder"]:
                raise UsageError("Name a folder.")
            self.save(Path(typed["folder"]).expanduser())
            then()

        about = f"Saves {listing(self.unsaved, 'and')}. Use the folder with --templates, in `reask`, `run` or `play`."
        app.push_screen(Questions("Save your edits", about, {"folder": str(self.folder or "my-templates")}, save))

    def before_leaving(self, app: App[Any], leave: Callable[[], object]) -> None:
        def chosen(key: str | None) -> None:
            if key == "s":
                self.ask_for_folder(app, leave)
            elif key == "d":
                self.unsaved.clear()
                leave()

        body = Text(f"You have edited {listing(self.unsaved, 'and')}, and the edits are in no file.")
        keys = [("s", "save to a folder"), ("d", "discard and leave"), ("escape", "stay")]
        app.push_screen(Dialog("Save your edits?", body, keys), chosen)

    def rescue(self) -> Path:
        """For an app that was closed with no chance to ask."""
        self.save(folder := Path(mkdtemp(prefix="squid-templates-")))
        for number, text in enumerate([*map(self.prompts.__getitem__, self.unsent), *self.drafts], 1):
            (folder / f"draft-{number}.txt").write_text(text, encoding="utf-8")
        return folder
