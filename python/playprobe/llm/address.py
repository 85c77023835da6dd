"""A server's URL and credentials, and the hiding of those credentials in any text."""

import base64
import json
import os
import re
from urllib.parse import quote, quote_plus

import httpx

from playprobe.errors import PlayprobeError

KEY_VARIABLE = "PLAYPROBE_LLM_KEY"
_SECRET_PARAMETER = re.compile("key|token|secret|sig|auth|pass|code", re.IGNORECASE)
_KEY_LENGTH = 16  # A value this long is taken for a key, whatever it is called.
_DISTINCT = 8  # Letters. A shorter secret may be part of another word, so is hidden only alone.


class Address:
    """`base` holds no secret, and is the only part that may be shown."""

    def __init__(self, spec: str, *, send_key: bool = True) -> None:
        url = _parse(spec)
        path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.base = str(url.copy_with(userinfo=b"", path=path, query=None, fragment=None))
        self.params = url.params
        self.is_loopback = url.host in ("localhost", "127.0.0.1", "::1")

        key = os.environ.get(KEY_VARIABLE, "").strip()
        self.headers: dict[str, str] = {}
        secrets = [key, *_credentials(url)]
        if url.userinfo:
            secrets.append(base64.b64encode(f"{url.username}:{url.password}".encode()).decode())
            self.headers["Authorization"] = f"Basic {secrets[-1]}"
        if key and send_key:
            if not (key.isascii() and key.isprintable()):
                raise PlayprobeError(f"{KEY_VARIABLE} must be one line of ASCII: set it again")
            self.headers["Authorization"] = f"Bearer {key}"
        self._secrets = _pattern(secrets)

    def hide(self, text: str) -> str:
        return self._secrets.sub("[hidden]", text)


def _parse(spec: str) -> httpx.URL:
    try:
        url = httpx.URL(spec)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    # It is not quoted, because there is no telling which part of a broken URL is a password.
    raise PlayprobeError("--llm takes local, replay, or a URL such as http://localhost:8080/v1")


def _credentials(url: httpx.URL) -> list[str]:
    """Any part of the query may be one. A short value, alone, is likelier a word of the game's."""
    pairs = url.params.multi_items()
    parts = [url.username, *(part for pair in pairs for part in pair)]
    return [
        url.password or url.username,
        *(part for part in parts if len(part) >= _KEY_LENGTH),
        *(value for name, value in pairs if _SECRET_PARAMETER.search(name)),
        *(f"{name}={value}" for name, value in pairs),
        *str(url.params).split("&"),
    ]


def _pattern(secrets: list[str]) -> re.Pattern[str]:
    forms: set[str] = set()
    for secret in secrets:
        if len(secret) >= 4:  # Anything shorter is a placeholder, and hiding it would garble text.
            escaped = json.dumps(secret)[1:-1]
            quoted = quote(secret, safe="", errors="replace")
            forms |= {secret, escaped, escaped.replace("/", "\\/"), quoted}
            forms.add(quote_plus(secret, errors="replace"))
    patterns = [
        re.escape(form) if len(form) >= _DISTINCT else rf"(?<!\w){re.escape(form)}(?!\w)"
        for form in sorted(forms, key=len, reverse=True)
    ]
    return re.compile("|".join(patterns) or "(?!)")
