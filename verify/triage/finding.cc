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

bool is_within_bounds(const Finding& finding, const Episode& episode) {
  static constexpr std::string_view kPlus = " + ";
  if (episode.crash) return false;
  if (episode.length() < finding.script.actions.size()) return true;
  const auto excess = [facts = named_facts(episode, episode.length())](const auto& bound) {
    const std::string sum = fmt::format("{0}{1}{0}", kPlus, bound.first);
    double total = 0;
    for (const auto& [name, literal] : facts) {
      const Value value = Value::of(literal);
      if (!value.is_text() && sum.find(fmt::format("{0}{1}{0}", kPlus, name)) != std::string::npos)
        total += value.number();
    }
    return same(Value::real(total), Value::real(bound.second)) ? 0 : total - bound.second;
  };
  return std::ranges::all_of(finding.at_least,
                             [&](const auto& bound) { return excess(bound) >= 0; }) &&
         std::ranges::all_of(finding.at_most,
                             [&](const auto& bound) { return excess(bound) <= 0; });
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
