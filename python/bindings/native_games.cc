// Binds games that are libraries or processes, sampling, and what a library says of its source.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "playprobe/envs/external/crash_report.h"
#include "playprobe/envs/external/library_game.h"
#include "playprobe/envs/external/process_game.h"
#include "playprobe/instrumentation/hooks/blocks.h"
#include "playprobe/runtime/memory.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;
namespace fs = std::filesystem;

namespace playprobe {

void bind_native_games(py::module_& module) {
  WRITABLE(Sampling, per_second, replay, most_seconds, free_seconds).def(py::init());

  module.def("sampled_builtin", [](const GameSource& source, const Sampling& sampling) {
    return GameSource{sampled_builtin(source.make, sampling), /*built_in=*/true};
  });
  module.def("library_game", [](const fs::path& library, const std::vector<fs::path>& folders,
                                const std::vector<fs::path>& foreign,
                                const std::optional<std::string>& trace, const Sampling& sampling) {
    const auto named = trace == "exact" ? TraceSource::kExact : TraceSource::kSample;
    return GameSource{
        library_game({library, folders, foreign, trace ? named : TraceSource::kBest, sampling})};
  });
  module.def("process_game", [](const std::vector<std::string>& command,
                                const std::vector<fs::path>& folders, bool named, double seconds) {
    return GameSource{process_game({command, folders, named, seconds})};
  });
  module.def("descendants", descendants);
  module.def("outgrown", outgrown);
  module.def("dead_thread", [](const fs::path& log, std::int64_t from) {
    const auto fault = dead_thread_in_log(log, from);
    return fault ? std::optional(std::tuple(fault->signature, fault->summary, fault->detail))
                 : std::nullopt;
  });

  module.def("library_lines", [](const fs::path& library, const fs::path& folder) {
    VersionCode own({folder});
    std::map<fs::path, std::map<std::uint32_t, std::string>> functions;
    for (const CodePlace& place : Blocks(library).all_lines(own)) {
      functions[place.file].try_emplace(place.line, place.function);
    }
    return functions;
  });
}

}  // namespace playprobe
