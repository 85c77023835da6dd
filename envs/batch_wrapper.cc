// A Batch made of ordinary Games.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "playprobe/envs/batch.h"
#include "playprobe/envs/batch_cpu.h"

namespace playprobe {
namespace {

// What the games of one part share.
struct Shard {
  // A call path as a batch shows it. Keys come from names, so every shard agrees on them.
  Call call(CallPathId path) {
    const CodeMap& code = vocabulary.code;
    while (calls.size() <= path) {  // A path's caller was interned before it.
      const CallPath& next = code.call_paths()[calls.size()];
      const Function& function = code.functions()[next.function];
      calls.push_back(make_call(function_key(function.name, function.file),
                                next.caller == kNoCaller ? 0 : depth_of(calls[next.caller]) + 1));
    }
    return calls[path];
  }

  Vocabulary vocabulary;
  Outcome outcome;
  std::vector<Call> calls;  // By CallPathId.
};

struct Instance {
  std::unique_ptr<Game> game;
  std::uint32_t episodes = 0;
  std::uint32_t steps = 0;
  bool over = false;
};

class WrappedBatch final : public CpuBatch {
 public:
  WrappedBatch(const GameFactory& factory, const BatchOptions& options, const WrapOptions& wrap)
      : CpuBatch(options, Split{}),
        tracing_(options.tracing),
        max_episode_steps_(std::min(wrap.max_episode_steps, options.max_episode_steps)),
        shards_(parts().size()) {
    if (options.frames || options.device != Device::kCpu) {
      throw Error("only a built-in game played by keys can be batched with frames or on a GPU");
    }
    for (const Part& part : parts()) {
      for (std::uint32_t row = part.begin; row < part.end; ++row) {
        instances_.push_back({factory(shards_[part.number].vocabulary)});
        // The first game gives the shape, and a batch too large is refused before the rest exist.
        if (row == 0) allocate(shape_for(options, wrap));
      }
    }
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
  BatchShape shape_for(const BatchOptions& options, const WrapOptions& wrap) const {
    const std::uint32_t actions = shards_[0].vocabulary.listed_actions;
    if (actions == 0) throw Error("a batch numbers its actions, but this game lists none");
    return {options.size,          actions,        ObservationType::kFloat,
            wrap.observation_size, wrap.max_calls, /*has_illegal_actions=*/true};
  }

  void reset_part(const Part& part) override {
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      instances_[row].episodes = 0;
      instances_[row].over = true;
    }
    step_part(part);
  }

  void step_part(const Part& part) override {
    for (std::uint32_t row = part.begin; row < part.end; ++row) advance(shards_[part.number], row);
  }

  void advance(Shard& shard, std::uint32_t row) {
    Instance& instance = instances_[row];
    Outcome& outcome = shard.outcome;
    const BatchBuffers& out = buffers();
    const bool resets = instance.over;
    bool crashed = false;
    try {
      if (resets) {
        instance.steps = 0;
        out.seeds[row] = episode_seed(seed(), row, instance.episodes++);
        instance.game->reset(out.seeds[row], outcome);
      } else {
        ++instance.steps;
        instance.game->step(out.actions[row], outcome);
      }
    } catch (const GameCrash&) {
      crashed = true;
      outcome.facts.clear();
    }

    const bool stuck = !outcome.all_legal && outcome.legal.empty() && !outcome.facts[kTruncated];
    const bool terminated = crashed || outcome.facts[kDone] || stuck;
    instance.over = terminated || outcome.over() || instance.steps >= max_episode_steps_;
    const Value reward = outcome.facts[kReward];
    out.rewards[row] = resets || reward.is_text() ? 0.0F : static_cast<float>(reward.number());
    out.terminated[row] = terminated;
    out.truncated[row] = instance.over && !terminated;
    out.crashed[row] = crashed;

    const std::size_t size = shape().observation_size;
    observe_facts(outcome.facts, shard.vocabulary.facts,
                  {static_cast<float*>(out.observations) + row * size, size});
    write_legal(outcome, instance.over, row);
    if (resets || !tracing_) outcome.trace.clear();
    write_calls(shard, row);
  }

  void write_legal(const Outcome& outcome, bool over, std::size_t row) {
    const std::uint32_t actions = shape().actions;
    std::uint8_t* const legal = buffers().legal + row * actions;
    const bool any = over || outcome.all_legal;  // The action after the end is ignored.
    std::fill_n(legal, actions, any);
    if (any) return;
    for (const ActionId action : outcome.legal) {
      if (action < actions) legal[action] = 1;
    }
  }

  void write_calls(Shard& shard, std::size_t row) {
    const Trace& trace = shard.outcome.trace;
    const std::size_t count = std::min<std::size_t>(trace.calls.size(), shape().max_calls);
    Call* const calls = buffers().calls + row * shape().max_calls;
    for (std::size_t i = 0; i < count; ++i) calls[i] = shard.call(trace.calls[i]);
    buffers().call_counts[row] = static_cast<std::uint16_t>(count);
    buffers().overflow[row] = trace.overflow || count < trace.calls.size();
  }

  const bool tracing_;
  const std::uint32_t max_episode_steps_;
  std::deque<Shard> shards_;  // Before the games, which they must outlive.
  std::vector<Instance> instances_;
};

}  // namespace

std::unique_ptr<Batch> wrap_in_batch(const GameFactory& factory, const BatchOptions& options,
                                     const WrapOptions& wrap) {
  if (wrap.observation_size == 0 || wrap.max_episode_steps == 0) {
    throw Error("a batch's observation_size and max_episode_steps must each be at least 1");
  }
  if (wrap.max_calls > Trace::kMaxCalls) {
    throw Error(fmt::format("a trace holds at most {} calls: lower max_calls from {}",
                            Trace::kMaxCalls, wrap.max_calls));
  }
  return std::make_unique<WrappedBatch>(factory, options, wrap);
}

void observe_facts(const Facts& facts, const Names& names, std::span<float> observation) {
  std::fill(observation.begin(), observation.end(), 0.0F);
  for (const Fact& fact : facts.all()) {
    if (fact.id <= kTruncated) continue;
    const bool text = fact.value.is_text();
    const double amount = text ? 1 : fact.value.number();
    if (!(std::abs(amount) <= std::numeric_limits<float>::max())) continue;
    const Hash place = mix(names.hash(fact.id), text ? fact.value.hash() : 0);
    observation[place % observation.size()] += static_cast<float>(amount);
  }
}

}  // namespace playprobe
