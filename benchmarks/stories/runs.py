"""Runs that are kept, and a scripted model for them."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

Script = Callable[[str, str], object]  # From the task and the last question to a reply.


def run_all(run: Callable[..., Any], cases: Sequence[tuple[Any, ...]], out: Path) -> list[Any]:
    """Each `run(folder, *case)`, one to a core."""
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(_kept, run, case, out) for case in cases]
    return [job.result() for job in jobs]


def _kept(run: Callable[..., Any], case: tuple[Any, ...], out: Path) -> Any:
    folder = out / "-".join(Path(str(each)).name for each in case)
    if not (folder / "result.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "result.json").write_text(json.dumps(run(folder, *case)))
    return json.loads((folder / "result.json").read_text())


@contextmanager
def scripted(script: Script) -> Iterator[dict[str, Any]]:
    """Gives the options that name this model."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            reply = script(messages[0]["content"], messages[-1]["content"])
            text = reply if isinstance(reply, str) else json.dumps(reply)
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield {"llm": f"http://127.0.0.1:{server.server_port}", "llm_model": "scripted"}
        finally:
            server.shutdown()
