// Binds a console that steps any Game by names.
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "playprobe/envs/core/shapes.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

// One instance of a game, and what it showed last.
class Console {
 public:
  explicit Console(GameSource source) : source_(std::move(source)) { reopen(); }

  // Replaces the instance by a new one over the same vocabulary.
  void reopen() { game_ = source_.make(vocabulary); }

  void show_shapes() { vocabulary.shapes = true; }
  void trace(bool on) { game_->watch({.details = on}); }
  void draw() { game_->watch({.sense = Sense::kFrames, .details = false}); }

  std::optional<Fault> reset(Seed seed) {
    return crash_of([&] { game_->reset(seed, outcome); });
  }
  std::optional<Fault> step(const std::string& action) {
    if (!vocabulary.takes(action)) {
      throw Error("the game has no action '" + action + "'");
    }
    return crash_of([&] { game_->step(vocabulary.actions.intern(action), outcome); });
  }
  // Plays steps whose traces nobody reads.
  void pass_through(const std::vector<std::string>& actions) {
    game_->foresee({}, /*traces_read=*/false);
    for (const std::string& action : actions) step(action);
    game_->foresee({}, /*traces_read=*/true);
  }
  std::optional<py::bytes> snapshot() { return game_->snapshot(); }
  std::optional<Fault> restore(const std::string& snapshot) {
    return crash_of([&] { game_->restore(snapshot, outcome); });
  }

  py::dict facts() const {
    py::dict facts;
    for (const Fact& fact : outcome.facts.all()) {
      facts[py::str(vocabulary.facts[fact.id])] = outcome.facts.literal(fact.id);
    }
    for (const Fact& shape : outcome.shapes.all()) {
      const std::string& name = vocabulary.facts[shape.id];
      const auto subject = subject_of_shape(name);
      if (subject && !list_measured_by(name)) facts[py::str(*subject)] = py::none();
    }
    return facts;
  }
  py::list calls() const {
    py::list stacks;
    for (const CallPathId path : outcome.trace.calls) stacks.append(vocabulary.code.stack(path));
    return stacks;
  }
  py::list lines() const {
    py::list lines;
    for (const LineId id : outcome.trace.lines) {
      const Line& line = vocabulary.code.lines()[id];
      lines.append(py::make_tuple(vocabulary.code.functions()[line.function].file, line.number));
    }
    return lines;
  }
  py::object legal() const {
    if (outcome.all_legal) return py::none();
    py::list names;
    for (const ActionId action : outcome.legal) names.append(vocabulary.actions[action]);
    return names;
  }
  std::vector<std::string> actions() const {
    const auto first = vocabulary.actions.all().begin();
    return {first, first + vocabulary.listed_actions};
  }

  Vocabulary vocabulary;
  Outcome outcome;

 private:
  static std::optional<Fault> crash_of(const auto& work) {
    try {
      work();
      return std::nullopt;
    } catch (const GameCrash& crash) {
      return crash.fault();
    }
  }

  GameSource source_;
  std::unique_ptr<Game> game_;
};

// A crash as (signature, summary, detail), or None.
template <auto kMethod, class Argument>
py::object crash_words(Console& console, const Argument& argument) {
  const std::optional<Fault> fault = (console.*kMethod)(argument);
  if (!fault) return py::none();
  return py::make_tuple(fault->signature, fault->summary, fault->detail);
}

}  // namespace

void bind_console(py::module_& module) {
  py::class_<Console>(module, "Console")
      .def(py::init<GameSource>())
      .def("reopen", &Console::reopen)
      .def("show_nones", &Console::show_shapes)
      .def("trace", &Console::trace)
      .def("draw", &Console::draw)
      .def("frame", [](const Console& c) { return to_numpy(c.outcome.observation.frame); })
      .def("reset", crash_words<&Console::reset, Seed>)
      .def("step", crash_words<&Console::step, std::string>)
      .def("pass_through", &Console::pass_through)
      .def("snapshot", &Console::snapshot)
      .def("restore", crash_words<&Console::restore, std::string>)
      .def_property_readonly("facts", &Console::facts)
      .def_property_readonly("calls", &Console::calls)
      .def_property_readonly("lines", &Console::lines)
      .def_property_readonly("legal", &Console::legal)
      .def("takes", [](const Console& c, const std::string& a) { return c.vocabulary.takes(a); })
      .def_property_readonly("actions", &Console::actions)
      .def_property_readonly("over", [](const Console& c) { return c.outcome.over(); })
      .def_property_readonly("text", [](const Console& c) { return c.outcome.text; })
      .def_property_readonly("broken", [](const Console& c) { return c.outcome.broken; })
      .def_property_readonly("overflow", [](const Console& c) { return c.outcome.trace.overflow; })
      .def_property_readonly("sampled", [](const Console& c) { return c.outcome.trace.sampled; })
      .def_property_readonly("fact_names",
                             [](const Console& c) { return c.vocabulary.facts.all(); })
      .def_property_readonly("tasks", [](const Console& c) { return c.vocabulary.tasks.all(); })
      .def_property_readonly("notices", [](const Console& c) { return c.vocabulary.notices; })
      .def_property_readonly("origin", [](const Console& c) { return c.vocabulary.origin; })
      .def_property_readonly("free_text", [](const Console& c) { return c.vocabulary.free_text; });
}

}  // namespace playprobe
