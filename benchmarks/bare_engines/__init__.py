"""Plays a project in its engine alone: random inputs at full speed, with no facts or traces."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from playprobe.engines.known import engine_of
from playprobe.engines.projects.engine import ProcessEngine, Start
from playprobe.engines.projects.rewriting import SETTINGS_FILE
from playprobe.installation.kit_files import FOLDER as KIT

FRAMES_IN_A_STEP = 10
_SECONDS = 4
_REAL_CLOCK = """const carried = {seed: 0}, later = setTimeout.bind(window), real = {
  now: performance.now.bind(performance), frame: requestAnimationFrame.bind(window),
  pause: () => new Promise((resolve) => later(resolve, 300))};"""
_CHROMIUM = (
    *("--no-sandbox", "--no-zygote", "--single-process", "--mute-audio", "--window-size=1024,768"),
    *("--disable-frame-rate-limit", "--disable-gpu-vsync", "--enable-logging=stderr"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"),
    "--remote-debugging-port=0",  # It keeps the page open.
)


def frames_per_second(project: Path, *, draws: bool) -> float:
    """Headless Godot never draws."""
    engine = engine_of(project)
    assert isinstance(engine, ProcessEngine)
    with tempfile.TemporaryDirectory() as work:
        copy, program = shutil.copytree(project, Path(work, "game")), engine.program(None)
        command = engine.command(Start(program, copy, Path(), None, None, Path(work, "cache")))
        actions = [*json.loads((copy / SETTINGS_FILE).read_text())["actions"].values()]
        shutil.copytree(project, copy, dirs_exist_ok=True)  # Takes the marks out again.
        settings = {"actions": actions, "draws": draws, "kit": str(KIT)}
        settings |= {"frames": FRAMES_IN_A_STEP, "seconds": _SECONDS}
        [script] = Path(__file__).parent.glob(f"{engine.kind}.*")
        driver = script.read_text().replace("$SETTINGS", json.dumps(settings))
        if engine.kind == "godot":
            (copy / "bare.gd").write_text(driver)
            command[-1] = "res://bare.gd"
        elif engine.kind == "love":
            (copy / "main.lua").write_text(driver + (project / "main.lua").read_text())
        else:
            kit = [(KIT / "browser" / name).read_text() for name in ("clock.js", "inputs.js")]
            code = "\n".join([_REAL_CLOCK, *kit, driver])
            page = copy / "index.html"
            own = f"<script>(() => {{ {code} }})()</script>"
            page.write_text(page.read_text().replace("<script", f"{own}<script", 1))
            command = [program, *_CHROMIUM, page.as_uri()]
        return _printed_rate(command, copy, home=work)


def _printed_rate(command: list[str], folder: Path, home: str) -> float:
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"HOME": home},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as engine:
        try:
            rates = (re.search(r"frames/s ([\d.]+)", line) for line in engine.stdout or ())
            return float(next(filter(None, rates))[1])
        finally:
            os.killpg(engine.pid, signal.SIGKILL)
