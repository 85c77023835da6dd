#include "playprobe/agents/agent.h"

#include <spdlog/fmt/fmt.h>

#include <array>

#include "playprobe/agents/archive/archive_agent.h"
#include "playprobe/agents/random.h"

namespace playprobe {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Agent> (*make)(std::uint64_t seed);
};

template <class Kind>
std::unique_ptr<Agent> make(std::uint64_t seed) {
  return std::make_unique<Kind>(seed);
}

constexpr std::array kAgents{
    Entry{"archive", make<ArchiveAgent>},
    Entry{"random", make<RandomAgent>},
};

}  // namespace

std::vector<std::string> agent_names() {
  std::vector<std::string> names;
  names.reserve(kAgents.size());
  for (const Entry& entry : kAgents) names.emplace_back(entry.name);
  return names;
}

std::unique_ptr<Agent> make_agent(std::string_view name, std::uint64_t seed) {
  for (const Entry& entry : kAgents) {
    if (entry.name == name) return entry.make(seed);
  }
  throw Error(fmt::format("there is no agent '{}'; choose one of: {}", name,
                          fmt::join(agent_names(), ", ")));
}

}  // namespace playprobe
