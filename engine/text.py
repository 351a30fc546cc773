"""Keeps what people and models write as text, wherever it goes."""

import re

# Control characters become their printable pictures; those without one, their escape.
_VISIBLE = {
    **{code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: "␡",
    **{code: f"\\u{code:04x}" for code in (*range(0x80, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))},
}
_URL = re.compile(r"https?://\S*[^\s`'\"),.;]", re.IGNORECASE)


def storable(text: str) -> str:
    """The same text, but a lone surrogate, which UTF-8 cannot hold, is spelt as its escape."""
    rejoined = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return rejoined.encode("utf-8", "backslashreplace").decode("utf-8")


def visible(text: str) -> str:
    """Text that cannot steer a terminal, reverse a line or split a record."""
    return storable(text).replace("\r\n", "\n").translate(_VISIBLE)


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def without_urls(text: str) -> str:
    """An endpoint's address can be private, and a page is made to be shared."""
    return _URL.sub("URL", text)
