"""Versions named `pip:NAME==VERSION`, installed from a folder of wheels that the test writes."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError


def write_wheel(name, version, code, metadata=""):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}/__init__.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(f"wheels/{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


@pytest.fixture(autouse=True)
def wheels(write_game, monkeypatch, project):
    Path("wheels").mkdir()
    # The dependency is also installed here, in another release, which must not be the one used.
    write_wheel("pluggy", "0.1", "TEN = 10")
    for number in (1, 2):
        code = f"from pluggy import TEN\nGOLD = TEN + {number}"
        write_wheel("tiny_cave", f"{number}.0", code, "Requires-Dist: pluggy\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (project / "wheels").as_uri())
    write_game("tiny_cave.py", "from tiny_cave import GOLD")


def test_releases_are_installed_once_and_apart_from_their_dependencies(gold, play):
    assert gold("tiny_cave.py", "pip:tiny-cave==1.0", "pip:tiny-cave==2.0") == [11, 12]
    shutil.rmtree("wheels")
    with open_subjects("tiny_cave.py", ["pip:Tiny_Cave==1.0"]) as (subject,):
        seen = play(subject, "sorted(os.listdir())")
    assert seen["said"] == [["tiny_cave", "tiny_cave-1.0.dist-info"]]
    assert seen["origin"] == "tiny_cave in pip:Tiny_Cave==1.0"


def test_a_release_that_caps_python_is_installed_with_the_extras_asked_for(gold):
    metadata = """Requires-Python: <3.8
Requires-Dist: pluggy; extra == "sound"
Requires-Dist: absent; extra == "video"
"""
    write_wheel("tiny_cave", "0.5", "from pluggy import TEN as GOLD", metadata)
    write_wheel("pluggy", "99", "TEN = 0", "Requires-Python: >=4\n")
    assert gold("tiny_cave.py", "pip:tiny-cave[sound]==0.5") == [10]


def test_two_runs_may_install_the_same_release_at_once(gold, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(gold, ["tiny_cave.py"] * 2, ["pip:tiny-cave==1.0"] * 2))
    assert results == [[11], [11]]
    assert [path.name for path in tmp_path.glob("cache/playprobe/pip/*/*")] == ["tiny-cave==1.0"]


def test_a_failed_install_gives_pips_reason_and_is_not_cached(gold, tmp_path):
    with pytest.raises(PlayprobeError, match=r"(?s)tiny-cave==3\.0.*from versions: 1\.0, 2\.0"):
        gold("tiny_cave.py", "pip:tiny-cave==3.0")
    assert not list(tmp_path.glob("cache/playprobe/pip/*/*"))


@pytest.mark.parametrize("text", ["", "cave", "cave>=1", "cave==1.*", "-r x==1", "../cave==1"])
def test_only_an_exact_release_is_taken(gold, text):
    with pytest.raises(PlayprobeError, match="one exact release"):
        gold("tiny_cave.py", f"pip:{text}")
