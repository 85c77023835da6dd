#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "playprobe/runtime/logging.h"
#include "playprobe/verify/jobs/check.h"
#include "playprobe/verify/jobs/doctor.h"
#include "playprobe/verify/jobs/explore.h"
#include "playprobe/verify/jobs/result.h"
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
  py::class_<Limits>(module, "Limits")
      .def_readwrite("step_seconds", &Limits::step_seconds)
      .def_readwrite("other_seconds", &Limits::other_seconds)
      .def_readwrite("memory_mb", &Limits::memory_mb);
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
  py::class_<JobOptions>(module, "JobOptions")
      .def(py::init())
      .def_readwrite("agent", &JobOptions::agent)
      .def_readwrite("setup", &JobOptions::setup)
      .def_readwrite("suspects", &JobOptions::suspects)
      .def_readwrite("measuring", &JobOptions::measuring)
      .def_readwrite("live_model", &JobOptions::live_model)
      .def_readwrite("profiling", &JobOptions::profiling)
      .def_readwrite("keep_episodes", &JobOptions::keep_episodes)
      .def_readwrite("guide", &JobOptions::guide)
      .def_readwrite("aims", &JobOptions::aims)
      .def_readwrite("notes", &JobOptions::notes)
      .def_readwrite("seconds", &JobOptions::seconds)
      .def_readwrite("steps", &JobOptions::steps)
      .def_readwrite("seed", &JobOptions::seed)
      .def_readwrite("jobs", &JobOptions::jobs)
      .def_readwrite("max_episode_steps", &JobOptions::max_episode_steps)
      .def_readwrite("limits", &JobOptions::limits)
      .def_readwrite("renames", &JobOptions::renames)
      .def_readwrite("shapes", &JobOptions::shapes)
      .def_readwrite("masks", &JobOptions::masks);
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
  py::class_<Difference>(module, "Difference")
      .def_readonly("fact", &Difference::fact)
      .def_readonly("old", &Difference::first)
      .def_readonly("new", &Difference::second);
  py::class_<Rates>(module, "Rates")
      .def_property_readonly("event", [](const Rates& r) { return lenient(r.event); })
      .def_readonly("rate", &Rates::rate)
      .def_readonly("tries", &Rates::tries)
      .def_readonly("first_seed", &Rates::first_seed)
      .def_readonly("trials", &Rates::trials)
      .def_readonly("log_e_value", &Rates::log_e_value);
  py::class_<StepEffect>(module, "StepEffect")
      .def_readonly("action", &StepEffect::action)
      .def_property_readonly(
          "facts",
          [](const StepEffect& effect) {
            py::list facts;
            for (const auto& [fact, before, after] : effect.facts)
              facts.append(py::make_tuple(fact, before, after[kOld], after[kNew]));
            return facts;
          })
      .def_readonly("moved", &StepEffect::moved)
      .def_property_readonly("text",
                             [](const StepEffect& e) {
                               return py::make_tuple(lenient(e.text[kOld]), lenient(e.text[kNew]));
                             })
      .def_readonly("lone_actions", &StepEffect::lone_actions)
      .def_property_readonly("fixed_fault",
                             [](const StepEffect& e) { return lenient(e.fixed_fault); })
      .def_readonly("any_action", &StepEffect::any_action);
  py::enum_<Measurement::Kind>(module, "MeasurementKind")
      .value("amount", Measurement::Kind::kAmount)
      .value("start", Measurement::Kind::kStart)
      .value("limit", Measurement::Kind::kLimit)
      .value("steps", Measurement::Kind::kSteps)
      .value("rate", Measurement::Kind::kRate);
  py::class_<Measurement>(module, "Measurement")
      .def_readonly("kind", &Measurement::kind)
      .def_readonly("action", &Measurement::action)
      .def_property_readonly("fact", [](const Measurement& m) { return lenient(m.fact); })
      .def_readonly("value", &Measurement::value)
      .def_property_readonly(
          "is_whole", [](const Measurement& m) { return m.known == Measurement::Known::kBoth; })
      .def_readonly("written", &Measurement::written);
  py::class_<Finding>(module, "Finding")
      .def_readonly("measurements", &Finding::measurements)
      .def_readonly("edits", &Finding::edits)
      .def_readonly("needs_undo", &Finding::needs_undo)
      .def_readonly("effect", &Finding::effect)
      .def_readonly("rates", &Finding::rates)
      .def_readonly("id", &Finding::id)
      .def_readonly("kind", &Finding::kind)
      .def_property_readonly("summary", [](const Finding& f) { return lenient(f.summary); })
      .def_property_readonly("detail", [](const Finding& f) { return lenient(f.detail); })
      .def_readonly("notes", &Finding::notes)
      .def_readonly("in_both", &Finding::in_both)
      .def_readonly("after_other_change", &Finding::after_other_change)
      .def_readonly("script", &Finding::script)
      .def_readonly("old_script", &Finding::old_script)
      .def_readonly("facts", &Finding::facts)
      .def_readonly("nones", &Finding::nones)
      .def_readonly("unmasked", &Finding::unmasked)
      .def_readonly("text", &Finding::text)
      .def_readonly("actions", &Finding::actions)
      .def_readonly("legal", &Finding::legal)
      .def_readonly("fault", &Finding::fault)
      .def_readonly("unavailable_step", &Finding::unavailable_step)
      .def_readonly("other_invariants", &Finding::other_invariants)
      .def_readonly("unshown_facts", &Finding::unshown_facts);
  py::class_<Proof>(module, "Proof")
      .def_readonly("script", &Proof::script)
      .def_readonly("facts", &Proof::facts)
      .def_readonly("text", &Proof::text)
      .def_readonly("actions", &Proof::actions)
      .def_readonly("other_invariants", &Proof::other_invariants);
  py::enum_<Verdict::Kind>(module, "VerdictKind")
      .value("not_testable", Verdict::Kind::kNotTestable)
      .value("not_reached", Verdict::Kind::kNotReached)
      .value("exercised", Verdict::Kind::kExercised)
      .value("confirmed", Verdict::Kind::kConfirmed)
      .value("contradicted", Verdict::Kind::kContradicted);
  py::class_<Verdict>(module, "Verdict")
      .def_readonly("kind", &Verdict::kind)
      .def_property_readonly("reason", [](const Verdict& v) { return lenient(v.reason); })
      .def_readonly("edits", &Verdict::edits)
      .def_readonly("proofs", &Verdict::proofs);
  py::class_<AimedTest>(module, "AimedTest")
      .def_readonly("objective", &AimedTest::objective)
      .def_readonly("proof", &AimedTest::proof);
  py::class_<Reach>(module, "Reach")
      .def_readonly("elements", &Reach::elements)
      .def_readonly("tests", &Reach::tests);
  py::class_<Unconfirmed>(module, "Unconfirmed")
      .def_property_readonly("summary", [](const Unconfirmed& u) { return lenient(u.summary); })
      .def_readonly("reason", &Unconfirmed::reason)
      .def_readonly("script", &Unconfirmed::script);
}

void bind_results(py::module_& module) {
  py::class_<Coverage>(module, "Coverage")
      .def_readonly("functions", &Coverage::functions)
      .def_readonly("lines", &Coverage::lines)
      .def_readonly("facts", &Coverage::facts)
      .def_readonly("changed", &Coverage::changed)
      .def_property_readonly("log",
                             [](const Coverage& coverage) {
                               py::list lines;
                               for (const std::string& line : coverage.log)
                                 lines.append(lenient(line));
                               return lines;
                             })
      .def_property_readonly(
          "stacks", [](const Coverage& c) { return std::vector(c.stacks.begin(), c.stacks.end()); })
      .def_readonly("tasks", &Coverage::tasks)
      .def_readonly("actions", &Coverage::actions);
  py::class_<Gain>(module, "Gain")
      .def_readonly("steps", &Gain::steps)
      .def_readonly("coverage", &Gain::coverage);
  py::class_<Milestone>(module, "Milestone")
      .def_readonly("steps", &Milestone::steps)
      .def_readonly("functions", &Milestone::functions)
      .def_readonly("lines", &Milestone::lines);
  py::class_<SearchResult>(module, "SearchResult")
      .def(py::init(&unpack_search_result))
      .def(py::init([](const MinedRules& mined) {
        SearchResult found;
        found.mined[kNew] = mined;
        return found;
      }))
      .def("pack", [](const SearchResult& found) { return py::bytes(pack(found)); })
      .def_readonly("mined", &SearchResult::mined)
      .def_readonly("steps", &SearchResult::steps);
  py::class_<GameInfo>(module, "GameInfo")
      .def_readonly("actions", &GameInfo::actions)
      .def_readonly("free_text", &GameInfo::free_text)
      .def_readonly("automatic_snapshots", &GameInfo::automatic_snapshots)
      .def_readonly("origin", &GameInfo::origin)
      .def_readonly("notices", &GameInfo::notices);
  py::class_<JobResult>(module, "JobResult")
      .def_readonly("findings", &JobResult::findings)
      .def_readonly("edits", &JobResult::edits)
      .def_readonly("actions", &JobResult::actions)
      .def_readonly("new_steps", &JobResult::new_steps)
      .def_readonly("hybrids", &JobResult::hybrids)
      .def_readonly("last_cause_seconds", &JobResult::last_cause_seconds)
      .def_readonly("verdicts", &JobResult::verdicts)
      .def_readonly("reaches", &JobResult::reaches)
      .def_readonly("mined", &JobResult::mined)
      .def_readonly("unconfirmed", &JobResult::unconfirmed)
      .def_readonly("masked", &JobResult::masked)
      .def_readonly("notices", &JobResult::notices)
      .def_readonly("origins", &JobResult::origins)
      .def_readonly("coverage", &JobResult::coverage)
      .def_readonly("search_seconds", &JobResult::search_seconds)
      .def_readonly("history", &JobResult::history)
      .def_readonly("timeline", &JobResult::timeline)
      .def_readonly("episodes", &JobResult::episodes)
      .def_readonly("steps", &JobResult::steps)
      .def_readonly("sound_steps", &JobResult::sound_steps)
      .def_readonly("steadied", &JobResult::steadied)
      .def_readonly("unjudged", &JobResult::unjudged)
      .def_readonly("compared_steps", &JobResult::compared_steps)
      .def_readonly("worker_deaths", &JobResult::worker_deaths)
      .def_readonly("seconds", &JobResult::seconds)
      .def_readonly("interrupted", &JobResult::interrupted);
  py::class_<DoctorResult>(module, "DoctorResult")
      .def_readonly("info", &DoctorResult::info)
      .def_readonly("unrepeatable", &DoctorResult::unrepeatable)
      .def_readonly("varying", &DoctorResult::varying)
      .def_readonly("leak", &DoctorResult::leak)
      .def_readonly("inexact", &DoctorResult::inexact)
      .def_readonly("has_snapshots", &DoctorResult::has_snapshots)
      .def_readonly("snapshot_bytes", &DoctorResult::snapshot_bytes)
      .def_readonly("episodes_vetted", &DoctorResult::episodes_vetted)
      .def_readonly("steps_vetted", &DoctorResult::steps_vetted)
      .def_readonly("resets_tried", &DoctorResult::resets_tried)
      .def_readonly("reset_seconds", &DoctorResult::reset_seconds)
      .def_readonly("steps_per_second", &DoctorResult::steps_per_second)
      .def_readonly("steps", &DoctorResult::steps)
      .def_readonly("coverage", &DoctorResult::coverage)
      .def_readonly("faults", &DoctorResult::faults);
}

std::vector<Version> versions_of(const py::list& subjects, const Control& control) {
  std::vector<Version> versions;
  for (const py::handle subject : subjects) versions.push_back(version_of(subject, control));
  return versions;
}

// `hybrid` gives a Subject that it keeps alive, or None.
JobResult check_python(const py::list& subjects, const JobOptions& options, Control& control,
                       const std::vector<SearchResult>& earlier, std::vector<Edit> edits,
                       const py::function& hybrid) {
  Update update{std::move(edits), [&](const EditSet& undone) {
                  return calling_python([&]() -> std::optional<Version> {
                    const py::object subject = hybrid(undone);
                    if (subject.is_none()) return std::nullopt;
                    return version_of(subject, control);
                  });
                }};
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
  module.def("play_fresh", [](py::handle subject, const Script& script, const JobOptions& options,
                              const Control& control) {
    WorkerPool pool({version_of(subject, control)}, options);
    const py::gil_scoped_release released;
    GameInfo info;
    Episode episode = pool.play_fresh(kNew, {.script = script, .detailed = true}, &info).episode;
    return std::pair(std::move(episode), std::move(info));
  });
}

}  // namespace playprobe
