// Binds the `reach` job.
#include "playprobe/verify/reaching.h"

#include <pybind11/stl.h>

#include "playprobe/instrumentation/scope_decoder.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {

void bind_reaching(py::module_& module) {
  py::class_<Target>(module, "Target")
      .def(py::init<std::string, std::string, std::uint32_t>())
      .def_readonly("file", &Target::file)
      .def_readonly("function", &Target::function)
      .def_readonly("line", &Target::line);
  py::class_<Arrival>(module, "Arrival")
      .def_readonly("script", &Arrival::script)
      .def_readonly("reached", &Arrival::reached)
      .def_readonly("broken", &Arrival::broken);
  py::class_<ReachResult>(module, "ReachResult")
      .def_readonly("arrivals", &ReachResult::arrivals)
      .def_readonly("coverage", &ReachResult::coverage)
      .def_readonly("notices", &ReachResult::notices)
      .def_readonly("steps", &ReachResult::steps)
      .def_readonly("search_seconds", &ReachResult::search_seconds)
      .def_readonly("seconds", &ReachResult::seconds);

  module.def("scoped_functions", &scoped_functions);
  module.def("reach", [](py::handle subject, const std::vector<Target>& targets, bool everything,
                         const JobOptions& options, Control& control) {
    Version version = version_of(subject, control);
    const py::gil_scoped_release released;
    return reach(std::move(version), {targets.begin(), targets.end()}, everything, options,
                 control);
  });
}

}  // namespace playprobe
