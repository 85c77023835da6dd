// Binds Python games.
#include <pybind11/stl.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "python/bindings/bindings.h"
#include "python/games/fact_reader.h"
#include "python/games/game_files.h"
#include "python/games/paused_stack.h"
#include "python/games/python_game.h"

namespace py = pybind11;

namespace playprobe {

void bind_python_games(py::module_& module) {
  module.attr("MAX_ACTIONS") = kMaxActions;

  py::class_<GameFiles, std::shared_ptr<GameFiles>>(module, "GameFiles")
      .def(py::init<const std::optional<std::string>&, const std::vector<std::string>&,
                    const std::string&>(),
           py::arg("folder"), py::arg("packages"), py::arg("excluded"))
      .def("name", &GameFiles::name);

  module.def("python_game", [](py::object new_instance,
                               const std::optional<std::shared_ptr<GameFiles>>& traced_files) {
    return GameSource{python_game(std::move(new_instance), traced_files.value_or(nullptr))};
  });

  // For a policy outside a worker, which has to read an observation as a learner did.
  module.def("named_values", [](py::handle mapping) {
    Vocabulary vocabulary;
    FactReader reader(vocabulary);
    reader.skip_unreadable(true);
    Facts facts;
    reader.read(mapping, facts);
    std::map<std::string, Literal> values;
    for (FactId id = kTruncated + 1; id < vocabulary.facts.size(); ++id) {
      values[vocabulary.facts[id]] = facts.literal(id);
    }
    return values;
  });
  module.def("reading_name", [](const std::string& name) { return reading_name(name); });
  module.def("text_code", [](const std::string& text) {
    return static_cast<std::uint32_t>(Value::text(text).hash());
  });

  module.def("resume_stack", resume_stack);
  module.def("suspend_stack", suspend_stack);
  module.def("unrecorded", [](const py::function& work) { unrecorded([&] { work(); }); });
}

}  // namespace playprobe
