"""Lets pytest collect scenarios. See docs/how-to/ci.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

_SUFFIXES = (".yaml", ".yml")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("playprobe_scenarios", "folders whose YAML files are scenarios", type="paths")
    add = parser.getgroup("playprobe").addoption
    add("--playprobe-at", metavar="V", help="the version that scenarios are played on")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "playprobe: a scenario")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
    if file_path.suffix.lower() not in _SUFFIXES or file_path.name.startswith("."):
        return None
    folders = parent.config.getini("playprobe_scenarios")
    listed = any(file_path.resolve().is_relative_to(folder.resolve()) for folder in folders)
    if listed or file_path.stem.endswith(".scenario"):
        return ScenarioFile.from_parent(parent, path=file_path)
    return None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator["ScenarioItem"]:
        # Every run of pytest imports this module, so the rest waits until there is a scenario.
        from playprobe.errors import PlayprobeError
        from playprobe.formats.scenario import load_scenario

        try:
            name = " ".join(load_scenario(self.path).name.split())
        except PlayprobeError as error:
            raise self.CollectError(str(error)) from None
        item = ScenarioItem.from_parent(self, name=name)
        item.add_marker("playprobe")
        yield item


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        from playprobe import PlayprobeError, replay

        try:
            [result] = replay(self.path, self.config.getoption("playprobe_at")).results
            failures = [] if result.passed else result.failures
        except PlayprobeError as error:
            failures = [f"It could not be played: {error}"]
        if failures:
            pytest.fail("\n".join(failures), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario: {self.name}"
