"""Single requests to an OpenAI-compatible server, bounded in time and size."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import anyio
import httpx
from anyio.from_thread import start_blocking_portal

from playprobe.llm import dialect, library_logs
from playprobe.llm.address import KEY_VARIABLE, Address
from playprobe.llm.errors import LlmError, Refused, Unavailable
from playprobe.llm.messages import Completion, Reply, Request
from playprobe.llm.parsing import excerpt

MAX_BYTES = 1_000_000


class _BadRequest(LlmError):
    """The server did not like something in this one request."""

    def __init__(self, message: str, refusal: str) -> None:
        super().__init__(message)
        self.refusal = refusal  # In full.


class _OutOfTokens(LlmError):
    """The model reached the request's limit before it began to answer."""


class Server:
    """Its methods raise `TimeoutError` after `seconds`, and `LlmError` for other failures.

    `own_fields` go with every request for a completion.
    """

    def __init__(self, address: Address, own_fields: Mapping[str, str] | None = None) -> None:
        self.address = address
        self._own_fields = dict(own_fields or {})
        self._name = f"the LLM server at {address.base}"
        self._tls = httpx.create_ssl_context()
        self._unsupported: set[str] = set()

    def only_model(self, seconds: float) -> str:
        try:
            names = [str(entry["id"]) for entry in self._send("models", None, seconds)["data"]]
        except (KeyError, TypeError):
            names = []
        if len(names) != 1:
            listed = f" ({self._quote(', '.join(names))})" if names else ""
            raise Refused(
                f"{self._name} lists {len(names)} models{listed}: name one with --llm-model"
            )
        return self.address.hide(names[0])

    def complete(self, model: str, request: Request, seconds: float) -> Completion:
        try:
            answer = self._negotiate(model, request, time.monotonic() + seconds)
        except _OutOfTokens:
            return Completion(Reply("", True, 0, request.max_tokens), thought=True)
        try:
            reply, thought = dialect.read_completion(answer)
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise LlmError(
                f"{self._name} sent no chat completion ({self._quote(json.dumps(answer))}): "
                "check that --llm is an OpenAI-compatible API"
            ) from None
        return Completion(replace(reply, text=self.address.hide(reply.text)), thought)

    def _negotiate(self, model: str, request: Request, end: float) -> Any:
        """Servers differ in the optional fields they take, and only say so by refusing."""
        without = set(self._unsupported)
        while True:
            body = dialect.body_of(model, request, without) | self._own_fields
            try:
                answer = self._send("chat/completions", body, end - time.monotonic())
            except _BadRequest as error:
                field = dialect.field_at_fault(body, error.refusal)
                if field is None or field in without:
                    raise
                without.add(field)
            else:
                # Only now is it known that they were the cause. A limit that is refused under
                # both names was too high for this one request.
                too_high = set(dialect.LIMITS) if without >= set(dialect.LIMITS) else set()
                self._unsupported |= without - too_high
                return answer

    def _send(self, path: str, body: dict[str, Any] | None, seconds: float) -> Any:
        try:
            # On a thread of its own, since a notebook's thread already runs an event loop.
            with start_blocking_portal() as portal:
                response, data = portal.call(self._fetch, path, body, seconds)
        except httpx.HTTPError as error:
            raise Unavailable(
                f"cannot reach {self._name} ({self._quote(str(error) or type(error).__name__)}): "
                "start it, or correct --llm"
            ) from None
        text = data.decode(errors="replace")
        if response.status_code != 200:
            raise self._failure(response, text)
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise LlmError(
                f"{self._name} sent something other than JSON ({self._quote(text)}): "
                "check that --llm is an OpenAI-compatible API"
            ) from None

    async def _fetch(
        self, path: str, body: dict[str, Any] | None, seconds: float
    ) -> tuple[httpx.Response, bytearray]:
        address, data = self.address, bytearray()
        # Uncompressed, so that the size limit bounds memory.
        headers = {"Accept-Encoding": "identity", "Content-Type": "application/json"}
        # The library's own time-outs start again at each byte, so a dribble would outlast them.
        with library_logs.hiding(address.hide), anyio.fail_after(seconds):
            async with (
                httpx.AsyncClient(
                    verify=self._tls, timeout=None, trust_env=not address.is_loopback
                ) as http,
                http.stream(
                    "GET" if body is None else "POST",
                    f"{address.base}/{path}",
                    params=address.params,
                    headers=headers | address.headers,
                    content=None if body is None else json.dumps(body),
                ) as response,
            ):
                async for chunk in response.aiter_raw():
                    data += chunk
                    if len(data) > MAX_BYTES:
                        raise LlmError(f"{self._name} sent a reply of over {MAX_BYTES:,} bytes")
        return response, data

    def _failure(self, response: httpx.Response, text: str) -> LlmError:
        status = response.status_code
        said = f"{self._name} answered HTTP {status} ({self._quote(text)})"
        if status in (401, 403):
            return Refused(f"{said}: set {KEY_VARIABLE} to a key that it accepts")
        if status in (404, 405) or 300 <= status < 400:
            return Refused(f"{said}: check --llm, which usually ends in /v1, and --llm-model")
        if status in (400, 422):
            if dialect.ran_out_of_tokens(text):
                return _OutOfTokens(said)
            return _BadRequest(said, self.address.hide(text))
        if status in (408, 429) or status >= 500:
            return Unavailable(said, _retry_after(response.headers))
        return LlmError(said)

    def _quote(self, text: str) -> str:
        return excerpt(self.address.hide(text), 300)  # Hidden first: a cut key would not match.


def _retry_after(headers: httpx.Headers) -> float:
    """Seconds, or a date by the server's own clock. One that cannot be read asks for no wait."""
    asked = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        return float(asked)
    with suppress(ValueError, OverflowError):
        if until := parsedate_tz(asked):
            now = parsedate_tz(headers.get("Date", ""))
            return max(mktime_tz(until) - (mktime_tz(now) if now else time.time()), 0)
    return 0
