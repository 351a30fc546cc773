"""Blanks out what cannot be an answer. Every step keeps each character's place, so spans stay true."""

import re
import unicodedata

# Any tag named for thinking, such as <think>, <seed:think>, <|begin_of_thought|> or ◁think▷.
_NAME = r"(?:[a-z]{1,12}[:_-]){0,3}(?:think|thinking|thoughts?|scratchpad|reasoning|reflection|analysis|monologue)"
_TAIL = r"(?:[_-][a-z]{1,12})?(?: \w{1,20}=[^<>\n]{1,80})?\|?[>▷]"
# The channels are gpt-oss's and Gemma's, which some servers pass on, with or without their special tokens.
_THOUGHT_TAG = re.compile(
    rf"(?P<closes>[<◁]\|?(?:(?:/|end_){_NAME}|{_NAME}_end){_TAIL}|\[/{_NAME}\]|<\|channel\|>final<\|message\|>|"
    r"assistantfinal|<channel\|>|<\|inner_suffix\|>|<\|content\|>|<unused95>|\[BEGIN FINAL RESPONSE\]|"
    r"\.\.\.done thinking\.)|"
    rf"[<◁]\|?(?!no_){_NAME}{_TAIL}|\[THINK\]|<\|channel\|>analysis<\|message\|>|"
    r"<\|channel>thought|<\|inner_prefix\|>|<unused94>thought",
    re.IGNORECASE,
)
_STRUCK = re.compile(r"~~[^~]{1,500}~~|<(s|del|strike)>[^<]{1,500}</\1>|<!--(?:(?!<!--).){0,2000}?-->", re.DOTALL)
_DECORATION = re.compile(
    r"\x1b\[[0-9;]*m|\\(?:boxed|fbox|text(?:bf|it|tt|rm)?|math(?:bf|rm|tt))\b|\\[()\[\],; ]|\\(?=[%_*])"
    r"|\\(?:begin|end)\{\w{1,12}\*?\}|\\\\|&(?=\\)|\\n(?=[A-Z])"
    r"|</?(?:b|i|u|p|em|strong|code|answer|final|final_answer|output|response)>|<\|\w{1,30}\|>|</s>"
    r"|[*`$]|(?<![A-Za-z0-9])_+|(?<!_)_++(?![A-Za-z0-9])"
)
_LOOK_ALIKES = {
    **dict.fromkeys("\r\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x00\t", " "),
    **dict.fromkeys("\u2028\u2029\x85\x0b\x0c", "\n"),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict(zip("“”‘’「」【】。、", '""\'\'""[].,', strict=True)),
}


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def blank_spans(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], blanked(text[max(done, start) : end])]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def thought_spans(text: str) -> list[tuple[int, int]]:
    """Thinking that came inside the reply. Some chat templates open the tag themselves; a cut leaves it open."""
    spans: list[tuple[int, int]] = []
    opened: int | None = None
    for tag in _THOUGHT_TAG.finditer(text):
        if not tag["closes"]:
            opened = tag.start() if opened is None else opened
        elif opened is None:
            spans = [(0, tag.end())]
        else:
            spans.append((opened, tag.end()))
            opened = None
    return spans if opened is None else [*spans, (opened, len(text))]


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking inside `text`, and the text with that thinking blanked."""
    spans = thought_spans(text)
    thinking = "\n".join(_THOUGHT_TAG.sub("", text[start:end]).strip() for start, end in spans)
    return thinking, blank_spans(text, spans)


def _plain(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    folded = unicodedata.normalize("NFKC", character)
    # A superscript or circled digit is a footnote or a bullet, not part of a number.
    return folded if len(folded) == 1 and unicodedata.category(character) != "No" else character


def undecorated(text: str) -> str:
    """Full-width forms made plain; Markdown, LaTeX and anything struck out made blank."""
    text = text.translate({ord(character): _plain(character) for character in set(text)})
    for pattern in (_STRUCK, _DECORATION):
        text = pattern.sub(lambda match: blanked(match[0]), text)
    return text
