#include "playprobe/agents/ca2/imports.h"

#include <set>

#include "playprobe/envs/batch/step.h"

namespace playprobe::ca2 {
namespace {

// For each function. Demonstrations are the latest so many, and others the shortest.
constexpr std::size_t kMostShrunk = 1024;
constexpr std::size_t kMostUnshrunk = 64;
constexpr Seed kExamSeeds = 65'536;

struct Offers {
  std::vector<Import> shrunk;
  std::multimap<std::size_t, Way> unshrunk;  // By length.
};

void read_demonstrations(const Dataset& data, std::map<std::string, Offers>& offers) {
  for (std::size_t number = data.episodes().size(); number-- > 0;) {
    const Dataset::EpisodeRow& episode = data.episodes()[number];
    std::vector<Import>& shrunk = offers[data.functions()[episode.goal]].shrunk;
    if (shrunk.size() < kMostShrunk) shrunk.push_back({data.way(episode), true});
  }
}

void read_episode(const Episode& episode, std::map<std::string, Offers>& offers) {
  const Script script = script_of(episode);
  if (script.seed >= kFirstUnseenSeed && script.seed < kFirstUnseenSeed + kExamSeeds) return;
  std::set<FunctionId> entered;
  for (std::size_t step = 1; step < episode.steps.size(); ++step) {
    for (const CallPathId path : episode.steps[step].trace.calls) {
      const FunctionId function = episode.call_paths.at(path).function;
      if (!entered.insert(function).second) continue;
      const std::string goal = key_of(episode.functions.at(function));
      auto& ways = offers[goal].unshrunk;
      const Way way{prefix(script, step), goal};
      if (std::ranges::any_of(ways, [&](auto& each) { return each.second.script == way.script; })) {
        continue;
      }
      ways.emplace(step, way);
      if (ways.size() > kMostUnshrunk) ways.erase(std::prev(ways.end()));
    }
  }
}

}  // namespace

std::deque<Import> read_imports(const std::vector<std::string>& sources) {
  std::map<std::string, Offers> offers;
  for (const std::string& source : sources) {
    if (std::filesystem::is_directory(source)) {
      read_demonstrations(Dataset(source), offers);
    } else {
      for (const Episode& episode : load_episodes(source).episodes) read_episode(episode, offers);
    }
  }
  std::multimap<std::size_t, Import> turns;
  for (auto& [goal, offer] : offers) {
    std::size_t turn = 0;
    for (Import& import : offer.shrunk) turns.emplace(turn++, std::move(import));
    turn = 0;
    for (auto& [length, way] : offer.unshrunk) turns.emplace(turn++, Import{std::move(way)});
  }
  std::deque<Import> imports;
  for (auto& [turn, import] : turns) imports.push_back(std::move(import));
  return imports;
}

}  // namespace playprobe::ca2
