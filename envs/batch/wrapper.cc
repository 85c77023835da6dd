// A Batch made of ordinary Games.
#include <deque>

#include "playprobe/envs/batch/batch.h"
#include "playprobe/envs/batch/cpu_batch.h"
#include "playprobe/envs/batch/outcome_rows.h"

namespace playprobe {
namespace {

// What one game has, or all those of one part.
struct Shard {
  Vocabulary vocabulary;
  Outcome outcome;
  OutcomeRows rows{vocabulary};
};

struct Instance {
  Shard* shard = nullptr;
  std::unique_ptr<Game> game;
  std::uint32_t episodes = 0;
  std::uint32_t steps_left = 0;
  bool over = false;
};

class WrappedBatch final : public CpuBatch {
 public:
  WrappedBatch(const GameFactory& factory, const BatchOptions& options, Sense sense,
               Vocabularies vocabularies)
      : CpuBatch(options, {.parts_per_thread = 4}),
        tracing_(options.tracing),
        max_episode_steps_(options.max_episode_steps),
        stagger_(options.stagger) {
    if (options.device != Device::kCpu) {
      throw Error("only a built-in game played by keys can be batched on a GPU");
    }
    if (options.same_step) throw Error("only a built-in game by keys is reset in the same step");
    for (const Part& part : parts()) {
      for (std::uint32_t row = part.begin; row < part.end; ++row) {
        if (row == part.begin || vocabularies == Vocabularies::kApart) shards_.emplace_back();
        Shard& shard = shards_.back();
        Game& game = *instances_.emplace_back(Instance{&shard, factory(shard.vocabulary)}).game;
        game.watch(watching_for(options.frames ? Sense::kFrames : sense, tracing_));
        // The first game gives the shape, and a batch too large is refused before the rest exist.
        if (row != 0) continue;
        BatchShape shape =
            first_shape(game, shard.vocabulary, shard.outcome, options.size, options.by_parts);
        if (!tracing_) shape.max_calls = 0;
        allocate(shape);
      }
    }
  }

  void label(Labels& labels) const override {
    for (const Shard& shard : shards_) shard.rows.label(labels);
  }

  std::optional<Function> function(FunctionKey key) const override {
    for (const Shard& shard : shards_) {
      for (const Function& function : shard.vocabulary.code.functions()) {
        if (function_key(function.name, function.file) == key) return function;
      }
    }
    return std::nullopt;
  }

 private:
  void reset_part(const Part& part) override {
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      instances_[row].episodes = 0;
      instances_[row].over = true;
    }
    step_part(part);
  }

  void step_part(const Part& part) override {
    for (std::uint32_t row = part.begin; row < part.end; ++row) advance(row);
  }

  void advance(std::uint32_t row) {
    Instance& instance = instances_[row];
    Shard& shard = *instance.shard;
    const BatchBuffers& out = buffers();
    OutcomeRows::Event event{.reset = instance.over};
    try {
      if (event.reset) {
        instance.steps_left =
            EpisodePlan{seed(), max_episode_steps_, stagger_}.limit(row, instance.episodes);
        out.seeds[row] = episode_seed(seed(), row, instance.episodes++);
        instance.game->reset(out.seeds[row], shard.outcome);
      } else {
        --instance.steps_left;
        step_row(*instance.game, shape(), out, row, shard.outcome);
      }
    } catch (const GameCrash&) {
      event.crashed = true;
    }
    event.cut_short = instance.steps_left == 0;
    instance.over = shard.rows.write(shard.outcome, event, shape(), out, row);
  }

  const bool tracing_;
  const std::uint32_t max_episode_steps_;
  const bool stagger_;
  std::deque<Shard> shards_;  // Before the games, which they must outlive.
  std::vector<Instance> instances_;
};

}  // namespace

std::unique_ptr<Batch> wrap_in_batch(const GameFactory& factory, const BatchOptions& options,
                                     Sense sense, Vocabularies vocabularies) {
  return std::make_unique<WrappedBatch>(factory, options, sense, vocabularies);
}

}  // namespace playprobe
