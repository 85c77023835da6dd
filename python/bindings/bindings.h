// The parts of the module `playprobe._core`. Each binds one layer and holds no logic.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "playprobe/verify/triage/update.h"
#include "playprobe/verify/workers/host.h"
#include "playprobe/verify/workers/job_options.h"
#include "python/bindings/fields.h"

namespace playprobe {

// A GameFactory as Python holds it. A bare std::function would be converted to a Python callable.
struct GameSource {
  GameFactory make;
  bool built_in = false;
  decltype(Host::make_batch) make_batch;
};

// Python errors cannot travel through the C++ job's threads and sockets, so they become Errors.
template <class Work>
auto calling_python(const Work& work) {
  const pybind11::gil_scoped_acquire gil;
  try {
    return work();
  } catch (pybind11::error_already_set& error) {
    const auto core = pybind11::module_::import("playprobe._core");
    if (!error.matches(core.attr("PlayprobeError"))) throw Error(error.what());
    const std::string message = pybind11::str(error.value());
    if (error.matches(core.attr("CreationError"))) throw CreationError(message);
    throw Error(message);
  }
}

// `subject` is a Python Subject, which the caller keeps alive.
Version version_of(pybind11::handle subject, const Control& control);
std::vector<Version> versions_of(const pybind11::list& subjects, const Control& control);
// `hybrid` gives a Subject that it keeps alive, or None. The caller keeps it alive in turn.
Update update_of(std::vector<Edit> edits, const pybind11::function& hybrid, const Control& control);

// For text that a game or its process wrote, which may not be UTF-8.
pybind11::str lenient(const std::string& text);

pybind11::array to_numpy(const Frame& frame);

void bind_agents(pybind11::module_& module);
void bind_batch(pybind11::module_& module);
void bind_console(pybind11::module_& module);
void bind_envs(pybind11::module_& module);
void bind_graph(pybind11::module_& module);
void bind_native_games(pybind11::module_& module);
void bind_verify(pybind11::module_& module);
void bind_reaching(pybind11::module_& module);
void bind_balance(pybind11::module_& module);
void bind_measuring(pybind11::module_& module);
void bind_registry(pybind11::module_& module);
void bind_python_games(pybind11::module_& module);

}  // namespace playprobe
