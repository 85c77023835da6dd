// The module `playprobe._watch`, which leads a game's paths to its own copy of the version.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <system_error>
#include <utility>

#include "watch.h"

namespace py = pybind11;

PYBIND11_MODULE(_watch, module) {
  using namespace playprobe::watching;

  py::enum_<Treatment>(module, "Treatment")
      .value("FREE", Treatment::kFree)
      .value("OWN", Treatment::kOwn)
      .value("OWN_FIRST", Treatment::kOwnFirst)
      .value("SHARED", Treatment::kShared);

  py::class_<Map>(module, "Map")
      .def(py::init([](std::string store, std::unordered_set<std::string> tool_names,
                       std::vector<std::string> tool_marks, Treatment tools) {
        return Map{{}, std::move(store), std::move(tool_names), std::move(tool_marks), tools};
      }))
      .def("add", [](Map& map, const std::string& path, Treatment treatment, std::string own) {
        map.rules[path] = {treatment, std::move(own)};
      });

  module.def("start", [](std::string folder, std::string copy, std::string journal,
                         std::string excuse, const Map& map) {
    try {
      start({std::move(folder), std::move(copy), std::move(journal), std::move(excuse), map});
    } catch (const std::system_error& error) {
      py::set_error(PyExc_OSError, error.what());
      throw py::error_already_set();
    }
  });
  module.def("join", &join);
}
