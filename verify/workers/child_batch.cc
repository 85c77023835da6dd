#include "playprobe/verify/workers/child_batch.h"

#include <spdlog/fmt/fmt.h>

#include <cerrno>
#include <cstring>
#include <deque>

#include "playprobe/envs/batch/cpu_batch.h"
#include "playprobe/envs/batch/outcome_rows.h"
#include "playprobe/runtime/bytes.h"
#include "playprobe/runtime/stopwatch.h"
#include "playprobe/verify/workers/disturbance.h"
#include "playprobe/verify/workers/process.h"

namespace playprobe {
namespace {

enum class BatchCall : std::uint8_t { kTrial, kMake, kReset, kStep, kLabel };

struct BatchAnswer {
  std::string bytes;
  std::vector<Suspect> suspects;
  std::optional<std::string> error;

  void serialize(auto& archive) { archive(bytes, suspects, error); }
};

// Calls `use(data, bytes)` for all that a row shows. A count comes before what it counts.
void for_each_field(const BatchShape& shape, const BatchBuffers& all, std::size_t row,
                    const auto& use) {
  const auto field = [&](auto* rows, std::size_t width, std::size_t used) {
    if (rows != nullptr) use(rows + row * width, used * sizeof *rows);
  };
  for (std::uint8_t* flags :
       {all.terminated, all.truncated, all.crashed, all.overflow, all.movers}) {
    field(flags, 1, 1);
  }
  field(all.seeds, 1, 1);
  field(all.reading_counts, 1, 1);
  field(all.call_counts, 1, 1);
  field(all.rewards, shape.seats, shape.seats);
  field(all.legal, shape.actions, shape.actions);
  field(all.frames, shape.frame_bytes(), shape.frame_bytes());
  field(static_cast<Reading*>(all.observations), shape.observation_size, all.reading_counts[row]);
  field(all.calls, shape.max_calls, all.call_counts[row]);
}

// Some instances, in whichever process this is.
class BatchServer {
 public:
  BatchServer(GameFactory make, const BatchOptions& options)
      : make_(std::move(make)), options_(options) {}

  std::string answer(BatchCall call, const std::string& given) {
    switch (call) {
      case BatchCall::kTrial:
        return plays_undisturbed(make_) ? "yes" : "";
      case BatchCall::kMake: {
        batch_ = wrap_in_batch(make_, options_);
        const BatchShape& s = batch_->shape();
        return to_bytes(s.actions, s.observation_size, s.max_calls, s.has_illegal_actions,
                        s.frame_height, s.frame_width, s.seats, s.parts);
      }
      case BatchCall::kLabel: {
        Labels labels;
        batch_->label(labels);
        return to_bytes(labels);
      }
      case BatchCall::kReset:
        batch_->reset(static_cast<Seed>(std::stoul(given)));
        break;
      case BatchCall::kStep:
        std::ranges::copy(given, reinterpret_cast<char*>(batch_->buffers().actions));
        batch_->step();
        break;
    }
    std::string rows;
    for (std::size_t row = 0; row < options_.size; ++row) {
      for_each_field(batch_->shape(), batch_->buffers(), row,
                     [&](const void* data, std::size_t size) {
                       rows.append(static_cast<const char*>(data), size);
                     });
    }
    return rows;
  }

 private:
  GameFactory make_;
  BatchOptions options_;
  std::unique_ptr<Batch> batch_;
};

[[noreturn]] void serve_batch(const BatchHost& host, const BatchOptions& options,
                              const Channel& channel) {
  BatchServer server(host.make_inside, options);
  while (const auto message = channel.receive()) {
    BatchAnswer answer;
    try {
      answer.bytes = server.answer(static_cast<BatchCall>(message->front()), message->substr(1));
    } catch (const std::exception& error) {
      answer.error = error.what();
    }
    answer.suspects = host.take_suspects();
    channel.send(to_bytes(answer));
  }
  _exit(0);
}

class BatchChild {
 public:
  BatchChild(const BatchHost& host, const BatchOptions& options)
      : host_(host), megabytes_(host.limits.memory_mb) {
    auto [ours, theirs] = Channel::make_pair();
    const pid_t id = host.host.fork();
    if (id < 0) throw Error(fmt::format("cannot fork: {}; try fewer --jobs", std::strerror(errno)));
    if (id == 0) {
      close(ours.number());
      serve_batch(host, options, theirs);
    }
    { const Channel closed = std::move(theirs); }
    process_.emplace(id, std::move(ours), kOwnLog);
  }

  // Nothing if it died, or took longer than that.
  std::optional<BatchAnswer> ask(BatchCall call, const std::string& given, double seconds) {
    const Stopwatch waited;
    BatchAnswer answer;
    try {
      from_bytes(
          process_->ask(static_cast<char>(call) + given, [&] { return waited.seconds() > seconds; },
                        {megabytes_, megabytes_}),
          answer);
    } catch (const GameCrash& crash) {
      death = crash.fault();
      return std::nullopt;
    }
    if (!answer.suspects.empty() && call != BatchCall::kTrial) {
      host_.add_suspects(std::move(answer.suspects));
    }
    return answer;
  }

  Fault death;

 private:
  const BatchHost& host_;
  std::uint64_t megabytes_;
  std::optional<Process> process_;
};

class ChildBatch final : public CpuBatch {
 public:
  ChildBatch(BatchHost host, const BatchOptions& options)
      : CpuBatch(options, {}), host_(std::move(host)), episodes_(options.size) {
    // A game that needs longer than this for the trial has little to gain.
    constexpr double kTrialSeconds = 2;
    const auto trial = BatchChild(host_, options).ask(BatchCall::kTrial, {}, kTrialSeconds);
    BatchShape shape{.size = options.size, .observation_type = ObservationType::kReading};
    for (const Part& part : parts()) {
      Group& group = groups_.emplace_back(options);
      group.options.size = part.end - part.begin;
      group.options.threads = 1;
      if (trial && !trial->bytes.empty()) group.child.emplace(host_, group.options);
      std::optional<std::string> made = ask(group, BatchCall::kMake, {}, group.options.size);
      from_bytes(made ? *made : set_apart(group), shape.actions, shape.observation_size,
                 shape.max_calls, shape.has_illegal_actions, shape.frame_height, shape.frame_width,
                 shape.seats, shape.parts);
    }
    allocate(shape);
  }

  std::optional<Function> function(FunctionKey /*key*/) const override { return std::nullopt; }

  void label(Labels& labels) const override {
    for (Group& group : groups_) {
      Labels own;
      if (const auto bytes = ask(group, BatchCall::kLabel, {}, 1)) from_bytes(*bytes, own);
      labels.names.merge(own.names);
      labels.texts.merge(own.texts);
    }
  }

 private:
  struct Group {
    explicit Group(const BatchOptions& all) : options(all) {}

    BatchOptions options;
    // It has one of these, or none just after its child has died.
    std::optional<BatchChild> child;
    std::optional<BatchServer> apart;
    Fault death;
    Seed seed = 0;
    bool must_reset = false;
  };

  struct Played {
    std::uint32_t begun = 0;  // Episodes.
    std::vector<std::uint32_t> actions;
  };

  // It is given a step's time, and as much again for each of `resets`.
  std::optional<std::string> ask(Group& group, BatchCall call, const std::string& given,
                                 std::uint32_t resets) const {
    if (group.apart) return group.apart->answer(call, given);
    if (!group.child) return std::nullopt;
    auto answer = group.child->ask(call, given, host_.limits.step_seconds * (1 + resets));
    if (answer && answer->error) throw Error(*answer->error);
    if (answer) return std::move(answer->bytes);
    group.death = group.child->death;
    group.child.reset();
    return std::nullopt;
  }

  std::string set_apart(Group& group) const {
    return group.apart.emplace(host_.make_apart, group.options).answer(BatchCall::kMake, {});
  }

  void reset_part(const Part& part) override {
    groups_[part.number].seed = seed() + part.begin;
    restart(part);
  }

  void restart(const Part& part) {
    Group& group = groups_[part.number];
    group.must_reset = false;
    for (std::uint32_t row = part.begin; row < part.end; ++row) episodes_[row] = {1, {}};
    const std::string seed = std::to_string(group.seed);
    std::optional<std::string> rows = ask(group, BatchCall::kReset, seed, group.options.size);
    if (!rows) set_apart(group);
    show(part, rows ? *rows : group.apart->answer(BatchCall::kReset, seed));
  }

  void step_part(const Part& part) override {
    Group& group = groups_[part.number];
    if (group.must_reset) return restart(part);
    const BatchBuffers& out = buffers();
    const std::size_t words = shape().action_words();
    std::uint32_t resets = 0;
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      Played& played = episodes_[row];
      if (out.terminated[row] != 0 || out.truncated[row] != 0) {
        played = {played.begun + 1, {}};
        ++resets;
      } else {
        std::copy_n(out.actions + row * words, words, std::back_inserter(played.actions));
      }
    }
    const std::string actions(reinterpret_cast<const char*>(out.actions + part.begin * words),
                              group.options.size * words * sizeof *out.actions);
    if (const auto rows = ask(group, BatchCall::kStep, actions, resets)) return show(part, *rows);

    bool explained = group.death.kind == FaultKind::kHang;  // All together may just be slow.
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      explained |= dies_again(episode_seed(group.seed, row - part.begin, episodes_[row].begun - 1),
                              episodes_[row].actions);
      std::fill_n(out.rewards + std::size_t{row} * shape().seats, shape().seats, 0.0F);
      out.truncated[row] = out.terminated[row] == 0;
      out.call_counts[row] = 0;
    }
    if (!explained) {  // So that the report lists it among what did not replay.
      Suspects suspects;
      suspects.add({.kind = Symptom::Kind::kFault, .fault = group.death}, 0, [&] {
        return Script{group.seed, {}};
      });
      host_.add_suspects(suspects.take_news());
    }
    group.seed = draw(group.seed, 0, 0) % (kFirstUnseenSeed - kMaxBatchSize);
    group.must_reset = true;
  }

  // The game's own watcher notes the fault.
  bool dies_again(Seed seed, std::vector<std::uint32_t>& actions) const {
    Vocabulary vocabulary;
    Outcome outcome;
    try {
      const std::unique_ptr<Game> game = host_.make_apart(vocabulary);
      game->reset(seed, outcome);
      const std::size_t steps = actions.size() / shape().action_words();
      for (std::size_t step = 0; step < steps && !outcome.over(); ++step) {
        if (shape().parts.empty() && !outcome.allows(actions[step])) break;
        step_row(*game, shape(), {.actions = actions.data()}, step, outcome);
      }
    } catch (const GameCrash& crash) {
      return crash.fault().fatal;
    }
    return false;
  }

  void show(const Part& part, std::string_view rows) const {
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      for_each_field(shape(), buffers(), row, [&](void* data, std::size_t size) {
        rows.remove_prefix(rows.copy(static_cast<char*>(data), size));
      });
    }
  }

  const BatchHost host_;
  mutable std::deque<Group> groups_;  // By part.
  std::vector<Played> episodes_;      // By row.
};

}  // namespace

std::unique_ptr<Batch> make_child_batch(BatchHost host, const BatchOptions& options) {
  return std::make_unique<ChildBatch>(std::move(host), options);
}

}  // namespace playprobe
