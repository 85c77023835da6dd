#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "playprobe/envs/core/episode.h"
#include "playprobe/envs/external/printed_text.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

void bind_episodes(py::module_& module) {
  READABLE(Function, name, file).def(py::init<std::string, std::string>());

  READABLE(Episode, seed, fact_names)
      .def_property_readonly("length", &Episode::length)
      .def_property_readonly("crash",
                             [](const Episode& e) -> py::object {
                               return e.crash ? py::object(lenient(e.crash->summary)) : py::none();
                             })
      .def("action", [](const Episode& e, std::size_t i) { return e.steps.at(i).action; })
      .def("facts", &named_facts)
      .def("text", [](const Episode& e, std::size_t i) { return lenient(e.steps.at(i).text); })
      .def("legal", [](const Episode& e, std::size_t i) { return e.steps.at(i).legal; })
      .def("broken", [](const Episode& e, std::size_t i) { return e.steps.at(i).broken; })
      .def("calls",
           [](const Episode& e, std::size_t i) {
             std::vector<std::vector<Function>> stacks;
             for (const CallPathId path : e.steps.at(i).trace.calls)
               stacks.push_back(call_stack(e, path));
             return stacks;
           })
      .def("lines", [](const Episode& e, std::size_t i) {
        std::vector<std::pair<Function, std::uint32_t>> lines;
        for (const LineId id : e.steps.at(i).trace.lines) {
          lines.emplace_back(e.functions.at(e.lines.at(id).function), e.lines.at(id).number);
        }
        return lines;
      });

  READABLE(EpisodeFile, game, version, agent, episodes)
      .def(py::init<std::string, std::string, std::string, std::vector<Episode>>());
  module.def("save_episodes", &save_episodes);
  module.def("load_episodes", &load_episodes, py::arg("path"));
}

}  // namespace

py::str lenient(const std::string& text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

void bind_envs(py::module_& module) {
  static const py::handle error = py::exception<Error>(module, "PlayprobeError").release();
  static const py::handle creation_error =
      py::exception<CreationError>(module, "CreationError", error).release();
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const CreationError& caught) {
      PyErr_SetObject(creation_error.ptr(), lenient(caught.what()).ptr());
    } catch (const Error& caught) {
      PyErr_SetObject(error.ptr(), lenient(caught.what()).ptr());
    }
  });
  const py::class_<GameSource> source(module, "GameSource");
  module.def("same",
             [](const Literal& a, const Literal& b) { return same(Value::of(a), Value::of(b)); });
  module.def("allow_capture_of_output", &allow_capture_of_output);
  bind_episodes(module);
}

}  // namespace playprobe
