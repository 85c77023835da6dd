"""Where this playprobe was installed from, and how to install more beside it.

playprobe is not on PyPI, so no command may give pip its bare name.
"""

import json
import shlex
import sys
from importlib import metadata
from typing import NamedTuple


class InstallOrigin(NamedTuple):
    url: str
    commit: str = ""  # If pip cloned it.
    editable: bool = False

    @property
    def requirement(self) -> str:
        return f"git+{self.url}@{self.commit}" if self.commit else self.url


def installed_from() -> InstallOrigin | None:
    """What pip recorded. It records nothing for a package that it found by name."""
    record = json.loads(metadata.distribution("playprobe").read_text("direct_url.json") or "{}")
    if "url" not in record:
        return None
    commit = record.get("vcs_info", {}).get("commit_id", "")
    return InstallOrigin(record["url"], commit, record.get("dir_info", {}).get("editable", False))


def pip_install(*arguments: str) -> str:
    """A shell command for this interpreter, which need not be the first on the PATH."""
    return shlex.join([sys.executable, "-m", "pip", "install", *arguments])
