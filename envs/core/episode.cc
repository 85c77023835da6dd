#include "playprobe/envs/core/episode.h"

#include "playprobe/runtime/bytes.h"
#include "playprobe/runtime/checksummed_file.h"

namespace playprobe {
namespace {

constexpr FileKind kEpisodes{"episodes", 1, "explore again to replace it"};

}  // namespace

NamedFacts named_facts(const Episode& episode, std::size_t step) {
  const Facts& facts = episode.steps.at(step).facts;
  NamedFacts named;
  for (const Fact& fact : facts.all()) named[episode.fact_names[fact.id]] = facts.literal(fact.id);
  return named;
}

std::vector<Function> call_stack(const Episode& episode, CallPathId path) {
  std::vector<Function> stack;
  for (; path != kNoCaller; path = episode.call_paths.at(path).caller) {
    stack.insert(stack.begin(), episode.functions.at(episode.call_paths.at(path).function));
  }
  return stack;
}

void save_episodes(const EpisodeFile& file, const std::filesystem::path& path) {
  write_sealed(kEpisodes, path, to_bytes(file));
}

EpisodeFile load_episodes(const std::filesystem::path& path) {
  EpisodeFile file;
  from_bytes(read_sealed(kEpisodes, path), file);
  return file;
}

}  // namespace playprobe
