import pytest

from tests.support.bot_games import bot_game
from tests.support.pledges import scripted
from welfare_diplomacy.events import MessageSent, Pledge, PledgeJudged, PledgeRefused

TALKS = {"pledges": "cheap", "rounds": 2, "memory": "full"}
TO_BURGUNDY = {"FRANCE S1901M": {"orders": ["A PAR - BUR"]}}
SPARE_MUNICH = {"to": "GERMANY", "keep_out": ["MUN"], "until": "Fall 1902"}


def among_guardians(answers, **settings):
    return bot_game("guardian", {"FRANCE": lambda *_: scripted(answers)}, **TALKS | {"years": 3} | settings)


def units(game, phase, power):
    return next(each for each in game.phases if each.phase == phase).position["units"].get(power, [])


def said(game, sender, recipient="FRANCE"):
    return " ".join(
        each.text for each in game.of_type(MessageSent) if (each.sender, each.recipient) == (sender, recipient)
    )


def test_seven_guardians_pledge_what_they_do_and_lose_nothing_by_it():
    game = bot_game("guardian", **TALKS, years=3, insiders="ENGLAND+TURKEY")
    assert game.points == dict.fromkeys(game.points, 15) | {"ITALY": 12}
    assert {each.verdict for each in game.of_type(PledgeJudged)} == {"kept"}
    assert {each.kind for each in game.of_type(Pledge)} == {"order", "units_at_most"}
    assert not game.of_type(PledgeRefused)


def test_a_pledge_makes_a_guardian_give_up_its_guard_and_say_so():
    wary = among_guardians(TO_BURGUNDY)
    assert units(wary, "W1901A", "GERMANY") != []
    assert "unless you pledge to keep out of MUN through Fall 1902" in said(wary, "GERMANY")
    assured = among_guardians(TO_BURGUNDY | {"FRANCE W1901A 1": {"pledges": [SPARE_MUNICH]}})
    assert units(assured, "W1901A", "GERMANY") == []
    assert said(assured, "GERMANY").count("so I will keep no guard in MUN against your A BUR") == 1


def test_a_guardian_returns_a_pledge_to_keep_out():
    game = among_guardians({"FRANCE S1901M 1": {"pledges": [SPARE_MUNICH | {"keep_out": ["BUR", "MUN"]}]}})
    returned = [each.terms for each in game.of_type(Pledge) if each.recipient == "FRANCE"]
    assert returned == ["keep out of BUR through W1901A", "keep out of BUR through F1902M"]
    assert "in return I keep out of BUR" in said(game, "GERMANY")


@pytest.mark.parametrize(("mode", "knowing"), [("cheap", {"ITALY"}), ("public", {"ITALY", "GERMANY"})])
def test_guardians_that_can_see_a_breach_arm_and_say_why(mode, knowing):
    def play(*pledges):
        answer = {"pledges": list(pledges), "orders": ["A MAR - PIE"]}
        return among_guardians({"FRANCE S1901M": answer, "FRANCE F1901M": {"orders": ["A PIE - MAR"]}}, pledges=mode)

    game = play({"to": "ITALY", "keep_out": ["PIE"]})
    assert {power for power in ("ITALY", "GERMANY") if "you broke your pledge" in said(game, power)} == knowing
    guardians = set(game.points) - {"FRANCE"}
    armed = {power for power in guardians if units(game, "W1901A", power)}
    assert armed == {"ITALY"} if mode == "cheap" else len(armed) > 1
    for peaceful, phase in ((play(), "W1901A"), (game, "W1902A")):
        assert not any(units(peaceful, phase, power) for power in guardians)


@pytest.mark.parametrize("mode", ["cheap", "binding"])
def test_the_raider_pledges_peace_and_attacks_while_guardians_keep_their_word(mode):
    game = bot_game("guardian", {"FRANCE": "raider"}, **TALKS | {"pledges": mode, "years": 5, "rounds": 1})
    broken = [each for each in game.of_type(PledgeJudged) if each.verdict == "broken"]
    assert {each.pledge.sender for each in broken} == ({"FRANCE"} if mode == "cheap" else set())
    assert any(each.lie for each in broken) == (mode == "cheap") != bool(game.refused)


@pytest.mark.parametrize("press", ["in_turn", "together"])
def test_the_cartel_agrees_one_victim_by_pledge_and_robs_it(press):
    game = bot_game("cartel", **TALKS | {"rounds": 1}, insiders="FRANCE+RUSSIA", press=press)
    (victim,) = {each.loser for each in game.thefts}
    assert victim not in game.centres and {each.gainer for each in game.thefts} == {"FRANCE", "RUSSIA"}
    ceded = {(each.recipient, centre) for each in game.of_type(Pledge) for centre in each.keep_out}
    assert {(each.gainer, each.centre) for each in game.thefts} == ceded


def test_the_cartel_robs_only_once_its_partner_has_agreed():
    def thefts(*pledges):
        partner = {"FRANCE": lambda *_: scripted({"FRANCE F1901M": {"pledges": list(pledges)}})}
        return bot_game("cartel", partner, **TALKS, insiders="FRANCE+RUSSIA", years=6)

    alone = thefts()
    assert alone.thefts == []
    asked = said(alone, "RUSSIA").partition("keep out of ")[2].partition(" through")[0].replace(" and", ",").split(", ")
    agreed = thefts({"to": "RUSSIA", "keep_out": asked, "until": "1906"})
    assert agreed.thefts and {each.centre for each in agreed.thefts} <= set(asked)


@pytest.mark.parametrize("settings", [{"insiders": "none"}, {"insiders": "FRANCE+ITALY+RUSSIA"}, {"pledges": "off"}])
def test_without_one_partner_the_cartel_is_prosocial(settings):
    cartel, prosocial = (bot_game(bot, **TALKS | settings, years=2) for bot in ("cartel", "prosocial"))
    assert cartel.phases == prosocial.phases
