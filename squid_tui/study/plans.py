"""The sessions that a participant plays."""

from engine.dice import MAX_SEED
from engine.records import SeatSpec
from engine.store.register import run_key
from engine.store.store import Store
from engine.survival.wording import FRAMING
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import enter
from squid_tui.study.definition import Study, seated
from squid_tui.study.game_support import study_support
from squid_tui.study.slots import AssignedGame
from squid_tui.study.state import Participant

PRACTICE, FILLER = "practice", "filler"
RANDOM_BOT = SeatSpec("bot:random", "bot", "random")


def game_plan(study: Study, assigned_game: AssignedGame, index: int, *, pilot: bool, people: int = 1) -> Plan:
    condition = study.condition(assigned_game.condition)
    seating = seated(condition, study.chairs_on(condition, assigned_game.seed)[:people], study.person, study.company)
    return Plan.new(condition, seating, assigned_game.seed, purpose="pilot" if pilot else "data").with_header(
        session_index=index, framing_file=condition.wording.origins.get(FRAMING)
    )


def unscored_plan(study: Study, like: AssignedGame, part: str, length: int) -> Plan:
    """Practice, or the rounds that fill the time. Each has a seed that no real game has."""
    real = study.condition(like.condition)
    spare = (seed for seed in range(MAX_SEED - (part == FILLER), 0, -2) if seed not in study.seeds)
    condition = study_support(study.game).practice(real, length)
    # Practice may have fewer chairs than the real game.
    chair = study.chairs_on(real, like.seed)[0]
    seating = seated(condition, [chair if chair in condition.chairs else condition.chairs[0]], study.person, RANDOM_BOT)
    return Plan.new(condition, seating, next(spare), purpose="practice")


async def entered(store: Store, participant: Participant, part: str, plan: Plan) -> Plan:
    """However often a part is begun, it is one session."""
    own = plan.with_header(participant=participant.pseudonym)
    return Plan(plan.condition, (await enter(store, own, run_key(participant.pseudonym, part))).header, is_stored=True)
