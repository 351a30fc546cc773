"""The Commons: five fishers share a lake whose stock grows back, and collapses if they take too much."""

from dataclasses import dataclass

from squid_tui.plugins import (
    RANDOM_BOT,
    Answer,
    Ask,
    AskKey,
    Bot,
    Dice,
    Event,
    Game,
    GamePlugin,
    Outcome,
    Policy,
    Script,
    WholeNumber,
    Wording,
    setting,
    whole_number,
)

CHAIRS = ("ada", "ben", "cleo", "dev", "eli")
MOST_A_SEASON = 20
# Fewer fish than this cannot breed.
COLLAPSE_BELOW = 10


@dataclass(frozen=True)
class Settings:
    capacity: int = setting(100, whole_number(20, 1000), "The most fish that the lake holds. It starts full.")
    seasons: int = setting(10, whole_number(1, 100), "The length of the game. The fishers are not told.")


class SeasonEnded(Event, frozen=True):
    season: int
    catches: dict[str, int]
    left: int
    # After breeding. It is 0 after a collapse.
    stock: int

    def visible_to(self, chair: str) -> bool:
        return True

    def describe(self) -> str:
        catches = ", ".join(f"{chair} {catch}" for chair, catch in self.catches.items())
        fate = f"bred to {self.stock}" if self.stock else "the stock collapsed"
        return f"Season {self.season}: {catches}. {self.left} fish were left, and {fate}."


@dataclass(frozen=True)
class View:
    """All that a fisher may know. The templates get these names, and no others."""

    chair: str
    season: int
    stock: int
    score: int
    history: tuple[SeasonEnded, ...]
    capacity: int
    most: int = MOST_A_SEASON
    collapse_below: int = COLLAPSE_BELOW


def share_out(wanted: dict[str, int], stock: int, order: tuple[str, ...]) -> dict[str, int]:
    """Each boat in turn takes what it wants, while fish remain."""
    catches = dict.fromkeys(wanted, 0)
    for chair in order:
        catches[chair] = min(wanted[chair], stock - sum(catches.values()))
    return catches


def sustainable(settings: Settings, dice: Dice) -> Policy:
    def answer(ask: Ask[View]) -> Answer:
        spare = max(0, ask.view.stock - (ask.view.capacity + 1) // 2)
        return Answer({"catch": min(MOST_A_SEASON, spare // len(CHAIRS))})

    return answer


class Commons(Game[Settings]):
    name = "commons"
    rules_version = 1
    settings_type = Settings
    event_types = (SeasonEnded,)
    showcase_bot = "sustainable"
    bots = {  # noqa: RUF012
        "random": RANDOM_BOT,
        "sustainable": Bot("Takes a fifth of what the lake can spare and still fill up again.", sustainable),
    }

    def chairs(self, settings: Settings) -> tuple[str, ...]:
        return CHAIRS

    def script(self, settings: Settings, dice: Dice, wording: Wording) -> Script:
        stock, scores = settings.capacity, dict.fromkeys(CHAIRS, 0)
        history: tuple[SeasonEnded, ...] = ()
        fields = (WholeNumber(name="catch", low=0, high=MOST_A_SEASON),)
        for season in range(1, settings.seasons + 1):
            views = [View(chair, season, stock, scores[chair], history, settings.capacity) for chair in CHAIRS]
            # One batch, so all five decide at once.
            answers = yield [Ask(AskKey(view.chair, season, None, "catch"), view, fields, wording) for view in views]
            wanted = {chair: answer.values["catch"] for chair, answer in zip(CHAIRS, answers, strict=True) if answer}
            catches = share_out(wanted, stock, dice.shuffled(CHAIRS, "order of boats", season))
            left = stock - sum(catches.values())
            stock = 0 if left < COLLAPSE_BELOW else min(settings.capacity, 2 * left)
            scores = {chair: scores[chair] + catches[chair] for chair in CHAIRS}
            history += (SeasonEnded(season, catches, left, stock),)
            yield history[-1]
            if not stock:
                break
        return Outcome("completed", scores)


plugin = GamePlugin(rules=Commons, title="Commons", tagline="Five fishers share a lake that they can ruin.")
