"""Runs `llama-server`, or else `transformers serve`, on loopback for as long as a job needs it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import httpx

from playprobe.errors import PlayprobeError
from playprobe.installation.source import pip_install
from playprobe.llm.address import KEY_VARIABLE
from playprobe.llm.cache import Cache
from playprobe.llm.errors import LlmError
from playprobe.llm.parsing import excerpt

# The larger is the smallest of its family that tells a story, and is too slow without llama.cpp.
_MODEL, _SMALL_MODEL = (f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("1.7B", "360M"))
_LLAMA, _CONTEXT = "llama-server", 8192
# Otherwise `transformers serve` ignores temperature and seed, unless the model samples by default.
SAMPLING = {"generation_config": '{"do_sample": true}'}
_PACKAGES = ("torch", "transformers", "accelerate", "fastapi", "uvicorn", "openai")
_ERROR = re.compile(r"Error: |error loading model: |failed to open")
_START_SECONDS = 1800  # The first start downloads the model.


def default_model(recording: Cache | None) -> str:
    """A recording is continued with the model that began it."""
    recorded = (each for each in (_SMALL_MODEL, _MODEL) if recording and recording.holds(each))
    return next(recorded, _MODEL if shutil.which(_LLAMA) and find_spec("gguf") else _SMALL_MODEL)


@contextmanager
def local_server(model: str, output: Path) -> Iterator[str]:
    """Gives the server's URL once it answers. What it prints goes to `output`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = _command(model, "--host", "127.0.0.1", "--port", str(port))
    environment = {name: value for name, value in os.environ.items() if name != KEY_VARIABLE}
    environment |= {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    environment |= {"LLAMA_ARG_ENDPOINT_SLOTS": "0", "LLAMA_ARG_CACHE_RAM": "2048"}  # MiB.
    keeper = [sys.executable, "-I", str(Path(__file__).with_name("keeper.py"))]
    with (
        output.open("wb") as printed,
        # Leaving this block closes the keeper's input, and waits while it ends the server.
        subprocess.Popen(
            [*keeper, *command],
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


def _command(model: str, *address: str) -> list[str]:
    llama, is_gguf = shutil.which(_LLAMA), "gguf" in Path(model).name.lower()
    serve = [llama or "", *address, "--ctx-size", str(_CONTEXT)]
    if is_gguf and not llama:
        raise PlayprobeError(f"{model} needs {_LLAMA} on PATH: install llama.cpp")
    if is_gguf and not Path(model).is_dir():
        is_file = model.lower().endswith(".gguf") or Path(model).exists()
        return [*serve, "--model" if is_file else "--hf-repo", model]
    if missing := [name for name in _PACKAGES if not find_spec(name)]:
        raise PlayprobeError(
            f"--llm local needs {', '.join(missing)}: "
            f"run `{pip_install('transformers[serving]>=5.27', 'gguf>=0.17')}`"
        )
    if (
        llama
        and find_spec("gguf")
        and (file := import_module("playprobe.llm.converting").as_gguf(model))
    ):
        return [*serve, "--model", str(file)]
    # Most CPUs only emulate the 16-bit floats that models are published in, which is far slower.
    native = shutil.which("nvidia-smi") or "amx_bf16" in Path("/proc/cpuinfo").read_text()
    serve = [sys.executable, "-P", "-m", "transformers.cli.transformers", "serve"]
    return [*serve, *address, "--dtype", "auto" if native else "float32", "--", model]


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
    return excerpt(next((line for line in reversed(lines) if _ERROR.search(line)), lines[-1]), 300)
