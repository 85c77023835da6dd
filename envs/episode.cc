#include "playprobe/envs/episode.h"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <fstream>

#include "playprobe/envs/bytes.h"

namespace playprobe {
namespace {

// A file is this line, the format's number on a line, a checksum on a line, and cereal's bytes.
constexpr std::string_view kMagic = "playprobe episodes";
constexpr int kFormat = 1;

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
  const std::string bytes = to_bytes(file);
  const std::filesystem::path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << kMagic << '\n' << kFormat << '\n' << hash_text(bytes) << '\n' << bytes;
  stream.close();
  std::error_code error;
  if (stream) std::filesystem::rename(draft, path, error);
  if (!stream || error) {
    std::filesystem::remove(draft, error);
    throw Error(fmt::format("cannot write {}; check that its folder is writable and has room",
                            path.string()));
  }
}

EpisodeFile load_episodes(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw Error(fmt::format("cannot open {}; check the path", path.string()));
  std::string magic(kMagic.size(), '\0');
  int format = 0;
  Hash checksum = 0;
  stream.read(magic.data(), static_cast<std::streamsize>(magic.size())) >> format >> checksum;
  if (magic != kMagic) throw Error(fmt::format("{} is not a file of episodes", path.string()));
  if (format > kFormat) {
    throw Error(fmt::format("{} has format {}, and this release reads up to {}; upgrade playprobe",
                            path.string(), format, kFormat));
  }
  std::ostringstream rest;
  rest << stream.ignore().rdbuf();
  if (hash_text(rest.view()) != checksum) {
    throw Error(
        fmt::format("{} is cut short or damaged; explore again to replace it", path.string()));
  }
  EpisodeFile file;
  from_bytes(std::move(rest).str(), file);
  return file;
}

}  // namespace playprobe
