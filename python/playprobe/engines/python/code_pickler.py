"""cloudpickle, keeping the file names by which traces and crashes know the code that it sends."""

import marshal
from types import CodeType

import cloudpickle


class CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)
