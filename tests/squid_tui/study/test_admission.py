import pytest

from squid_tui.study.admission import Refused
from squid_tui.study.steps import Left
from tests.support.studies import PROLIFIC, finished, open_admission, write_study


@pytest.fixture
def admission(store):
    return open_admission(store, write_study(rounds=1, practice=0, completed='"A&B"', more=PROLIFIC))


def refusal(admit, *given):
    with pytest.raises(Refused) as caught:
        admit(*given)
    return caught.value.reason


def test_a_link_resumes_its_one_participant_until_they_have_left(admission, db):
    (pseudonym, token), _ = admission.issue_links(2).items()
    assert admission.participant(pseudonym).status == "invited"
    assert admission.admit_link(token).pseudonym == admission.admit_link(token).pseudonym == pseudonym
    done = finished(admission, admission.admit_link(token))
    assert admission.admit_link(token).code == "A&B", "they may have lost the last page"
    assert done.completion_url is None
    admission.note(pseudonym, Left())
    assert refusal(admission.admit_link, token) == "spent"
    assert not any(token.encode() in file.read_bytes() for file in db.parent.glob("squid.db*"))


def test_a_guessed_or_missing_link_or_another_studys_opens_nothing(admission, store):
    (token,) = open_admission(store, write_study(folder="other", name='"other"')).issue_links(1).values()
    guesses = (token, "x" * 22, "' OR 1=1 --", "\ud800")
    assert {refusal(admission.admit_link, guess) for guess in guesses} == {"unknown"}
    assert refusal(admission.admit_link, None) == refusal(admission.admit_link, "") == "missing"
    assert admission.participants() == []


def test_through_prolific_a_person_has_one_place_whatever_their_submission(admission):
    first = admission.admit_prolific("ann", "s1", "sub1")
    assert admission.admit_prolific("ann", "s1", "sub1").pseudonym == first.pseudonym
    assert admission.admit_prolific("ann", "s1", "sub2").pseudonym == first.pseudonym
    for given, reason in {
        ("bob", "s1", "sub1"): "mismatched",
        ("ann", "s2", "sub1"): "unknown",
        ("x" * 201, "s1", "sub3"): "unknown",
        ("a\nb", "s1", "sub3"): "unknown",
        ("ann", "s1", None): "missing",
        ("{{%PROLIFIC_PID%}}", "s1", "sub3"): "missing",
    }.items():
        assert refusal(admission.admit_prolific, *given) == reason
    assert len(admission.participants()) == 1
    assert finished(admission, first).completion_url == "https://app.prolific.com/submissions/complete?cc=A%26B"


def test_a_study_without_prolific_admits_nobody_through_it(store):
    assert refusal(open_admission(store, write_study()).admit_prolific, "ann", "s1", "sub1") == "unknown"
