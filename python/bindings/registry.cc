// Binds the built-in games' registry, and a built-in game played in this process.
#include "playprobe/envs/registry.h"

#include <pybind11/stl.h>

#include <map>
#include <string_view>

#include "playprobe/instrumentation/scopes/scope_decoder.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

// Built-in games cannot hang or corrupt memory, so they need no worker.
struct LiveGame {
  LiveGame(const GameSource& source, Seed seed) : game(source.make(vocabulary)) {
    game->film(&frames);
    game->reset(seed, outcome);
  }

  Vocabulary vocabulary;
  std::unique_ptr<Game> game;
  Outcome outcome;
  std::vector<Frame> frames;
  std::optional<std::string> crash;
};

void bind_live_game(py::module_& module) {
  READABLE(LiveGame, crash)
      .def(py::init<const GameSource&, Seed>())
      .def_property_readonly("actions",
                             [](const LiveGame& g) { return g.vocabulary.actions.all(); })
      .def_property_readonly("text",
                             [](const LiveGame& g) { return g.crash ? "" : g.outcome.text; })
      .def_property_readonly("broken", [](const LiveGame& g) { return g.outcome.broken; })
      .def("allows",
           [](const LiveGame& g, ActionId action) {
             return !g.crash && !g.outcome.over() && g.outcome.allows(action);
           })
      .def("facts",
           [](const LiveGame& g) {
             py::dict facts;
             for (const Fact& fact : g.outcome.facts.all()) {
               facts[py::str(g.vocabulary.facts[fact.id])] = g.outcome.facts.literal(fact.id);
             }
             return facts;
           })
      .def("step",
           [](LiveGame& g, ActionId action) {
             try {
               g.game->step(action, g.outcome);
             } catch (const GameCrash& crash) {
               g.crash = crash.fault().summary;
             }
           })
      .def("take_frames", [](LiveGame& g) {
        py::list taken;
        for (const Frame& frame : std::exchange(g.frames, {})) taken.append(to_numpy(frame));
        return taken;
      });
}

}  // namespace

void bind_registry(py::module_& module) {
  module.def("builtin_names", &builtin_names);
  module.def("builtin_versions", &builtin_versions);
  module.def("builtin_game", [](const std::string& name, const std::string& version) {
    GameSource source{builtin_game(name, version), /*built_in=*/true};
    if (name.ends_with(":keys")) source.make_batch = std::bind_front(builtin_batch, name, version);
    return source;
  });
  module.def("builtin_functions", [](const std::string& name) {
    std::map<std::int32_t, std::string> names;
    for (const auto& [function, file] : scoped_functions("envs/" + name + "/")) {
      names[static_cast<std::int32_t>(function_key(function, file))] = function;
    }
    return names;
  });
  bind_live_game(module);
}

}  // namespace playprobe
