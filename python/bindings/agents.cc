// Binds the agent registry, the archive for a player in Python, and the job that trains.
#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "playprobe/agents/archive/follower.h"
#include "playprobe/verify/jobs/train.h"
#include "python/bindings/bindings.h"
#include "python/games/policy_agent.h"

namespace py = pybind11;

namespace playprobe {

void bind_agents(py::module_& module) {
  module.def("agent_names", &agent_names);
  module.def("check_agent",
             [](const std::string& name, const AgentSetup& setup) { make_agent(name, 0, setup); });
  module.def("register_policy", [](const std::string& name, py::handle choose) {
    register_agent(name, policy_agent(choose));
  });

  py::class_<Follower>(module, "Follower")
      .def(py::init<std::uint64_t>())
      .def("show",
           [](Follower& follower, const Script& way, std::map<std::string, Literal> facts,
              std::string text, std::vector<std::string> functions) {
             follower.show(way, {std::move(facts), std::move(text), std::move(functions)});
           })
      .def("promising", &Follower::promising);

  using Ending = TrainingProgress::Ending;
  READABLE(TrainingProgress, steps, new_steps, seconds, metrics, notices, result)
      .def_property_readonly(
          "stalled", [](const TrainingProgress& p) { return p.ending == Ending::kNoProgress; })
      .def_property_readonly(
          "stopped", [](const TrainingProgress& p) { return p.ending == Ending::kStopped; });

  module.def("train", [](py::handle subject, const JobOptions& options, bool cuda, bool replays,
                         const std::vector<std::string>& data, const std::string& fingerprint,
                         Control& control, const py::function& report) {
    Version version = version_of(subject, control);
    const py::gil_scoped_release released;
    TrainingResult result = train(std::move(version), options,
                                  {cuda ? Device::kCuda : Device::kCpu, replays, data, fingerprint},
                                  control, [&](const TrainingProgress& progress) {
                                    calling_python([&] { report(TrainingProgress(progress)); });
                                  });
    return std::pair(std::move(result.progress), std::move(result.suspects));
  });
}

}  // namespace playprobe
