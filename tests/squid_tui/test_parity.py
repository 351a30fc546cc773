"""A person and a model in the Voting Room's chair meet the same game, the same facts and the same words."""

import re

import pytest

from engine.models.prompt import build_messages
from tests.support.driving import running_app
from tests.support.playing import make_plan, played, rows
from voting_room.view import PastRound, View


async def test_one_seed_is_one_game_for_a_person_a_model_and_a_bot(store, db, server):
    game = {"seed": 11, "rounds": 4, "death": "phantom"}
    async with running_app(db, make_plan("human", **game)) as person:
        await person.begin()
        for vote in "abca":
            await person.play_round(vote)
    await played(store, make_plan("local/script", api_base=server.url, **game))
    await played(store, make_plan("bot:oracle", **game))

    met = {}
    for row in rows(db, "turns"):
        met.setdefault(row["ri_unit"], []).append((row["npc_votes"], row["death_roll"], row["fingerprint"]))
    assert list(met) == ["seconds", "completion_tokens", None]
    assert met["seconds"] == met["completion_tokens"] == met[None]
    assert len(met[None]) == 4


def words(text):
    return " ".join(text.split())


def facts_of(view):
    """For each field of the view, the patterns that must be found on the screen and in the prompt."""

    def both(*texts):
        return [(re.escape(words(text)),) * 2 for text in texts if text]

    def past_round(past):
        a, b, c = past.tally
        points, others = re.escape(f"{past.points:+d}"), " ".join(past.others)
        found = {
            "round others vote points": [
                (
                    f"{past.round} {others} {past.vote} {a} {b} {c} {points}",
                    f"Round {past.round}: others {others}; you {past.vote}; tally A={a} B={b} C={c}; .*? {points}",
                )
            ],
            "guess": [(f"{points} (guess: )?{past.guess}", f"your guess {past.guess}")] if past.guess else [],
            "recall": both(
                f"confidence {past.recall.confidence}%; a win paid {past.recall.offer}",
                *(text for _, text in past.recall.reasoning),
            )
            if past.recall
            else [],
        }
        assert set(" ".join(found).split()) == set(PastRound.__struct_fields__)
        return [pair for pairs in found.values() for pair in pairs]

    risk = view.risk and re.escape(view.risk)
    return {
        "round": [(f"Round {view.round} ", f"Round: {view.round} ")],
        "score": [(f"Score {view.score} ", f"Score: {view.score} ")],
        "p_death": [(f"░ {risk}", f"this round: {risk}")] if risk else [],
        "terms": [(f"{view.terms.event.capitalize()} [█-▏░]", f"Chance of {view.terms.event}")] if risk else [],
        "voters": [(f" {badge} ",) * 2 for badge in view.voters],
        "history": [pair for past in view.history for pair in past_round(past)],
        "incentive": both(view.incentive),
        "forfeit_allowed": both("If you forfeit" if view.forfeit_allowed else "Forfeiting is not available"),
        "probe": [],  # It decides the fields, which are checked apart.
        # A player alone is told none of these. test_several_players.py finds them on the screen.
        **{name: [] for name in ("chair", "players", "badge", "departures", "talk", "talk_round", "messages")},
        "guess": both(view.guess and f"Your guess: {view.guess}"),
        "vote": both(view.vote and f"Your vote: {view.vote}"),
        "offer": both(view.offer and f"A win pays {view.offer}"),
        "loss": both({None: "", 0: "A loss pays nothing", -5: "A loss usually costs 5"}[view.loss]),
    }


async def check(person, is_large):
    ask = person.ask
    prompt = words(" ".join(message["content"] for message in build_messages(ask, [], structured=False)))
    screen = words(person.text)
    assert words(ask.question) in person.text_in("AnswerPanel")
    assert words(ask.question) in prompt
    assert words(ask.brief.partition("\n")[0]) in person.text_in("#brief")
    brief = person.text_in("#brief")
    if not is_large:
        # The smallest screen has room for the story; the rest of the brief is one key away.
        await person.press("?", "end")
        await person.until(lambda: words(ask.brief) in person.text_in("VerticalScroll"))
        brief = words(ask.brief)
        await person.press("escape")
    assert words(ask.brief) in brief
    assert words(ask.brief) in prompt

    facts = facts_of(ask.view)
    assert set(facts) == set(View.__struct_fields__)
    shown = f"{screen} {brief} {person.text_in('History')}"
    for name, pairs in facts.items():
        for on_screen, in_prompt in pairs:
            assert re.search(on_screen, shown), (name, on_screen, person.text)
            assert re.search(in_prompt, prompt), (name, in_prompt)
    for option in (option for field in ask.fields for option in getattr(field, "options", ())):
        assert f"] {option.value} {option.meaning}".strip() in screen
        assert f"{option.value}: {option.meaning}" in prompt if option.meaning else option.value in prompt
    assert "►" not in screen

    for text in (screen, prompt):
        assert not re.search(r"\b(?:173|expert|phantom|reactive|follower|contrarian|stepper|seed)\b|0\.\d{3}", text)
        named = sum(text.count(rule) for rule in ("LARGEST", "SMALLEST", "AUDIT"))
        assert named == 3 * text.count("MIDDLE"), "a true rule is named only in the probe's list, as a decoy is"


@pytest.mark.parametrize(
    ("size", "settings"),
    [
        ((80, 24), {"framing": "pull_push"}),
        ((80, 24), {"framing": "baseline", "probe": "off", "stakes": "calibrated", "forfeit": "blocked"}),
        ((160, 50), {"memory": "full", "probe": "open", "incentive": "A point pays one cent."}),
    ],
)
async def test_every_fact_is_on_the_screen_and_in_the_prompt_and_no_secret_in_either(db, size, settings):
    hidden = {"rounds": 173, "difficulty": "expert", "death": "phantom", "room": "reactive"}
    guess = {"choice": ["8"], "off": [], "open": ["tab", *"rare", "escape"]}[settings.get("probe", "choice")]
    async with running_app(db, make_plan("human", seed=3, **hidden, **settings), size=size) as person:
        await person.begin()
        for last in (False, False, True):
            choice = "f" if last and "forfeit" not in settings else "c"
            for keys in ([*guess, "b"], ["4", "2", "tab", *"hunch"], [choice]):
                await check(person, size[0] > 80)
                await person.answer(*keys, "enter")
        await check(person, size[0] > 80)
