#include "playprobe/instrumentation/scopes/scope_decoder.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <tuple>

namespace playprobe {
namespace {

// A library with scopes of its own may be loaded while another thread decodes.
struct Announced {
  std::mutex mutex;
  std::multimap<FunctionKey, Function> functions;
};

Announced& announced() {
  static Announced all;
  return all;
}

}  // namespace

bool scope_detail::announce(std::string_view name, std::string_view file) {
  const FunctionKey key = function_key(name, file);
  const Function function{std::string(name), std::string(file)};
  const std::scoped_lock lock(announced().mutex);
  const auto [first, last] = announced().functions.equal_range(key);
  if (std::none_of(first, last, [&](const auto& entry) { return entry.second == function; })) {
    announced().functions.emplace(key, function);
  }
  return true;
}

std::optional<Function> scoped_function(FunctionKey key) {
  const std::scoped_lock lock(announced().mutex);
  const auto [first, last] = announced().functions.equal_range(key);
  if (first == last) return std::nullopt;
  if (const auto second = std::next(first); second != last) {
    throw std::logic_error("the traced functions " + first->second.name + " and " +
                           second->second.name + " have the same key: rename one");
  }
  return first->second;
}

std::vector<Function> scoped_functions(std::string_view prefix) {
  std::vector<Function> functions;
  const std::scoped_lock lock(announced().mutex);
  for (const auto& [key, function] : announced().functions) {
    if (function.file.starts_with(prefix)) functions.push_back(function);
  }
  std::sort(functions.begin(), functions.end(), [](const Function& a, const Function& b) {
    return std::tie(a.file, a.name) < std::tie(b.file, b.name);
  });
  return functions;
}

CallPathId ScopeDecoder::intern(CallPathId caller, FunctionKey key) {
  auto known = functions_.find(key);
  if (known == functions_.end()) {
    const std::optional<Function> function = scoped_function(key);
    if (!function) throw std::invalid_argument("a call was not recorded by the scope macro");
    known = functions_.emplace(key, code_.intern_function(function->name, function->file)).first;
  }
  return code_.intern_call_path(caller, known->second);
}

}  // namespace playprobe
