"""Writes the type stub of an extension module, in the folder where it was just built."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pybind11_stubgen

# The folder stands in for the package, of which an earlier build may be installed.
sys.meta_path[:] = [each for each in sys.meta_path if "editable" not in type(each).__module__]
package = sys.modules["playprobe"] = ModuleType("playprobe")
package.__path__ = [str(Path.cwd())]
# pip builds apart from the packages that the module's signatures name.
absent = r"--ignore-unresolved-names=(numpy|typing_extensions)\b"
pybind11_stubgen.main([f"playprobe.{sys.argv[1]}", "--output-dir=stubs", "--exit-code", absent])

# A std::string is given as either, and paths have to be bytes.
stub = Path("stubs", "playprobe", f"{sys.argv[1]}.pyi")
parameters = re.compile(r"(?<=def ).*(?= -> )")
either = re.compile(r"(?<=: )str\b|(?<=Sequence\[)str\b")
text = parameters.sub(lambda x: either.sub("str | bytes", x[0]), stub.read_text())
stub.write_text(f"{text}import numpy\nimport typing_extensions\n")  # Left out if they were absent.
