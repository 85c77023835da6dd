#include "playprobe/envs/builtin/flat_game.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace playprobe {

Fault bounds_fault(const BadIndex& access, const Trace& trace, const CodeMap& code) {
  const Function function = scoped_function(access.function).value_or(Function{});
  Fault fault;
  fault.signature = fmt::format("index out of range in {}, {}", function.name, function.file);
  fault.summary = fmt::format("Index {} is out of range for {} entries in {}, {}:{}", access.index,
                              access.size, function.name, function.file, access.line);
  fault.detail = "Call stack, outermost first:";
  const auto failed = std::find_if(trace.calls.rbegin(), trace.calls.rend(), [&](CallPathId path) {
    return code.functions()[code.call_paths()[path].function] == function;
  });
  if (failed != trace.calls.rend()) {
    for (const std::string& name : code.stack(*failed)) fault.detail += "\n  " + name;
  }
  return fault;
}

void enter_actions(std::span<const std::string> names, Vocabulary& vocabulary) {
  for (std::uint32_t id = 0; id < names.size(); ++id) {
    if (vocabulary.actions.intern(names[id]) != id) {
      throw Error("this vocabulary holds another game's actions: give each version its own");
    }
  }
  vocabulary.listed_actions = static_cast<std::uint32_t>(names.size());
}

Hash hash_bytes(Hash hash, const void* bytes, std::size_t size) {
  return mix(hash, std::hash<std::string_view>()({static_cast<const char*>(bytes), size}));
}

}  // namespace playprobe
