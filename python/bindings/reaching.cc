// Binds the `reach` job, and the shrinker.
#include "playprobe/verify/jobs/reach.h"

#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "playprobe/envs/core/shrinker.h"
#include "playprobe/instrumentation/scopes/scope_decoder.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

// A Witness's actions and states.
using Way = std::pair<std::vector<std::string>, std::vector<Hash>>;

Script shrink_way(Seed seed, const Way::first_type& actions, const Way::second_type& states,
                  const std::function<std::optional<Way>(Script)>& test,
                  const std::function<bool()>& out_of_budget) {
  const auto witness = [&](const Script& script) -> std::optional<Witness> {
    const std::optional<Way> way = test(script);
    if (!way) return std::nullopt;
    return Witness{{script.seed, way->first}, way->second};
  };
  return shrink({{seed, actions}, states}, {witness, out_of_budget, {}});
}

}  // namespace

void bind_reaching(py::module_& module) {
  module.def("shrink", shrink_way);
  READABLE(Target, file, function, line).def(py::init<std::string, std::string, std::uint32_t>());
  READABLE(Arrival, script, episode, reached, broken);
  READABLE(ReachResult, arrivals, coverage, deepest, notices, steps, search_seconds, seconds);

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
