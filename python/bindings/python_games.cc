// Binds Python games.
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "python/bindings/bindings.h"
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

  module.def("resume_stack", resume_stack);
  module.def("suspend_stack", suspend_stack);
  module.def("unrecorded", [](const py::function& work) { unrecorded([&] { work(); }); });
}

}  // namespace playprobe
