"""What can be wrong in a study file that has the right keys and types."""

import re
from collections import Counter
from urllib.parse import urlsplit

from engine.errors import UsageError, listing, quoted, unknown
from engine.template_files import LANGUAGES
from squid_tui.sessions.toml_files import blaming
from squid_tui.study.file import Prolific, StudyFile


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise UsageError(f"{quoted(name)} cannot be a name; use up to 60 letters, digits, dots and dashes.")


def check_file(file: StudyFile) -> StudyFile:
    with blaming("study.name"):
        check_name(file.study.name)
    if file.study.language not in LANGUAGES:
        raise unknown("study.language", file.study.language, LANGUAGES)
    if file.pay.per_point and file.pay.cap is None:
        raise UsageError("pay.cap is missing; add the largest bonus that one game may earn.")
    _check_questions(file)
    if file.prolific:
        _check_prolific(file, file.prolific)
    return file


def _check_questions(file: StudyFile) -> None:
    for name, count in Counter(question.name for question in file.before + file.after).items():
        if count > 1:
            raise UsageError(f"{count} questions in before and after are named {quoted(name)}; name each differently.")
    for key, questions in (("before", file.before), ("after", file.after)):
        for place, question in enumerate(questions, 1):
            with blaming(f"{key} (item {place})"):
                check_name(question.name)
                if question.options:
                    _check_options(question.options)
                if question.options and question.number:
                    raise UsageError("It has both options and number = true; keep one.")
    for place, item in enumerate(file.comprehension.questions, 1):
        with blaming(f"comprehension.questions (item {place})"):
            _check_options(item.options)
            if item.answer not in item.options:
                options = listing(map(quoted, item.options))
                raise UsageError(f"answer is {quoted(item.answer)}, which is no option; use {options}.")


def _check_options(options: list[str]) -> None:
    if len(options) < 2 or len(set(options)) < len(options):
        raise UsageError("options must be two or more different texts.")


def _check_prolific(file: StudyFile, prolific: Prolific) -> None:
    if not file.codes.completed:
        raise UsageError("codes.completed is missing; add the completion code that Prolific gave the study.")
    url = prolific.completion_url
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and url.isprintable()
    except ValueError:
        is_web = False
    if not is_web or "{code}" not in url:
        raise UsageError(
            "prolific.completion_url must be a web address with {code} in the place of the completion code, such as "
            f"{Prolific(study_id='').completion_url}."
        )
