"""Makes room for a reasoning model's thought, which counts against the limit on its reply."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from playprobe.llm.errors import TimedOut
from playprobe.llm.messages import Completion, Reply, Request
from playprobe.llm.parsing import THOUGHT_END, THOUGHT_START, answer_text

# Tokens on top of a request's own. None at first, since a small model fills whatever it is given.
ROOMS = (0, 4096, 32768)
_TRIFLE = Request([{"role": "user", "content": "Say yes, and no more."}], None, ROOMS[1], 0.0, None)

Send = Callable[[Request], Completion]


class Thinking:
    """What is known of one model. A request that its thought cut short is sent again."""

    def __init__(self) -> None:
        self._room = 0
        # Whether its replies start inside a thought, as the prompt's template has opened one.
        self._unmarked: bool | None = None

    def reply(self, request: Request, send: Send) -> Reply:
        """It counts the tokens of the replies that were given up, too."""
        spent: list[Reply] = []

        def counted(each: Request) -> Completion:
            completion = send(each)
            spent.append(completion.reply)
            self._learn(completion)
            return completion

        while True:
            reply, thought = counted(
                replace(request, max_tokens=request.max_tokens + ROOMS[self._room])
            )
            if reply.cut_off and not thought and self._is_unmarked_thought(reply, counted):
                reply = replace(reply, text=THOUGHT_START + reply.text)
            starved = reply.cut_off and (thought or not answer_text(reply))
            if not starved or self._room == len(ROOMS) - 1:
                return replace(
                    reply,
                    prompt_tokens=sum(each.prompt_tokens for each in spent),
                    reply_tokens=sum(each.reply_tokens for each in spent),
                )
            self._room += 1

    def _learn(self, completion: Completion) -> None:
        reply, thought = completion
        if THOUGHT_END in reply.text and THOUGHT_START not in reply.text:
            self._unmarked = True
        elif self._unmarked is None and (thought or not reply.cut_off):
            self._unmarked = False

    def _is_unmarked_thought(self, reply: Reply, send: Send) -> bool:
        """Cut off, one looks like any long answer. Only a reply that gets to its end tells."""
        if not reply.text.strip() or reply.text.lstrip().startswith(("{", "```")):
            return False
        if self._unmarked is None:
            with suppress(TimedOut):  # A small model may ramble on, even here.
                send(_TRIFLE)
            self._unmarked = bool(self._unmarked)
        return self._unmarked
