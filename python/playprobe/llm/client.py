"""Asks a model until its reply is usable, within limits, and keeps a record."""

import json
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from playprobe.llm.cache import Cache, RecordedCall
from playprobe.llm.call_log import Call, CallLog, RoleStats
from playprobe.llm.errors import (
    BadReply,
    LlmError,
    NotRecorded,
    OutOfTime,
    Refused,
    TimedOut,
    Unavailable,
)
from playprobe.llm.messages import Completion, Message, Reply, Request, Schema, exchange
from playprobe.llm.parsing import answer_text, excerpt, parse
from playprobe.llm.server import Server
from playprobe.llm.thinking import Thinking

ATTEMPTS = 3
MAX_SERVER_FAILURES = 3
MAX_BAD_CALLS = 5  # More, because a small model that fails one question may manage the next.
_PAUSE = 0.5

Check = Callable[[Any], str | None]
_T = TypeVar("_T")
_REFUSAL = "That reply cannot be used:"


class Client:
    """Comes from `open_llm`, and serves one thread. With no server, it replays the cache.

    One that is `steady` goes on asking a server that has once been reached, however often it fails,
    and records its failures, so that a replay has them too.
    """

    def __init__(
        self,
        server: Server | None,
        model: str | None,
        timeout: float,
        log: CallLog,
        cache: Cache | None,
        say: Callable[[str], None],
        *,
        steady: bool = False,
    ) -> None:
        self.model = model
        self.deadline: float | None = None  # On the clock of `time.monotonic`.
        self.stopped: str | None = None  # Why the server is no longer asked.
        self._server, self._timeout = server, timeout
        self.log, self._cache, self._say = log, cache, say
        self._server_failures = self._bad_calls = 0
        self._thinking = Thinking()
        self._resting_until, self._why_resting = 0.0, ""
        self._steady, self._reached = steady, False
        self._watched: list[Call] | None = None

    def ask(
        self,
        role: str,
        messages: Sequence[Message],
        schema: Schema,
        *,
        check: Check | None = None,
        max_tokens: int = 256,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> dict[str, Any]:
        """A JSON object that fits `schema`, and of which `check` has no complaint."""
        request = Request(list(messages), schema, max_tokens, temperature, seed)
        return dict(self._call(role, request, check))

    def ask_text(
        self,
        role: str,
        messages: Sequence[Message],
        *,
        check: Check | None = None,
        max_tokens: int = 512,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> str:
        """Text that is not empty, and of which `check` has no complaint."""
        request = Request(list(messages), None, max_tokens, temperature, seed)
        return str(self._call(role, request, check))

    def has_recorded(self, request: Request) -> bool:
        return bool(self._cache and self._cache.holds(self.model, request))

    def stats(self) -> dict[str, RoleStats]:
        return self.log.stats()

    @contextmanager
    def watching(self) -> Iterator[list[Call]]:
        """Gathers the calls made meanwhile."""
        self._watched = []
        try:
            yield self._watched
        finally:
            self._watched = None

    def _call(self, role: str, request: Request, check: Check | None) -> Any:
        if self.stopped:
            raise LlmError(self.stopped)
        self._time_left()
        call, start = Call(role, request.messages), time.monotonic()
        try:
            value = self._answer(call, request, check)
        except LlmError as error:
            call.error = str(error)
            self._count_failure(error)
            raise
        else:
            self._server_failures = self._bad_calls = 0
            return value
        finally:
            call.model, call.seconds = self.model, time.monotonic() - start
            self.log.add(call)
            if self._watched is not None:
                self._watched.append(call)

    def _answer(self, call: Call, request: Request, check: Check | None) -> Any:
        server = self._server
        if server is None:
            return self._replay(call, request, check)
        if self.model is None:
            self.model = self._persist(call, server.only_model)
        model = self.model
        if self._steady and self._cache and self._cache.is_own(request, model):
            return self._replay(call, request, check)
        if request.temperature == 0 or request.seed is not None:
            # A recorded failure is for replays only: the server may be well again.
            with suppress(LlmError):
                self._replay(replace(call, replies=[], complaints=[]), request, check)
                return self._replay(call, request, check)

        def send(attempt: Request) -> Completion:
            return self._persist(call, partial(server.complete, model, attempt))

        try:
            value = self._converse(call, request, check, partial(self._thinking.reply, send=send))
        except BadReply:
            self._record(request, model, RecordedCall(call.replies))
            raise
        except LlmError as error:
            if self._steady and self._reached:
                self._record(request, model, RecordedCall(call.replies, error))
            raise
        self._record(request, model, RecordedCall(call.replies))
        return value

    def _replay(self, call: Call, request: Request, check: Check | None) -> Any:
        if self._cache is None:
            raise NotRecorded("there is no recording to replay")
        entry = self._cache.load(request, self.model)
        call.cached = True

        def fetch(_: Request) -> Reply:
            if entry.replies:
                return entry.replies.pop(0)
            raise entry.failure or NotRecorded(
                "the recorded reply no longer fits the game: record it again"
            )

        return self._converse(call, request, check, fetch)

    def _converse(
        self, call: Call, request: Request, check: Check | None, fetch: Callable[[Request], Reply]
    ) -> Any:
        attempt = request
        for _ in range(ATTEMPTS):
            call.attempts += 1
            reply = fetch(attempt)
            self._reached = True
            call.replies.append(reply)
            try:
                value = parse(reply, request.schema)
                if complaint := check and check(value):
                    raise BadReply(complaint)
            except BadReply as error:
                call.complaints.append(str(error))
                if answer_text(reply) or not reply.cut_off:  # A mere thought is not corrected.
                    attempt = _corrected(attempt, reply, str(error))
            else:
                call.parsed = True
                return value
        raise BadReply(
            f"the LLM gave no usable reply in {ATTEMPTS} attempts (of the last: "
            f"{call.complaints[-1]}): try a larger model with --llm-model"
        )

    def _persist(self, call: Call, send: Callable[[float], _T]) -> _T:
        """Tries a busy or absent server again. A slow one would only be slow again."""
        pause = _PAUSE
        while True:
            self._let_rest()
            seconds = min(self._timeout, self._time_left())
            try:
                return send(seconds)
            except TimeoutError:
                if seconds < self._timeout:
                    raise OutOfTime("the time for the LLM ran out") from None
                self._reached = True
                raise TimedOut(
                    f"the LLM did not answer within {seconds:g} s: "
                    "raise --llm-timeout, or use a smaller model"
                ) from None
            except Unavailable as error:
                self._resting_until = time.monotonic() + error.retry_after
                self._why_resting = str(error)
                self._reached |= error.retry_after > 0
                if pause >= _PAUSE * 2 ** (ATTEMPTS - 1) or pause >= self._time_left():
                    raise
                call.attempts += 1
                time.sleep(pause)
                pause *= 2

    def _let_rest(self) -> None:
        """Nothing is sent before the time that the server named, by this call or a later one."""
        seconds = self._resting_until - time.monotonic()
        if seconds > self._timeout:
            raise Unavailable(
                f"{self._why_resting}, and asked for a wait of {seconds:.0f} s: "
                "try later, or raise --llm-timeout to wait that long"
            )
        if seconds >= self._time_left():
            raise OutOfTime("the time for the LLM ran out")
        if seconds > 0:
            time.sleep(seconds)

    def _time_left(self) -> float:
        left = math.inf if self.deadline is None else self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("the time for the LLM ran out")
        return left

    def _count_failure(self, error: LlmError) -> None:
        if self._server is None or isinstance(error, OutOfTime):
            return
        if self._steady:
            if isinstance(error, Refused) or not self._reached:
                self.stopped = str(error)
            return
        if isinstance(error, BadReply):
            self._bad_calls += 1
        else:
            self._server_failures += 1
        if (
            isinstance(error, Refused)
            or self._bad_calls >= MAX_BAD_CALLS
            or self._server_failures >= MAX_SERVER_FAILURES
        ):
            self.stopped = str(error)

    def _record(self, request: Request, model: str, entry: RecordedCall) -> None:
        if self._cache is not None:
            try:
                self._cache.save(request, model, entry)
            except OSError as error:
                self._say(f"LLM replies are not recorded: {self._cache.folder}: {error.strerror}")
                self._cache = None


def _corrected(attempt: Request, reply: Reply, complaint: str) -> Request:
    advice = f"{_REFUSAL} {complaint}. Answer again"
    if attempt.schema is not None:
        # Some servers never show the schema to the model, so a second failure spells it out.
        repeated = attempt.messages[-1]["content"].startswith(_REFUSAL)
        form = f"this schema: {json.dumps(attempt.schema)}" if repeated else "the form asked for"
        advice += f", with one JSON object in {form}"
    said = excerpt(answer_text(reply), 400) or "(nothing)"
    return replace(attempt, messages=[*attempt.messages, *exchange(said, f"{advice}.")])
