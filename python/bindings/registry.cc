// Binds the built-in games' registry.
#include "playprobe/envs/registry.h"

#include <pybind11/stl.h>

#include <string_view>

#include "python/bindings/bindings.h"

namespace playprobe {

void bind_registry(pybind11::module_& module) {
  module.def("builtin_names", &builtin_names);
  module.def("builtin_versions", &builtin_versions);
  module.def("builtin_game", [](std::string_view name, std::string_view version) {
    return GameSource{builtin_game(name, version)};
  });
}

}  // namespace playprobe
