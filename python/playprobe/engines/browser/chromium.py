"""A page of headless Chromium, over the DevTools pipe. It gets one folder, and no network."""

import base64
import itertools
import json
import mimetypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

# Nothing listens there: requests are answered over the pipe. So every worker has the same origin.
ORIGIN = "http://localhost"
_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # It needs privileges that a worker and most containers lack.
    "--enable-begin-frame-control",  # So that nothing is drawn.
    "--no-zygote",
    "--single-process",
    "--disable-dev-shm-usage",
    "--disable-crash-reporter",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-features=BackForwardCache",
    "--enable-unsafe-swiftshader",  # WebGL with no GPU.
    "--no-first-run",
    "--mute-audio",
    "--lang=en-US",
    "--window-size=1024,768",
    # For what cannot be intercepted, such as a WebSocket.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)

Message = dict[str, Any]


class Gone(Exception):
    """The browser or its page has died."""


class Page:
    def __init__(self, program: str, folder: Path, on_event: Callable[[Message], None]) -> None:
        self._program, self._folder, self._on_event = program, folder.resolve(), on_event
        self._ids = itertools.count(1)
        self._received = b""
        self._session: Message = {}
        self._start(program)
        target = self.call("Target.createTarget", url="about:blank", enableBeginFrameControl=True)
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Page.setBypassCSP", enabled=True)
        self.call("Emulation.setTimezoneOverride", timezoneId="UTC")
        self.call("Fetch.enable")

    def call(self, method: str, **params: Any) -> Message:
        """Its result, which is empty if it failed."""
        number = self.send(method, **params)
        while (message := self.receive()).get("id") != number:
            pass
        result: Message = message.get("result", {})
        return result

    def send(self, method: str, **params: Any) -> int:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params, **self._session}
        self._requests.write(json.dumps(message).encode() + b"\0")
        self._requests.flush()
        return number

    def receive(self) -> Message:
        """The next message, which has been dealt with if it is an event."""
        while b"\0" not in self._received:
            if not (more := os.read(self._answers, 1 << 20)):
                raise Gone(f"The browser ended. Check that `{self._program} --headless` starts")
            self._received += more
        text, _, self._received = self._received.partition(b"\0")
        message: Message = json.loads(text.decode(errors="replace"))
        match message.get("method"):
            case "Fetch.requestPaused":
                self._serve(message["params"])
            case "Inspector.targetCrashed":
                raise Gone("The page crashed")
            case str():
                self._on_event(message)
        return message

    def _start(self, program: str) -> None:
        (theirs_in, requests), (self._answers, theirs_out) = os.pipe(), os.pipe()

        def place_pipes() -> None:
            ends = [os.dup(end) for end in (theirs_in, theirs_out)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        subprocess.Popen(
            [program, *_FLAGS, f"--user-data-dir={tempfile.mkdtemp()}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,  # It is mostly about D-Bus and graphics cards.
            close_fds=False,
            preexec_fn=place_pipes,
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self._requests = os.fdopen(requests, "wb")

    def _serve(self, paused: Message) -> None:
        request, url = paused["requestId"], urlsplit(paused["request"]["url"])
        if f"{url.scheme}://{url.netloc}" != ORIGIN:
            self.send("Fetch.failRequest", requestId=request, errorReason="BlockedByClient")
            return
        path = unquote(url.path).replace("\0", "").lstrip("/")
        file = Path(os.path.normpath(self._folder / path))
        file = file / "index.html" if os.path.isdir(file) else file  # noqa: PTH112  Any length.
        if not (file.is_relative_to(self._folder) and os.path.isfile(file)):  # noqa: PTH113
            self.send("Fetch.fulfillRequest", requestId=request, responseCode=404, body="")
            return
        kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
        self.send(
            "Fetch.fulfillRequest",
            requestId=request,
            responseCode=200,
            responseHeaders=[{"name": "Content-Type", "value": kind}],
            body=base64.b64encode(file.read_bytes()).decode(),
        )
