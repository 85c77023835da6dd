#include "playprobe/envs/registry.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <array>

#include "playprobe/envs/batch/flat_batch.h"
#include "playprobe/envs/builtin/blockworld/commands.h"
#include "playprobe/envs/builtin/blockworld/display.h"
#include "playprobe/envs/builtin/flat_game.h"
#include "playprobe/envs/builtin/kitchen/commands.h"
#include "playprobe/envs/builtin/kitchen/display.h"
#include "playprobe/envs/builtins.h"
#include "playprobe/envs/cuda_batch.h"

namespace playprobe {
namespace {

constexpr std::string_view kKeysSuffix = ":keys";
constexpr std::string_view kCleanSuffix = "-clean";

struct Version {
  int number = 0;
  BugSet bugs = kNoBugs;
};

struct Builtin {
  std::string_view name;
  int versions;
  GameFactory (*game)(Version, Controls);
  std::unique_ptr<Batch> (*batch)(Version, const BatchOptions&);
};

template <class Spec>
constexpr Builtin builtin() {
  return {
      Spec::kName,
      Spec::kVersions,
      [](Version version, Controls controls) -> GameFactory {
        return [rules = Spec::rules(version.number, version.bugs), controls](Vocabulary& names) {
          return std::make_unique<FlatGame<Spec>>(rules, controls, names);
        };
      },
      [](Version version, const BatchOptions& options) -> std::unique_ptr<Batch> {
        return std::make_unique<FlatBatch<Spec>>(Spec::rules(version.number, version.bugs),
                                                 options);
      },
  };
}

constexpr auto kBuiltins =
    std::apply([](auto... specs) { return std::array{builtin<decltype(specs)>()...}; }, Builtins());

std::string_view without(std::string_view text, std::string_view suffix) {
  return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text;
}

const Builtin& find_game(std::string_view name) {
  for (const Builtin& game : kBuiltins) {
    if (game.name == without(name, kKeysSuffix)) return game;
  }
  throw Error(fmt::format("there is no built-in game '{}': choose from {}", name,
                          fmt::join(builtin_names(), ", ")));
}

Version find_version(const Builtin& game, std::string_view version) {
  for (int number = 1; number <= game.versions; ++number) {
    if (std::to_string(number) == without(version, kCleanSuffix)) {
      return {number, version.ends_with(kCleanSuffix) ? kNoBugs : kAllBugs};
    }
  }
  const std::vector<std::string> choices = builtin_versions(game.name);
  throw Error(fmt::format("{} has no version '{}': choose from {}, {}{}", game.name, version,
                          fmt::join(choices, ", "), fmt::join(choices, "-clean, "), kCleanSuffix));
}

}  // namespace

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const Builtin& game : kBuiltins) {
    names.emplace_back(game.name);
    names.push_back(std::string(game.name).append(kKeysSuffix));
  }
  return names;
}

std::vector<std::string> builtin_versions(std::string_view name) {
  std::vector<std::string> versions(find_game(name).versions);
  for (std::size_t i = 0; i < versions.size(); ++i) versions[i] = std::to_string(i + 1);
  return versions;
}

GameFactory builtin_game(std::string_view name, std::string_view version) {
  const Builtin& game = find_game(name);
  return game.game(find_version(game, version),
                   name.ends_with(kKeysSuffix) ? Controls::kKeys : Controls::kCommands);
}

std::unique_ptr<Batch> builtin_batch(std::string_view name, std::string_view version,
                                     const BatchOptions& options) {
  if (!name.ends_with(kKeysSuffix)) {
    return wrap_in_batch(builtin_game(name, version), options, Sense::kState,
                         Vocabularies::kShared);
  }
  const Builtin& game = find_game(name);
  const Version found = find_version(game, version);
  if (options.device == Device::kCpu) return game.batch(found, options);
  if (const auto reason = why_no_cuda()) {
    throw Error("cannot run on cuda, because " + *reason + ". The cpu device needs no GPU");
  }
  return cuda_batch(game.name, found.number, found.bugs, options);
}

}  // namespace playprobe
