"""Where the server listens, the address that participants open, and which pages may connect."""

import socket
from dataclasses import dataclass
from ipaddress import ip_address

from yarl import URL

from engine.errors import UsageError, quoted

LINK_PARAMETER = "link"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _web_address(text: str) -> URL | None:
    try:
        url = URL(text)
        return url if url.scheme in ("http", "https") and url.host and text.isprintable() and " " not in text else None
    except ValueError:
        return None


def _origin(url: URL) -> tuple[str, str | None, int | None]:
    return url.scheme, url.raw_host, url.port


def checked_public_url(text: str) -> URL:
    url = _web_address(text.strip())
    if url is None or url.query_string or url.fragment or url.user:
        raise UsageError(
            f"--public-url {quoted(text)} is not the address of a page. Give it in full and with nothing after the "
            "path, such as https://lab.example.org/study/."
        )
    # The page finds its files relative to itself.
    return url.with_path(url.path.rstrip("/") + "/")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    public: URL | None = None

    @property
    def local(self) -> URL:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        return URL.build(scheme="http", host=host, port=self.port, path="/")

    @property
    def page(self) -> URL:
        return self.public or self.local

    @property
    def is_private(self) -> bool:
        return _is_loopback(self.page.host or "")

    def link(self, token: str) -> str:
        return str(self.page.with_query({LINK_PARAMETER: token}))

    def is_own_page(self, origin: str, host_header: str) -> bool:
        """Whether a post's Origin header names this site's page."""
        if (page := _web_address(origin)) is None:
            return False
        if self.public:
            return _origin(page) == _origin(self.public)
        asked = _web_address(f"http://{host_header}")
        # Any site can point its own name at a visitor's loopback address.
        is_our_name = _is_loopback(page.host or "") or not _is_loopback(self.host)
        return asked is not None and _origin(page) == _origin(asked) and is_our_name
