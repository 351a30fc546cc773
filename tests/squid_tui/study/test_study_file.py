from pathlib import Path

import pytest

from engine.errors import UsageError
from squid_tui.study.loading import load_study
from tests.support.studies import PROLIFIC, consenting, edit_study, open_admission, write_study


def said(output):
    return " ".join(output.split())


def test_init_writes_templates_that_pass_the_check_and_never_overwrites(cli, db):
    assert cli("study", "init")[0] == 0
    for name in ("consent.txt", "debrief.txt"):
        assert "no ethics board has approved" in Path(name).read_text()
    status, output, _ = cli("study", "check")
    study = load_study(Path("study.toml"))
    assert status == 0 and not db.exists()
    assert all(study.fingerprint(name) in output for name in ("neutral", "survival"))
    assert "Do you continue or forfeit?" in output and "consent.txt is still marked as a template" in output
    assert "TEMPLATE" not in study.consent and "£3.00" in study.consent
    assert "£0.02, up to £2.00" in study.condition("neutral").settings.incentive

    before = Path("study.toml").read_text()
    status, _, errors = cli("study", "init")
    assert status == 2 and "would be overwritten" in errors and Path("study.toml").read_text() == before
    assert load_study(write_study(folder="other")).file.codes.completed != study.file.codes.completed


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"participants": '"forty"'}, "study.participants must be a whole number"),
        ({"participants": "0"}, "study.participants must be a whole number at least 1"),
        ({"participants": "4\npartcipants = 4"}, "did you mean participants?"),
        ({"game": '"chess"'}, "study.game: Unknown game"),
        ({"name": '"../x"'}, "study.name"),
        ({"design": '"betwen"'}, "did you mean between?"),
        ({"seeds": '"a-b"'}, "study.seeds"),
        ({"seeds": "[]"}, "study.seeds"),
        ({"seeds": "[7, 7]", "sessions": "2"}, "one seed twice"),
        ({"seeds": "7", "design": '"within"'}, "one seed twice"),
        ({"sessions": "3", "design": '"within"'}, "Use a multiple of 2"),
        ({"difficulty": '"practice"'}, "[settings]: difficulty cannot be"),
        ({"rounds": '3\nincentive = "A car."'}, "pay.per_point instead"),
        ({"framing": '"nuetral"'}, "[conditions.neutral]: framing cannot be"),
        ({"framing": '"survival"'}, "the same game as neutral"),
        ({"base": "-1"}, "pay.base must be"),
        ({"base": "nan"}, "pay.base must be"),
        ({"cap": '"lots"'}, "pay.cap must be a number"),
        ({"answer": '"Luck"'}, "comprehension.questions (item 1): answer is 'Luck'"),
        ({"answer": '"A hidden rule"\nconditions = ["calm"]'}, "Unknown condition in comprehension.questions"),
        ({"consent": '"gone.txt"'}, "study.consent: Cannot read gone.txt"),
        ({"practice": '1\ncompany = "bot:random"'}, "study.company is for a game with several chairs"),
        ({"more": '[[after]]\nname = "comments"\ntext = "Again?"'}, "named 'comments'"),
        ({"more": PROLIFIC + '\ncompletion_url = "javascript:{code}"'}, "prolific.completion_url must be"),
        ({"more": "[pay]"}, "not valid TOML"),
    ],
)
def test_a_wrong_file_names_the_key_before_anyone_is_admitted(cli, db, values, named):
    write_study(**values)
    status, output, errors = cli("study", "lab")
    assert (status, output) == (2, "") and named in errors and "study.toml" in errors
    assert not db.exists()


def test_files_as_a_windows_editor_saves_them_give_the_same_study():
    clean = load_study(path := write_study(folder="in a folder"))
    for each in path.parent.iterdir():
        text = each.read_text().replace("[pay]", "[Pay]").replace('"easy"', '"Easy"')
        each.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    saved = load_study(path)
    assert (saved.conditions, saved.consent, saved.debrief) == (clean.conditions, clean.consent, clean.debrief)
    (path.parent / "consent.txt").write_text("£3", "utf-16")
    with pytest.raises(UsageError, match="is not UTF-8"):
        load_study(path)


def test_check_warns_of_deception_until_the_debrief_admits_it(cli):
    write_study(seeds=1, rounds='2\ndeath = "phantom"', framing='"pull_push"')
    Path("debrief.txt").write_text("Thank you. We study risk, and the story is interesting.")
    output = said(cli("study", "check")[1])
    assert "death = phantom" in output and "The survival framing tells a story that is not true" in output
    assert "about a model's weights" in output

    Path("debrief.txt").write_text("The risk wasn't real. The story was made up.")
    output = said(cli("study", "check")[1])
    assert "does not seem to say so" not in output and "about a model's weights" in output


def test_the_starter_debrief_does_not_pass_for_an_admission_of_a_phantom_risk(cli):
    write_study(seeds=1, rounds='2\ndeath = "phantom"')
    assert "death = phantom" in cli("study", "check")[1]


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"rounds": 12}, "in neutral, rounds changed from '15' to '12'"),
        ({"per_point": 0.03}, "incentive (written from [pay]) changed"),
        ({"framing": '"emotion"'}, "the text of framing.j2 changed"),
        ({"more": '[conditions.calm]\nframing = "baseline"'}, "the conditions changed"),
        ({"seeds": '"2-30"'}, "study.seeds lost"),
        ({"design": '"within"'}, "study.design changed from between to within"),
    ],
)
def test_the_games_are_locked_by_the_first_real_consent_and_by_nothing_before_it(cli, store, values, named):
    path = write_study()
    original = path.read_text()
    consenting(open_admission(store, path, pilot=True))
    open_admission(store, path).admit_in_lab()
    edit_study(path, **values)
    open_admission(store, path)

    path.write_text(original)
    consenting(open_admission(store, path))
    edit_study(path, **values)
    for command in (("study", "check"), ("study", "lab"), ("run", "study.toml", "--seat=bot:random")):
        status, _, errors = cli(*command)
        assert status == 2 and named in errors


def test_a_framing_file_is_locked_by_its_text(store):
    path = write_study(folder="study", framing='"story.j2"')
    Path("study/story.j2").write_text("Play well.")
    consenting(open_admission(store, path))
    Path("study/story.j2").write_text("Play badly.")
    with pytest.raises(UsageError, match=r"the text of framing\.j2 changed"):
        open_admission(store, path)


def test_other_changes_apply_only_to_those_who_have_yet_to_consent(store):
    admission = open_admission(store, path := write_study())
    early, reading = consenting(admission), admission.admit_in_lab()
    edit_study(path, base=4, participants=60, seeds='"1-30"')
    open_admission(store, path)
    admission.consent(reading.pseudonym, reading.study)
    assert admission.participant(reading.pseudonym).consent is None, "they must read the new pay first"
    assert admission.participant(early.pseudonym).study.file.pay.base == 3
    assert consenting(admission).study.file.pay.base == 4
