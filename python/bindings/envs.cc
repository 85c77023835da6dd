#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {

void bind_envs(py::module_& module) {
  py::register_exception<Error>(module, "PlayprobeError");
  const py::class_<GameSource> source(module, "GameSource");
}

}  // namespace playprobe
