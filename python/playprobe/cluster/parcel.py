"""Packs versions, as they were built, for machines that do not share this one's files."""

import io
import json
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playprobe.cluster.withholding import adapter_modules, withheld
from playprobe.errors import PlayprobeError, some_of
from playprobe.versions.provenance.checking import mentions
from playprobe.versions.workspace.journal import Journal
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.setup import Setup
from playprobe.versions.workspace.subject import Subject
from playprobe.versions.workspace.wiping import remove

MAX_MEGABYTES = 1024
_MANIFEST = "manifest.json"


class Parcel:
    """Its files lie under `root` at the paths that they had on the machine that packed them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        manifest = json.loads((root / _MANIFEST).read_text())
        self._sent = [Path(path) for path in manifest["paths"]]
        self._withheld: list[list[str]] = manifest["withheld"]
        self.subjects = [
            Subject(game, self._moved(Plan(**fields | {"setup": Setup(*fields["setup"])})), root)
            for game, fields in manifest["subjects"]
        ]

    def place(self, path: str) -> str:
        """Where a path is here. One that was not sent stays as it is."""
        sent = any(Path(path).is_relative_to(each) for each in self._sent)
        return f"{self._root}/files{path}" if sent else path

    def place_file(self, file: Path | None) -> Path | None:
        return Path(self.place(str(file))) if file else None

    def check_withheld(self, failure: str = "") -> None:
        """Without a file that it reads on the user's machine, it would be another game."""
        for subject, files in zip(self.subjects, self._withheld, strict=True):
            named = (each for each in files if mentions(failure, each))
            if needed := sorted({*Journal(subject.journal).sought(files), *named}):
                raise PlayprobeError(
                    f"version {subject.version} needs {some_of(needed)}, which git ignores, so it "
                    "is not sent to a cluster. Have git track it, make it with --build, or leave "
                    f"out --cluster\n{failure}".rstrip()
                )

    def _moved(self, plan: Plan) -> Plan:
        def place_folder(path: str) -> str:
            beside = path == str(Path(plan.target).parent) and path.startswith("/")
            return f"{self._root}/files{path}" if beside else self.place(path)

        return plan._replace(
            target=self.place(plan.target),
            pristine=self.place(plan.pristine),
            built_in=plan.pristine,
            sources="",
            ignored=(),
            kept=(),
            dependencies=tuple(map(self.place, plan.dependencies)),
            last=tuple(map(place_folder, plan.last)),
            adapter_folder=place_folder(plan.adapter_folder),
        )


def pack(subjects: Sequence[Subject], files: Sequence[Path] = ()) -> bytes:
    """`files` are further ones, such as an agent's."""
    paths = {path for subject in subjects for path in _paths(subject.plan)}
    paths |= {file.absolute() for file in files}
    staying = [withheld(subject.plan) for subject in subjects]
    manifest = {
        "withheld": staying,
        "paths": sorted(map(str, paths)),
        "subjects": [(subject.game, subject.plan._asdict()) for subject in subjects],
    }
    private = {
        f"files{subject.plan.pristine}/{file}"
        for subject, own in zip(subjects, staying, strict=True)
        for file in own
    }
    size = 0

    def counted(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal size
        if entry.name in private:
            return None
        if (size := size + entry.size) > MAX_MEGABYTES << 20:
            raise PlayprobeError(
                f"the versions are over the {MAX_MEGABYTES:,} MB that can be sent to a cluster: "
                "give folders without the assets that play does not need"
            )
        return entry

    content, listing = io.BytesIO(), json.dumps(manifest).encode()
    with tarfile.open(fileobj=content, mode="w") as archive:
        header = tarfile.TarInfo(_MANIFEST)
        header.size = len(listing)
        archive.addfile(header, io.BytesIO(listing))
        for path in sorted(paths):
            archive.add(path.resolve(), f"files{path}", filter=counted)
    return content.getvalue()


def _paths(plan: Plan) -> Iterator[Path]:
    yield from map(Path, filter(None, (plan.pristine, *plan.dependencies)))
    if plan.kind in ("file", "pickle") and (target := Path(plan.target)).is_absolute():
        yield target
        if plan.adapter_folder:
            yield from adapter_modules(target)


@contextmanager
def unpacked(content: bytes) -> Iterator[Parcel]:
    root = Path(tempfile.mkdtemp(prefix="playprobe-")).resolve()
    try:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            archive.extraction_filter = lambda entry, _: entry  # It is our own, links and all.
            archive.extractall(root)
        parcel = Parcel(root)
        try:
            yield parcel
        except PlayprobeError as error:
            parcel.check_withheld(str(error))
            raise
        parcel.check_withheld()
    finally:
        remove(root)
