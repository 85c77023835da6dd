"""The starter workflow for GitHub Actions, filled in for one game."""

import json
import re
import sysconfig
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playprobe.engines.known import engine_of
from playprobe.installation.source import InstallOrigin, installed_from
from playprobe.versions.resolving import git

_TEMPLATE = Path(__file__).with_name("starters") / "workflow.yml"
# https://USER:TOKEN@HOST/PATH, ssh://USER@HOST:PORT/PATH and USER@HOST:PATH. The user stays out.
_REMOTES = (
    r"https?://(?:[^/]*@)?([^/?#]+)/([^?#]+)",
    r"ssh://(?:[^/]*@)?([^/:]+)(?::\d+)?/(.+)",
    r"[^/@:]+@([^/:]+):/?(.+)",
)


class Workflow(NamedTuple):
    path: Path
    text: str
    advice: str


def starter_workflow(home: Path) -> Workflow:
    """For the game in `home`. GitHub reads workflows only at the top of a repository."""
    folder = git.answer(home, "rev-parse", "--show-prefix").removesuffix("/")
    top = Path(git.answer(home, "rev-parse", "--show-toplevel")) if folder else home
    package = _public_package()
    quoted = package.replace("'", "''")
    debian, pip = _engine_packages(home)
    values = {
        "NAME": json.dumps(f"playprobe {folder}".strip(), ensure_ascii=False),
        "BRANCHES": json.dumps(_target_branches(home), ensure_ascii=False),
        "FOLDER": json.dumps(folder or ".", ensure_ascii=False),
        "PACKAGE": json.dumps(f"${{{{ vars.PLAYPROBE_PACKAGE || '{quoted}' }}}}"),
        "PYTHON": json.dumps(sysconfig.get_python_version()),
        "DEBIAN": " ".join(["libdw-dev", *debian]),
        "PIP": " ".join(['"$PLAYPROBE_PACKAGE"', *pip]),
    }
    text = re.sub("@([A-Z]+)@", lambda found: values[found[1]], _TEMPLATE.read_text())
    name = "-".join(["playprobe", *Path(folder).parts])
    advice = (
        f"The workflow installs playprobe from {package}."
        if package
        else "This playprobe came from no address that GitHub could install it from. Set the "
        "repository's variable PLAYPROBE_PACKAGE to git+URL of a copy that it can read, or to the "
        "path of an sdist that you commit."
    )
    return Workflow(top / ".github" / "workflows" / f"{name}.yml", text, advice)


def _target_branches(home: Path) -> list[str]:
    if default := git.answer(home, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"):
        return [default.removeprefix("origin/")]
    return sorted({"main", "master", git.answer(home, "branch", "--show-current")} - {""})


def _engine_packages(home: Path) -> tuple[list[str], list[str]]:
    """What the game's starter needs from Debian and from PyPI."""
    adapter = home / "playprobe_adapter.py"
    written = adapter.read_bytes() if adapter.is_file() else b""
    pygame = "pygame-ce" if any(metadata.distributions(name="pygame-ce")) else "pygame"
    engine = engine_of(home)
    return (
        engine.debian.split() if engine else [],
        [pygame] if b"PygameGame" in written else [],
    )


def _public_package() -> str:
    """This playprobe as another machine could install it, or "" if that is not known."""
    source = installed_from()
    if source and source.url.startswith("file:"):
        source = _pushed(Path(url2pathname(urlsplit(source.url).path)), source.commit or "HEAD")
    for pattern in _REMOTES:
        if source and (found := re.fullmatch(pattern, source.url)):
            scheme = "http" if source.url.startswith("http:") else "https"
            return InstallOrigin(f"{scheme}://{found[1]}/{found[2]}", source.commit).requirement
    return ""


def _pushed(checkout: Path, revision: str) -> InstallOrigin | None:
    """A commit of a local clone, if its origin has it."""
    if not (checkout / ".git").exists():  # Or git would answer for a repository around it.
        return None
    commit = git.answer(checkout, "rev-parse", "--verify", revision)
    if not git.answer(checkout, "for-each-ref", f"--contains={commit}", "refs/remotes/origin"):
        return None
    return InstallOrigin(git.answer(checkout, "config", "remote.origin.url"), commit)
