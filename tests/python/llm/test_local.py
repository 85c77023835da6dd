"""`--llm local`: a real model behind a real server, which never outlives the run."""

import json
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec

import psutil
import pytest

from playprobe import PlayprobeError
from playprobe.llm import local
from playprobe.llm.advice import advise
from playprobe.llm.cache import Cache, RecordedCall
from playprobe.llm.messages import Request, conversation
from playprobe.llm.opening import open_llm

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"

# Stands in for a server that is still loading, and has started a process of its own.
PARENT = """
import sys
from pathlib import Path
from playprobe.llm import local
local._command = lambda *_: ["sh", "-c", "sleep 100 & wait"]
with local.local_server("any", Path(sys.argv[1])):
    pass
"""


def soon(condition):
    end = time.monotonic() + 30
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
    return condition()


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(not find_spec("transformers"), reason="needs transformers[serving]")
def test_a_real_model_answers_is_replayed_and_is_ended(tmp_path):
    options = {"timeout": 120, "log": tmp_path / "llm.jsonl", "cache": tmp_path / "c", "say": print}
    messages = conversation(
        "Repeat the word, in JSON.",
        [(word, {"word": word}) for word in ("apple", "stone", "cloud")],
        "river",
    )
    schema = {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}
    before = set(psutil.Process().children(recursive=True))
    with open_llm("local", model=SMALLEST, **options) as client:
        reply = client.ask("echo", messages, schema, max_tokens=16)
        stats = client.stats()["echo"]
        story = conversation("Tell a story.", [], "Begin.")
        told = {client.ask_text("t", story, max_tokens=8, temperature=1.5, seed=n) for n in (1, 2)}
        started = set(psutil.Process().children(recursive=True)) - before
        hosts = {
            link.laddr.ip
            for process in started
            for link in process.net_connections()
            if link.status == psutil.CONN_LISTEN
        }
    assert stats.prompt_tokens > 30 and 0 < stats.reply_tokens <= 3 * 16
    assert len(told) == 2
    assert hosts == {"127.0.0.1"}
    assert soon(lambda: all(map(ended, started)))
    with open_llm("replay", model=None, **options) as client:
        assert client.ask("echo", messages, schema, max_tokens=16) == reply


def test_the_server_ends_when_the_run_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", PARENT, tmp_path / "output"]) as parent:
        family = psutil.Process(parent.pid)
        soon(lambda: "sleep" in [process.name() for process in family.children(recursive=True)])
        started = family.children(recursive=True)
        parent.kill()
    assert len(started) == 3
    assert soon(lambda: all(map(ended, started)))


def test_a_server_that_fails_to_start_is_a_notice_with_its_last_words(connect, monkeypatch):
    failing = [sys.executable, "-c", "raise OSError('no such model')"]
    monkeypatch.setattr(local, "_command", lambda *_: failing)
    [notice] = advise(connect("local"), ["A note"], ["wait"], None).notices
    assert "without the LLM" in notice and "OSError: no such model" in notice


def test_a_missing_package_says_what_to_install(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(PlayprobeError, match=r"uvicorn.*pip install 'transformers\[serving\]"):
        connect("local")


def test_llama_cpp_runs_what_it_can_and_other_models_keep_their_server(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", {"llama-server": "llama-server"}.get)
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (tmp_path / name).write_text(json.dumps({"model_type": "qwen3"}))
    assert "transformers.cli.transformers" in local._command(str(tmp_path))
    assert local._command("mine.gguf")[-2:] == ["--model", "mine.gguf"]
    assert local._command("maker/Model-GGUF:Q4_K_M")[-2:] == [
        "--hf-repo",
        "maker/Model-GGUF:Q4_K_M",
    ]
    recording, small = Cache(tmp_path / "recording"), "HuggingFaceTB/SmolLM2-360M-Instruct"
    assert "1.7B" in local.default_model(recording)
    recording.save(Request([], None, 1, 0, None), small, RecordedCall([]))
    assert local.default_model(recording) == small
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(PlayprobeError, match=r"install llama\.cpp"):
        local._command("mine.gguf")


def test_a_converted_model_predicts_what_the_original_does(tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    from playprobe.llm.converting import as_gguf

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    file = as_gguf(SMALLEST)
    load = transformers.AutoModelForCausalLM.from_pretrained
    models = (
        load(SMALLEST, dtype="float32"),
        load(file.parent, gguf_file=file.name, dtype="float32"),
    )
    text = transformers.AutoTokenizer.from_pretrained(SMALLEST)(
        "One, two, three, four", return_tensors="pt"
    )
    original, converted = (model(**text).logits.softmax(-1) for model in models)
    assert (original - converted).abs().max() < 0.1
