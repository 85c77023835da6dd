#include "playprobe/verify/jobs/lost_actions.h"

#include <spdlog/fmt/fmt.h>

#include "playprobe/verify/triage/finding.h"

namespace playprobe {

std::optional<std::string> on_lost_actions(const JobOptions& options, const GameInfo& game) {
  if (!options.aims || game.free_text || game.actions.empty()) return std::nullopt;
  std::set<std::string> lost;
  for (const Script& script : options.aims->openings)
    lost.insert(script.actions.begin(), script.actions.end());
  for (const std::string& action : game.actions) lost.erase(action);
  if (lost.empty()) return std::nullopt;
  return fmt::format(
      "Earlier play uses {}, which the game does not have, so search left those steps out. If an "
      "action was renamed, map old to new under [renames] in playprobe.toml.",
      list_names(lost));
}

}  // namespace playprobe
