"""Speaks the process protocol for the page in the working folder: `python -m THIS CHROMIUM`.

kit/browser does the playing, inside the page. This passes requests in and outcomes out.
"""

import json
import sys
from pathlib import Path

from playprobe.engines.browser.chromium import ORIGIN, Gone, Message, Page
from playprobe.installation import kit_files

_KIT = ("clock", "chance", "loading", "inputs", "screen", "facts", "playprobe")
_HOME = f"{ORIGIN}/index.html"


class Driver:
    def __init__(self, program: str) -> None:
        settings = Path("playprobe_settings.json").read_text()
        adapter = json.loads(settings)["adapter"]
        parts = [(kit_files.FOLDER / "browser" / f"{name}.js").read_text() for name in _KIT]
        self._kit = f"const settings = {settings};\n" + "\n".join(parts)
        self._adapter = Path(adapter).read_text("utf-8-sig", "replace") if adapter else ""
        self._script: Message = {}
        self._loaded = False
        self._page = Page(program, Path.cwd(), self._on_event)

    def serve(self) -> None:
        self._load(_HOME, {"seed": 0})
        print(self._ask("greeting()"), flush=True)
        for line in sys.stdin:
            request = json.loads(line)
            if request["do"] == "reset":
                self._page.call("Runtime.evaluate", expression="__playprobe.leave()")
                self._page.call("Storage.clearDataForOrigin", origin=ORIGIN, storageTypes="all")
                self._load(_HOME, {"seed": request["seed"]})
                print(self._ask(f"begin({line})"), flush=True)
            else:
                self._play(request)

    def _play(self, request: Message) -> None:
        answer = self._ask(f"step({json.dumps(request)})")
        if answer.startswith('{"goes_to"'):
            move = json.loads(answer)
            self._load(move["goes_to"], move["carried"])
            answer = self._ask(f"begin({json.dumps(request)})")
        print(answer, flush=True)

    def _load(self, url: str, carried: Message) -> None:
        if self._script:
            self._page.send("Page.removeScriptToEvaluateOnNewDocument", **self._script)
        start = (
            f"const carried = {json.dumps(carried)}, adapterSource = {json.dumps(self._adapter)};"
        )
        source = f"if (window === top) (() => {{ {start}\n{self._kit}\n}})();"
        self._script = self._page.call("Page.addScriptToEvaluateOnNewDocument", source=source)
        self._loaded = False
        self._page.call("Page.navigate", url=url)
        while not self._loaded:
            self._page.receive()

    def _ask(self, call: str) -> str:
        answer = self._page.call(
            "Runtime.evaluate", expression=f"__playprobe.{call}", awaitPromise=True, silent=True
        )
        if "exceptionDetails" in answer or not answer:
            why = answer.get("result", {}).get("description", "the page was closed")
            return json.dumps({"error": f"playprobe lost hold of the page: {why}"})
        return str(answer["result"]["value"])

    def _on_event(self, event: Message) -> None:
        self._loaded |= event["method"] == "Page.loadEventFired"


if __name__ == "__main__":
    try:
        Driver(sys.argv[1]).serve()
    except Gone as gone:
        sys.exit(str(gone))
