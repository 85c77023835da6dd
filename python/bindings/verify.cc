#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "playprobe/runtime/logging.h"
#include "playprobe/verify/jobs/check.h"
#include "playprobe/verify/jobs/doctor.h"
#include "playprobe/verify/jobs/explore.h"
#include "playprobe/verify/jobs/result.h"
#include "playprobe/verify/jobs/softlocks.h"
#include "playprobe/verify/local_worker.h"
#include "playprobe/verify/oracles/text_masks.h"
#include "playprobe/verify/workers/process_worker.h"
#include "playprobe/verify/workers/reset_leaks.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {

Version version_of(py::handle subject, const Control& control) {
  const auto make_worker = [subject, &control] {
    return make_process_worker(
        calling_python([&] {
          const py::object launch = subject.attr("launch")();
          const py::object encode = py::module_::import("os").attr("fsencode");
          const auto text = [&](py::handle value) { return encode(value).cast<std::string>(); };
          Launch how{{},
                     {},
                     text(launch.attr("cwd")),
                     text(launch.attr("log")),
                     launch.attr("discard").cast<std::function<void()>>()};
          for (const py::handle argument : launch.attr("argv"))
            how.arguments.push_back(text(argument));
          for (const auto& [name, value] : py::dict(launch.attr("env"))) {
            how.environment.push_back(text(name) + '=' + text(value));
          }
          return how;
        }),
        control.abort);
  };
  return {subject.attr("version").cast<std::string>(), make_worker};
}

std::vector<Version> versions_of(const py::list& subjects, const Control& control) {
  std::vector<Version> versions;
  for (const py::handle subject : subjects) versions.push_back(version_of(subject, control));
  return versions;
}

Update update_of(std::vector<Edit> edits, const py::function& hybrid, const Control& control) {
  return {std::move(edits), [&](const EditSet& undone) {
            return calling_python([&]() -> std::optional<Version> {
              const py::object subject = hybrid(undone);
              if (subject.is_none()) return std::nullopt;
              return version_of(subject, control);
            });
          }};
}

namespace {

// A child keeps the GIL and its thread's state for good, whichever thread it was forked from.
pid_t fork_python() {
  return calling_python([] {
    const auto id = py::module_::import("os").attr("fork")().cast<pid_t>();
    if (id == 0) py::gil_scoped_acquire().inc_ref();
    return id;
  });
}

// Trainers call Python from several threads, and torch refuses to learn while the GIL is held.
void serve_python(const py::function& load) {
  py::object loaded;
  const py::gil_scoped_release released;
  const auto host = [&] {
    return calling_python([&] {
      loaded = load();
      const auto source = loaded.attr("source").cast<GameSource>();
      return Host{source.make,
                  [&] { calling_python([&] { loaded.attr("wipe")(); }); },
                  fork_python,
                  [&](const std::string& name, const AgentSetup& setup) {
                    calling_python([&] { loaded.attr("load_agent")(name, setup.model); });
                  },
                  source.built_in,
                  source.make_batch};
    });
  };
  serve([&](Journal* journal) { return make_local_worker(host, journal); });
}

void bind_options(py::module_& module) {
  const py::class_<Suspect> suspect(module, "Suspect");
  WRITABLE(Limits, step_seconds, other_seconds, memory_mb);
  py::class_<AgentSetup>(module, "AgentSetup")
      .def(py::init<AgentSettings, std::string, std::string, std::vector<Function>>());
  py::class_<Guide>(module, "Guide").def(py::init<std::string, AgentSetup>());
  py::class_<Edit>(module, "Edit")
      .def(py::init([](SourceLines runs, SourceLines near, std::vector<std::string> words,
                       bool is_play, std::vector<Both<double>> numbers, bool may_move_chance,
                       bool opaque, bool always_runs) {
             return Edit{{std::move(runs), std::move(near)},
                         std::move(words),
                         is_play,
                         std::move(numbers),
                         may_move_chance,
                         opaque,
                         always_runs};
           }),
           py::kw_only(), py::arg("runs"), py::arg("near"), py::arg("words"), py::arg("is_play"),
           py::arg("numbers"), py::arg("may_move_chance"), py::arg("opaque"),
           py::arg("always_runs"));
  WRITABLE(JobOptions, agent, setup, suspects, measuring, live_model, profiling, keep_episodes,
           guides, aims, notes, seconds, steps, seed, jobs, max_episode_steps, limits, renames,
           shapes, masks)
      .def(py::init());
  py::class_<Control>(module, "Control")
      .def(py::init())
      .def("stop", [](Control& control) { control.stop = true; })
      .def("abort", [](Control& control) { control.abort = true; })
      .def_property_readonly("phase", [](const Control& c) { return c.phase.load(); })
      .def_property_readonly("spent", [](const Control& c) { return c.spent.load(); })
      .def_property_readonly("steps", [](const Control& c) { return c.steps.load(); })
      .def_property_readonly("functions", [](const Control& c) { return c.functions.load(); });
}

void bind_findings(py::module_& module) {
  READABLE(Difference, fact)
      .def_readonly("old", &Difference::first)
      .def_readonly("new", &Difference::second);
  READABLE(Rates, rate, tries, first_seed, trials, log_e_value)
      .def_property_readonly("event", [](const Rates& r) { return lenient(r.event); });
  READABLE(StepEffect, action, moved, lone_actions, any_action)
      .def_property_readonly(
          "facts",
          [](const StepEffect& effect) {
            py::list facts;
            for (const auto& [fact, before, after] : effect.facts)
              facts.append(py::make_tuple(fact, before, after[kOld], after[kNew]));
            return facts;
          })
      .def_property_readonly("text",
                             [](const StepEffect& e) {
                               return py::make_tuple(lenient(e.text[kOld]), lenient(e.text[kNew]));
                             })
      .def_property_readonly("fixed_fault",
                             [](const StepEffect& e) { return lenient(e.fixed_fault); });
  py::enum_<Measurement::Kind>(module, "MeasurementKind")
      .value("amount", Measurement::Kind::kAmount)
      .value("start", Measurement::Kind::kStart)
      .value("limit", Measurement::Kind::kLimit)
      .value("steps", Measurement::Kind::kSteps)
      .value("rate", Measurement::Kind::kRate);
  READABLE(Measurement, kind, action, value, written)
      .def_property_readonly("fact", [](const Measurement& m) { return lenient(m.fact); })
      .def_property_readonly(
          "is_whole", [](const Measurement& m) { return m.known == Measurement::Known::kBoth; });
  READABLE(Cost, amount, random_steps);
  READABLE(Finding, balance, cost, reload_after, measurements, edits, needs_undo, effect, rates, id,
           kind, notes, in_both, after_other_change, script, old_script, facts, nones, unmasked,
           text, actions, legal, fault, unavailable_step, other_invariants, unshown_facts, at_least,
           at_most, can_finish)
      .def_property_readonly("saved",
                             [](const Finding& f) { return std::optional<py::bytes>(f.saved); })
      .def_property_readonly("summary", [](const Finding& f) { return lenient(f.summary); })
      .def_property_readonly("detail", [](const Finding& f) { return lenient(f.detail); });
  READABLE(Proof, script, facts, text, actions, other_invariants);
  py::enum_<Verdict::Kind>(module, "VerdictKind")
      .value("not_testable", Verdict::Kind::kNotTestable)
      .value("not_reached", Verdict::Kind::kNotReached)
      .value("exercised", Verdict::Kind::kExercised)
      .value("confirmed", Verdict::Kind::kConfirmed)
      .value("contradicted", Verdict::Kind::kContradicted);
  READABLE(Verdict, kind, edits, proofs).def_property_readonly("reason", [](const Verdict& v) {
    return lenient(v.reason);
  });
  READABLE(AimedTest, objective, proof);
  READABLE(NoteTests, elements, tests);
  READABLE(Unconfirmed, reason, script).def_property_readonly("summary", [](const Unconfirmed& u) {
    return lenient(u.summary);
  });
}

void bind_results(py::module_& module) {
  READABLE(Site, file, line, number, true_if, left, sign, right);
  READABLE(NearMiss, site, seen, distance)
      .def_property_readonly("is_settled",
                             [](const NearMiss& miss) { return miss.site.is_settled(miss.seen); })
      .def_property_readonly("operands", [](const NearMiss& miss) {
        return py::make_tuple(lenient(to_string(miss.left)), lenient(to_string(miss.right)));
      });
  READABLE(Coverage, functions, lines, facts, changed, tasks, actions, near_misses)
      .def_property_readonly("log",
                             [](const Coverage& coverage) {
                               py::list lines;
                               for (const std::string& line : coverage.log)
                                 lines.append(lenient(line));
                               return lines;
                             })
      .def_property_readonly("stacks", [](const Coverage& c) {
        return std::vector(c.stacks.begin(), c.stacks.end());
      });
  READABLE(Gain, steps, coverage);
  READABLE(Milestone, steps, functions, lines);
  READABLE(SearchResult, mined, steps)
      .def(py::init(&unpack_search_result))
      .def(py::init([](const MinedRules& mined) {
        SearchResult found;
        found.mined[kNew] = mined;
        return found;
      }))
      .def("pack", [](const SearchResult& found) { return py::bytes(pack(found)); });
  READABLE(GameInfo, actions, free_text, check_saves, automatic_snapshots, origin, notices)
      .def("takes", &GameInfo::takes);
  READABLE(JobResult, failures, balance, findings, edits, actions, new_steps, hybrids,
           last_cause_seconds, verdicts, reaches, mined, unconfirmed, masked, notices, origins,
           coverage, search_seconds, history, timeline, deepest, episodes, steps, sound_steps,
           steadied, unjudged, compared_steps, worker_deaths, seconds, interrupted);
  READABLE(DoctorResult, info, unrepeatable, varying, leak, inexact, has_snapshots, snapshot_bytes,
           episodes_vetted, steps_vetted, resets_tried, reset_seconds, steps_per_second, steps,
           coverage, faults);
}

JobResult check_python(const py::list& subjects, const JobOptions& options, Control& control,
                       const std::vector<SearchResult>& earlier, std::vector<Edit> edits,
                       const py::function& hybrid) {
  Update update = update_of(std::move(edits), hybrid, control);
  std::vector<Version> versions = versions_of(subjects, control);
  const py::gil_scoped_release released;
  return CheckJob(std::move(versions), std::move(update), options, control).run(earlier);
}

}  // namespace

void bind_verify(py::module_& module) {
  bind_options(module);
  bind_findings(module);
  bind_results(module);
  py::register_exception<Aborted>(module, "Aborted");

  module.def("log_details", &log_details);
  module.def("masked_text", [](std::string text, const std::vector<std::string>& masks) {
    TextMasks(masks).apply(text);
    return lenient(text);
  });
  module.attr("RESETS_FOR_RARE_LEAK") = kResetsForRareLeak;
  module.def("serve", &serve_python);

  module.def("check", &check_python);
  module.def("explore", [](py::handle subject, const JobOptions& options, Control& control,
                           const std::vector<SearchResult>& earlier) {
    Version version = version_of(subject, control);
    const py::gil_scoped_release released;
    return ExploreJob(std::move(version), options, control).run(earlier);
  });
  module.def("search_only", [](const py::list& subjects, const JobOptions& options,
                               Control& control, const std::vector<SearchResult>& earlier) {
    std::vector<Version> versions = versions_of(subjects, control);
    const py::gil_scoped_release released;
    if (versions.size() == 1) return ExploreJob(versions[0], options, control).search_only(earlier);
    return CheckJob(std::move(versions), Update(), options, control).search_only(earlier);
  });
  module.def("doctor", [](py::handle subject, const JobOptions& options, Control& control) {
    Version version = version_of(subject, control);
    const py::gil_scoped_release released;
    return doctor(std::move(version), options, control);
  });
  module.def("shown_facts",
             [](py::handle subject, const JobOptions& options, const Control& control) {
               Version version = version_of(subject, control);
               const py::gil_scoped_release released;
               return shown_facts(std::move(version), options);
             });
  module.def("why_unfinished",
             [](py::handle subject, const Script& script, const std::set<std::string>& tasks,
                const JobOptions& options, const Control& control) {
               Version version = version_of(subject, control);
               const py::gil_scoped_release released;
               return why_unfinished(std::move(version), script, tasks, options);
             });
  module.def(
      "play_fresh",
      [](py::handle subject, const Script& script, const JobOptions& options,
         const Control& control, std::optional<std::string> saved,
         std::optional<std::uint32_t> reload_after) {
        WorkerPool pool({version_of(subject, control)}, options);
        const PlayRequest request{.script = script,
                                  .detailed = true,
                                  .saved = std::move(saved),
                                  .reload_after = reload_after};
        const py::gil_scoped_release released;
        GameInfo info;
        Episode episode = pool.play_fresh(kNew, request, &info).episode;
        return std::pair(std::move(episode), std::move(info));
      },
      py::arg("subject"), py::arg("script"), py::arg("options"), py::arg("control"),
      py::arg("saved") = py::none(), py::arg("reload_after") = py::none());
}

}  // namespace playprobe
