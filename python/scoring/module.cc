// The module `playprobe._scoring`, which only `bench --protocol` loads. It alone has the answer
// keys.
#include <pybind11/stl.h>

#include "playprobe/envs/builtin/blockworld/answer_key.h"
#include "playprobe/envs/builtin/kitchen/answer_key.h"
#include "python/bindings/bindings.h"
#include "python/scoring/referee.h"
#include "python/scoring/scrambled.h"

namespace py = pybind11;

namespace playprobe {
namespace {

// The buffer must outlive whatever counts into it.
Scoreboard& tally_in(const py::buffer& memory) {
  const py::buffer_info info = memory.request(/*writable=*/true);
  if (static_cast<std::size_t>(info.size * info.itemsize) < sizeof(Scoreboard)) {
    throw Error("the tally's buffer is too small");
  }
  return *static_cast<Scoreboard*>(info.ptr);
}

template <class Key>
py::object bind_key(py::module_& module, const char* name, const Key& answers) {
  const auto elements = [](const Key& key) {
    std::vector<std::pair<std::string_view, int>> all;
    for (const auto& element : key.elements) all.emplace_back(element.name, element.version);
    return all;
  };
  const auto bugs = [](const Key& key) {
    std::vector<std::pair<std::string_view, int>> all;
    for (const auto& bug : key.bugs) all.emplace_back(bug.description, bug.version);
    return all;
  };
  const auto source = [](const Key& key, int version, const py::buffer& memory,
                         const WordSwaps& swaps) {
    const auto make = [key, version, swaps, &tally = tally_in(memory),
                       own = std::make_shared<Vocabulary>()](Vocabulary& names) {
      std::unique_ptr<Game> game = std::make_unique<typename Key::Refereed>(
          key, version, swaps.empty() ? names : *own, tally);
      if (!swaps.empty()) game = std::make_unique<Scrambled>(std::move(game), own, swaps, names);
      return game;
    };
    return GameSource{make, /*built_in=*/true};
  };
  const auto rehearse = [](const Key& key, int version, const Script& script,
                           const py::buffer& memory) {
    return key.rehearse(version, script, tally_in(memory));
  };
  const auto bugs_shown = [](const Key& key, int version, const Script& script,
                             const std::string& kind, const std::vector<std::string>& facts) {
    const Showing fault = kind == "crash" ? Showing::kCrash : Showing::kInvariant;
    return key.bugs_shown(version, script,
                          kind == "crash" || kind == "invariant" ? fault : Showing::kChange, facts);
  };
  py::class_<Key>(module, name)
      .def_property_readonly("elements", elements)
      .def_property_readonly("bugs", bugs)
      .def("source", source, py::keep_alive<0, 3>())
      .def("rehearse", rehearse)
      .def("bugs_shown", bugs_shown);
  return py::cast(answers);
}

}  // namespace
}  // namespace playprobe

PYBIND11_MODULE(_scoring, module) {
  using namespace playprobe;
  py::module_::import("playprobe._core");
  py::dict keys;
  keys["kitchen"] =
      bind_key(module, "KitchenKey",
               AnswerKey<Kitchen, kitchen::Bug>{kitchen::kUpdatedElements, kitchen::kPlantedBugs});
  keys["blockworld"] = bind_key(module, "BlockworldKey",
                                AnswerKey<Blockworld, blockworld::Bug>{blockworld::kUpdatedElements,
                                                                       blockworld::kPlantedBugs});
  module.attr("KEYS") = keys;
}
