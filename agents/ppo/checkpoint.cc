#include "playprobe/agents/ppo/checkpoint.h"

#include <spdlog/fmt/fmt.h>

#include "playprobe/runtime/bytes.h"
#include "playprobe/runtime/checksummed_file.h"

namespace playprobe::ppo {
namespace {

constexpr FileKind kCheckpoints{"PPO weights", 2, "restore it from a copy, or train again"};

// Format 1 had no memory, no actions in parts, no network of the user's and no labels.
struct FirstPolicy : Policy {
  void serialize(auto& archive) {
    archive(shape.trunk, seed, stats.lexicon, stats.mean_frame, stats.formed, network.trunk);
  }
};

Checkpoint from_first_format(std::string bytes) {
  Checkpoint stored;
  FirstPolicy latest;
  std::optional<FirstPolicy> best;
  from_bytes(std::move(bytes), stored.game, stored.actions, stored.settings, stored.steps, latest,
             stored.latest.returns, stored.latest.curiosity, stored.latest.longest_episode, best,
             stored.best_score);
  stored.latest.policy = static_cast<Policy&&>(latest);
  if (best) stored.best = static_cast<Policy&&>(*best);
  // It may have been trained with curiosity for code, which is gone. Counting stands in for that
  // alone.
  if (const auto kinds = stored.settings.find("curiosity"); kinds != stored.settings.end()) {
    std::string kept;
    for (const std::string_view kind : {"count", "rnd", "icm"}) {
      if (kinds->second.find(kind) != std::string::npos) kept += fmt::format(",{}", kind);
    }
    if (kinds->second.find("code") != std::string::npos) {
      kinds->second = kept.empty() ? "count" : kept.substr(1);
    }
  }
  return stored;
}

std::string describe(std::uint32_t height, std::uint32_t width) {
  return height == 0 ? "values" : fmt::format("frames of {} by {}", width, height);
}

// The name of a setting that the stored model was built by, and that is now given another value.
const char* altered_setting(const Checkpoint& stored, const AgentSettings& settings) {
  const Options wanted = read_options(settings, Pace::kCheap);
  const Policy& policy = stored.latest.policy;
  const NetworkShape& shape = policy.shape.trunk;
  if (wanted.observe != read_options(stored.settings, Pace::kCheap).observe) return "observe";
  if (settings.contains("hidden") && wanted.hidden != policy.shape.hidden()) return "hidden";
  if (settings.contains("memory") && wanted.memory != policy.shape.memory) return "memory";
  if (!policy.parts.empty() && !wanted.by_parts()) {
    return wanted.curious_by("icm") ? "curiosity" : "actions";
  }
  if (!shape.reads_frames()) return nullptr;
  if (settings.contains("channels") && wanted.channels != shape.channels) return "channels";
  return settings.contains("patch") && wanted.patch != shape.patch ? "patch" : nullptr;
}

}  // namespace

void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  write_sealed(kCheckpoints, path, to_bytes(checkpoint));
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  int format = 0;
  std::string bytes = read_sealed(kCheckpoints, path, &format);
  if (format == 1) return from_first_format(std::move(bytes));
  Checkpoint checkpoint;
  from_bytes(std::move(bytes), checkpoint);
  return checkpoint;
}

Checkpoint load_checkpoint(const AgentSetup& setup) {
  Checkpoint checkpoint = read_checkpoint(setup.model);
  if (checkpoint.game != setup.game) {
    throw Error(fmt::format("{} was trained on {}, not on {}: train a model for this game",
                            setup.model, checkpoint.game, setup.game));
  }
  if (const bool given = setup.settings.contains("network");
      given == checkpoint.latest.policy.own_input.empty()) {
    throw Error(setup.model + (given ? " was trained with no --network: leave that out"
                                     : " holds the weights of a network of your own, and none of "
                                       "its code: give the same --network again"));
  }
  AgentSettings settings = setup.settings;
  settings.insert(checkpoint.settings.begin(), checkpoint.settings.end());
  if (const char* const name = altered_setting(checkpoint, settings)) {
    throw Error(fmt::format(
        "{} has another shape than {}={} asks for: leave that out, or train a new model",
        setup.model, name, settings[name]));
  }
  checkpoint.settings = std::move(settings);
  return checkpoint;
}

void check_fit(const Checkpoint& checkpoint, const std::vector<std::string>& actions,
               const BatchShape& game, const Observation& first) {
  if (checkpoint.actions != actions) {
    const auto [stored, now] = std::ranges::mismatch(checkpoint.actions, actions);
    const auto name = [](auto place, const auto& all) {
      return place == all.end() ? "nothing" : "'" + *place + "'";
    };
    throw Error(fmt::format(
        "the model was made for other actions: as number {} it has {}, and this version of the "
        "game has {}. Train a model on this version",
        now - actions.begin() + 1, name(stored, checkpoint.actions), name(now, actions)));
  }
  if (checkpoint.latest.policy.parts != game.parts) {
    throw Error(
        "the model was made for actions of other parts than this version of the game takes. Train "
        "a model on it");
  }
  const NetworkShape& shape = checkpoint.latest.policy.shape.trunk;
  if (shape.frame_height != game.frame_height || shape.frame_width != game.frame_width) {
    throw Error(fmt::format(
        "the model was made for {}, and this version of the game shows {}. Train a model on it",
        describe(shape.frame_height, shape.frame_width),
        describe(game.frame_height, game.frame_width)));
  }
  // A Python game's observation comes with one more reading, which stands for its arrays' shapes.
  Lexicon known = checkpoint.latest.policy.stats.lexicon;
  for (const Reading& reading : first.readings) {
    if (reading.name != reading_name("shape")) continue;
    if (known.size() == 0 || known.slot(reading.name, reading.code, /*learning=*/false)) return;
    throw Error(
        "the model was made for an observation of another shape than this version of the game "
        "shows. Train a model on it");
  }
}

}  // namespace playprobe::ppo
