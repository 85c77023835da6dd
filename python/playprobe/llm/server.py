"""Single requests to an OpenAI-compatible server, bounded in time and size."""

import json
import time
from collections.abc import Mapping
from typing import Any

import anyio
import httpx
from anyio.from_thread import start_blocking_portal

from playprobe.llm.address import KEY_VARIABLE, Address
from playprobe.llm.errors import LlmError, Refused, Unavailable
from playprobe.llm.messages import Reply, Request
from playprobe.llm.parsing import excerpt

MAX_BYTES = 1_000_000
_OPTIONAL = ("max_tokens", "temperature", "seed", "response_format")


class _BadRequest(LlmError):
    """The server did not like something in this one request."""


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

    def complete(self, model: str, request: Request, seconds: float) -> Reply:
        answer = self._negotiate(model, request, time.monotonic() + seconds)
        try:
            choice, usage = answer["choices"][0], answer.get("usage") or {}
            content = choice["message"]["content"] or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            return Reply(
                self.address.hide(content.encode(errors="replace").decode()),
                choice.get("finish_reason") == "length",
                int(usage.get("prompt_tokens") or 0),
                int(usage.get("completion_tokens") or 0),
            )
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise LlmError(
                f"{self._name} sent no chat completion ({self._quote(json.dumps(answer))}): "
                "check that --llm is an OpenAI-compatible API"
            ) from None

    def _negotiate(self, model: str, request: Request, end: float) -> Any:
        """Servers differ in the optional fields they take, and only say so by refusing."""
        without = set(self._unsupported)
        while True:
            body = self._body(model, request, without) | self._own_fields
            try:
                answer = self._send("chat/completions", body, end - time.monotonic())
            except _BadRequest as error:
                named = [field for field in _OPTIONAL if field in str(error)]
                blamed = [field for field in [*named, "response_format"] if field in body]
                if not blamed:
                    raise
                without.add(blamed[0])
            else:
                self._unsupported = without  # Only now is it known that they were the cause.
                return answer

    @staticmethod
    def _body(model: str, request: Request, without: set[str]) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in without else "max_tokens"
        wanted = request.schema and {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": request.schema},
        }
        body = {
            "model": model,
            "messages": request.messages,
            limit: request.max_tokens,
            "temperature": request.temperature,
            "seed": request.seed,
            "response_format": wanted,
        }
        return {k: v for k, v in body.items() if v is not None and k not in without}

    def _send(self, path: str, body: dict[str, Any] | None, seconds: float) -> Any:
        try:
            # On a thread of its own, since a notebook's thread already runs an event loop.
            with start_blocking_portal() as portal:
                status, data = portal.call(self._fetch, path, body, seconds)
        except httpx.HTTPError as error:
            raise Unavailable(
                f"cannot reach {self._name} ({self._quote(str(error) or type(error).__name__)}): "
                "start it, or correct --llm"
            ) from None
        text = data.decode(errors="replace")
        if status != 200:
            raise self._failure(status, text)
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise LlmError(
                f"{self._name} sent something other than JSON ({self._quote(text)}): "
                "check that --llm is an OpenAI-compatible API"
            ) from None

    async def _fetch(
        self, path: str, body: dict[str, Any] | None, seconds: float
    ) -> tuple[int, bytearray]:
        address, data = self.address, bytearray()
        # Uncompressed, so that the size limit bounds memory.
        headers = {"Accept-Encoding": "identity", "Content-Type": "application/json"}
        # The library's own time-outs start again at each byte, so a dribble would outlast them.
        with anyio.fail_after(seconds):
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
        return response.status_code, data

    def _failure(self, status: int, text: str) -> LlmError:
        said = f"{self._name} answered HTTP {status} ({self._quote(text)})"
        if status in (401, 403):
            return Refused(f"{said}: set {KEY_VARIABLE} to a key that it accepts")
        if status in (404, 405) or 300 <= status < 400:
            return Refused(f"{said}: check --llm, which usually ends in /v1, and --llm-model")
        if status in (400, 422):
            return _BadRequest(said)
        return Unavailable(said) if status in (408, 429) or status >= 500 else LlmError(said)

    def _quote(self, text: str) -> str:
        return excerpt(self.address.hide(text), 300)  # Hidden first: a cut key would not match.
