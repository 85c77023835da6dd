"""Reads what a Python file imports, defines and mentions, without running it."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_MAX_BYTES = 4 << 20


@dataclass(frozen=True)
class Outline:
    imports: frozenset[str] = frozenset()  # Dotted. `from a import b` gives a and a.b.
    strings: frozenset[str] = frozenset()
    # A file that cannot be read may: loading it then shows the user what is wrong with it.
    may_define_game: bool = True

    @property
    def top_level_imports(self) -> set[str]:
        return {name.partition(".")[0] for name in self.imports}


def outline(path: Path) -> Outline:
    try:
        if path.stat().st_size > _MAX_BYTES:
            return Outline()
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return Outline()

    imports: set[str] = set()
    strings: set[str] = set()
    bound: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                imports.update(alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                bound.update(alias.asname or alias.name for alias in names)
                if module and not level:
                    imports.update([module], (f"{module}.{alias.name}" for alias in names))
            case ast.ClassDef(name=name):
                bound.add(name)
                imports.update(_modules_run_by(node))
            case ast.FunctionDef(name=name):
                bound.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                bound.add(name)
            case ast.Constant(value=str(text)):
                strings.add(text)
    return Outline(frozenset(imports), frozenset(strings), not bound.isdisjoint({"Game", "*"}))


def _modules_run_by(adapter: ast.ClassDef) -> Iterator[str]:
    """A PygameGame names the game's module instead of importing it."""
    if any(ast.unparse(base).endswith("PygameGame") for base in adapter.bases):
        for statement in adapter.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id="module")], value=ast.Constant(str(name))):
                    yield name


def module_in(folder: Path, name: str) -> Path | None:
    """The file or folder of Python code that `import name` would find in a folder."""
    if (folder / name / "__init__.py").is_file():
        return folder / name
    if (folder / f"{name}.py").is_file():
        return folder / f"{name}.py"
    if next(folder.glob(f"{name}.*so"), None):
        return next(folder.glob(f"{name}.*so"))
    return folder / name if next((folder / name).glob("*.py"), None) else None
