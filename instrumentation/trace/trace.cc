#include "playprobe/instrumentation/trace/trace.h"

#include <algorithm>

namespace playprobe {
namespace {

std::uint64_t pair_key(std::uint32_t high, std::uint32_t low) {
  return (std::uint64_t{high} << 32U) | low;
}

template <class Ids, class Entry>
std::uint32_t intern(Ids& ids, const typename Ids::key_type& key, std::vector<Entry>& entries,
                     const Entry& entry) {
  const auto [found, added] = ids.try_emplace(key, static_cast<std::uint32_t>(entries.size()));
  if (added) entries.push_back(entry);
  return found->second;
}

}  // namespace

FunctionId CodeMap::intern_function(std::string_view name, std::string_view file) {
  const Function function{std::string(name), std::string(file)};
  return intern(function_ids_, function.file + '\n' + function.name, functions_, function);
}

CallPathId CodeMap::intern_call_path(CallPathId caller, FunctionId function) {
  const CallPathId path =
      intern(call_path_ids_, pair_key(caller, function), call_paths_, {caller, function});
  if (path == call_path_hashes_.size()) {
    call_path_hashes_.push_back(mix(caller == kNoCaller ? 0 : call_path_hashes_[caller],
                                    hash_text(functions_[function].name)));
  }
  return path;
}

LineId CodeMap::intern_line(FunctionId function, std::uint32_t number) {
  return intern(line_ids_, pair_key(function, number), lines_, {function, number});
}

SiteId CodeMap::intern_site(const Site& site) {
  return intern(site_ids_, mix(mix(hash_text(site.file), site.line), site.number), sites_, site);
}

Hash CodeMap::digest(const Trace& trace) const {
  Hash digest = 0;
  if (trace.sampled) return digest;
  for (const CallPathId path : trace.calls) digest = digest * 31 + call_path_hashes_[path];
  return digest;
}

std::vector<std::string> CodeMap::stack(CallPathId path) const {
  std::vector<std::string> names;
  for (; path != kNoCaller; path = call_paths_[path].caller) {
    names.push_back(functions_[call_paths_[path].function].name);
  }
  std::reverse(names.begin(), names.end());
  return names;
}

}  // namespace playprobe
