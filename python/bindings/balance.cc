// Binds `balance`, and what scenarios measure: statistics, time and memory.
#include "playprobe/verify/jobs/balance.h"

#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "playprobe/verify/jobs/memory_growth.h"
#include "playprobe/verify/jobs/slowdowns.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {

void bind_balance(py::module_& module) {
  py::enum_<Skill>(module, "Skill")
      .value("random", Skill::kRandom)
      .value("search", Skill::kSearch)
      .value("agent", Skill::kAgent);
  py::enum_<Statistic::Kind>(module, "StatisticKind")
      .value("wins", Statistic::Kind::kWins)
      .value("draws", Statistic::Kind::kDraws)
      .value("earns", Statistic::Kind::kReturn)
      .value("opening_wins", Statistic::Kind::kOpeningWins)
      .value("length", Statistic::Kind::kLength)
      .value("task_done", Statistic::Kind::kTaskDone)
      .value("task_steps", Statistic::Kind::kTaskSteps)
      .value("picks", Statistic::Kind::kPicks);
  READABLE(Lineup, skill, seed, matches, practice, simulations)
      .def(py::init<Skill, std::uint64_t, std::uint32_t, std::uint64_t, std::uint32_t>());
  READABLE(Statistic, kind, seat, name)
      .def(py::init<Statistic::Kind, std::uint32_t, std::string>())
      .def_property_readonly("is_share", &Statistic::is_share);
  READABLE(BalanceTest, lineup, blocks, statistic, value)
      .def(py::init([](const Lineup& lineup, std::uint32_t blocks, const Statistic& statistic) {
        return BalanceTest{lineup, blocks, statistic};
      }));
  READABLE(Shift, statistic, value, margin, shift_margin, could_see, edits)
      .def_property_readonly("is_significant", &Shift::is_significant);
  READABLE(Standings, lineup, matches, shifts);
}

void bind_measuring(py::module_& module) {
  // Matches travel between machines as bytes.
  module.def("balance", [](const py::list& subjects, const JobOptions& options, Control& control,
                           const std::vector<std::string>& earlier, std::vector<Edit> edits,
                           const py::function& hybrid) {
    Update update = update_of(std::move(edits), hybrid, control);
    std::vector<Version> versions = versions_of(subjects, control);
    const py::gil_scoped_release released;
    return BalanceJob(std::move(versions), std::move(update), options, control,
                      unpack_series(earlier))
        .run();
  });
  module.def("balance_share",
             [](const py::list& subjects, const JobOptions& options, Control& control,
                const std::vector<std::string>& plan, std::uint32_t first_number) {
               std::vector<Version> versions = versions_of(subjects, control);
               std::string packed;
               {
                 const py::gil_scoped_release released;
                 BalanceJob job(std::move(versions), {}, options, control, unpack_series(plan));
                 packed = pack(plan.empty() ? job.plan_only() : job.play_only(first_number));
               }
               return py::bytes(packed);
             });

  const auto on_one_version = [&](const char* name, auto measure, const auto&... types) {
    module.def(name, [measure](py::handle subject, decltype(types)... what,
                               const JobOptions& options, const Control& control) {
      Version version = version_of(subject, control);
      const py::gil_scoped_release released;
      return measure(std::move(version), {what...}, options);
    });
  };
  on_one_version("statistic_in", &statistic_in, BalanceTest());
  on_one_version("seconds_of_last_step", &seconds_of_last_step, Script());
  on_one_version("growth_in", &growth_in, Seed(), std::uint64_t());
}

}  // namespace playprobe
