#include "playprobe/verify/triage/finding.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include "playprobe/verify/oracles/oracles.h"

namespace playprobe {

std::string short_id(Hash id) { return fmt::format("{:06x}", id >> 40U); }

std::string list_few(std::vector<std::string> items, std::string_view separator) {
  constexpr std::size_t kNamed = 3;
  const std::size_t more = items.size() - std::min(items.size(), kNamed);
  items.resize(items.size() - more);
  return fmt::format("{}{}", fmt::join(items, separator),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string list_names(const std::set<std::string>& names) {
  std::vector<std::string> quoted;
  quoted.reserve(names.size());
  for (const std::string& name : names) quoted.push_back("`" + name + "`");
  return list_few(std::move(quoted));
}

std::vector<std::string> other_invariants(const Both<Episode>& episodes,
                                          const std::string& signature) {
  std::set<std::string> names;
  for (const Episode& episode : episodes) {
    for (const Step& step : episode.steps) names.insert(step.broken.begin(), step.broken.end());
  }
  std::erase_if(names,
                [&](const auto& name) { return invariant_fault(name).signature == signature; });
  return {names.begin(), names.end()};
}

}  // namespace playprobe
