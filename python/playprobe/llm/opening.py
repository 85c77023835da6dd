"""Turns the value of `--llm` into a client."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from playprobe.files.out_folder import OutFolder
from playprobe.llm.address import Address
from playprobe.llm.cache import Cache
from playprobe.llm.call_log import CallLog
from playprobe.llm.client import Client
from playprobe.llm.errors import LlmError
from playprobe.llm.local import SAMPLING, default_model, local_server
from playprobe.llm.server import Server


def server_log(folder: Path) -> AbstractContextManager[Path]:
    return OutFolder(folder, "server").growing("llm-server.log")


@contextmanager
def open_llm(
    spec: str,
    *,
    model: str | None,
    timeout: float,
    log: Path,
    cache: Path | None,
    say: Callable[[str], None],
    steady: bool = False,
    afresh: bool = False,
) -> Iterator[Client]:
    """`spec` is a URL, "local" or "replay". The file `log` starts afresh; `cache` is a folder.
    `Client` explains `steady`, and `Cache` `afresh`.

    Only a mistake in the settings raises. A server that is down shows as `LlmError` from each call.
    """
    # The key is hidden even where it is not sent, since a game's text may hold it.
    address = (
        Address("http://localhost", send_key=False)
        if spec in ("local", "replay")
        else Address(spec)
    )
    calls = CallLog(log, address.hide)
    recording = Cache(cache, afresh=afresh and spec != "replay") if cache else None
    with ExitStack() as stack:
        server, failure = None, None
        if spec == "local":
            model = model or default_model(recording)
            say(f"Starting {model} on this machine. A model from the hub is downloaded once.")
            printed = stack.enter_context(server_log(log.parent))
            try:
                url = stack.enter_context(local_server(model, printed))
                server = Server(Address(url, send_key=False), SAMPLING)
            except LlmError as error:
                failure = str(error)
        elif spec != "replay":
            server = Server(address)
        client = Client(server, model, timeout, calls, recording, say, steady=steady)
        client.stopped = failure
        yield client
