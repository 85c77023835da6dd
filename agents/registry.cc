#include "playprobe/agents/core/agent.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <utility>

#include "playprobe/agents/archive/archive_agent.h"
#include "playprobe/agents/baselines/genetic.h"
#include "playprobe/agents/baselines/random.h"
#include "playprobe/agents/core/trainer.h"

namespace playprobe {
namespace {

template <class Kind>
std::pair<std::string, AgentKind> without_settings(const char* name) {
  return {name, {[name](std::uint64_t seed, const AgentSetup& setup) {
            SettingsReader(name, setup.settings).finish();
            return std::make_unique<Kind>(seed);
          }}};
}

std::map<std::string, AgentKind, std::less<>>& registry() {
  static std::map<std::string, AgentKind, std::less<>> kinds{
      without_settings<ArchiveAgent>("archive"),
      without_settings<RandomAgent>("random"),
      {"ga", {[](std::uint64_t seed, const AgentSetup& setup) {
         return std::make_unique<GeneticAgent>(seed, read_genetic_options(setup.settings));
       }}},
  };
  return kinds;
}

const AgentKind& find_kind(std::string_view name) {
  const auto found = registry().find(name);
  if (found != registry().end()) return found->second;
  throw Error(fmt::format("there is no agent '{}'; choose one of: {}", name,
                          fmt::join(agent_names(), ", ")));
}

}  // namespace

void register_agent(const std::string& name, AgentKind kind) { registry()[name] = std::move(kind); }

std::vector<std::string> agent_names() {
  std::vector<std::string> names;
  names.reserve(registry().size());
  for (const auto& [name, kind] : registry()) names.push_back(name);
  return names;
}

std::unique_ptr<Agent> make_agent(std::string_view name, std::uint64_t seed,
                                  const AgentSetup& setup) {
  return find_kind(name).make(seed, setup);
}

std::unique_ptr<Trainer> make_trainer(std::string_view agent, const TrainingGame& training_game,
                                      const TrainingOptions& options) {
  const AgentKind& kind = find_kind(agent);
  if (!kind.train) throw Error(fmt::format("{} needs no training: give it to explore", agent));
  return kind.train(training_game, options);
}

}  // namespace playprobe
