"""Runs `transformers serve` on loopback for as long as a job needs it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import httpx

from playprobe.errors import PlayprobeError
from playprobe.installation.source import pip_install
from playprobe.llm.address import KEY_VARIABLE
from playprobe.llm.errors import LlmError
from playprobe.llm.parsing import excerpt

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# Otherwise the server ignores a temperature and a seed, unless the model samples by default.
SAMPLING = {"generation_config": '{"do_sample": true}'}
_PACKAGES = ("torch", "transformers", "accelerate", "fastapi", "uvicorn", "openai")
_START_SECONDS = 1800  # The first start downloads the model.


@contextmanager
def local_server(model: str, output: Path) -> Iterator[str]:
    """Gives the server's URL once it answers. What it prints goes to `output`."""
    if missing := [name for name in _PACKAGES if find_spec(name) is None]:
        raise PlayprobeError(
            f"--llm local needs {', '.join(missing)}: "
            f"run `{pip_install('transformers[serving]>=5.27')}`"
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if name != KEY_VARIABLE}
    environment |= {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    keeper = [sys.executable, "-I", str(Path(__file__).with_name("keeper.py"))]
    with (
        output.open("wb") as printed,
        # Leaving this block closes the keeper's input, and waits while it ends the server.
        subprocess.Popen(
            [*keeper, *_command(model, port)],
            stdin=subprocess.PIPE,
            stdout=printed,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=True,
        ) as process,
    ):
        url = f"http://127.0.0.1:{port}"
        if cause := _wait(process, url, output):
            raise LlmError(
                f"the local LLM server did not start with {model} ({cause}): "
                f"check --llm-model, and see {output}"
            )
        yield f"{url}/v1"


def _command(model: str, port: int) -> list[str]:
    # Most CPUs only emulate the 16-bit floats that models are published in, which is far slower.
    native = shutil.which("nvidia-smi") or "amx_bf16" in Path("/proc/cpuinfo").read_text()
    dtype = "auto" if native else "float32"
    serve = [sys.executable, "-P", "-m", "transformers.cli.transformers", "serve"]
    return [*serve, "--host", "127.0.0.1", "--port", str(port), "--dtype", dtype, "--", model]


def _wait(process: subprocess.Popen[bytes], url: str, output: Path) -> str | None:
    """Why the server will not answer, or None once it does."""
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False, timeout=2) as http:
        while process.poll() is None:
            with suppress(httpx.HTTPError):
                if http.get(f"{url}/health").is_success:
                    return None
            if time.monotonic() > deadline:
                return f"no answer in {_START_SECONDS} s"
            time.sleep(0.2)
    lines = output.read_text(errors="replace").strip().splitlines() or ["it printed nothing"]
    return excerpt(next((line for line in reversed(lines) if "Error: " in line), lines[-1]), 300)
