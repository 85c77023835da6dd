// Makes a Batch on the CPU, played by keys, from a built-in game's Spec (see flat_step.h).
#pragma once

#include <cstring>
#include <vector>

#include "playprobe/envs/batch/cpu_batch.h"
#include "playprobe/envs/batch/step.h"
#include "playprobe/instrumentation/scopes/scope_decoder.h"

namespace playprobe {

template <class Spec>
class FlatBatch final : public CpuBatch {
 public:
  FlatBatch(const typename Spec::Rules& rules, const BatchOptions& options)
      : CpuBatch(options, kSplit),
        rules_(rules),
        tracing_(options.tracing),
        max_steps_(options.max_episode_steps),
        stagger_(options.stagger) {
    allocate(flat_shape<Spec>(options), sizeof(FlatInstance<Spec>) + sizeof(World));
    instances_.resize(options.size);
    worlds_.resize(options.size);
    keep(std::as_writable_bytes(std::span(instances_)));
    keep(std::as_writable_bytes(std::span(worlds_)));
  }

  std::optional<Frame> frame(std::uint32_t row) override {
    check_row(shape(), row);
    return Canvas<Spec>::frame(rules_, instances_[row].state);
  }

  BatchState state() override { return kept_state(); }
  void restore(const BatchState& state) override { restore_kept(state); }

  std::optional<Function> function(FunctionKey key) const override { return scoped_function(key); }

 private:
  using View = typename Spec::View;
  using World = typename Spec::World;

  // With this grain no two parts share a cache line, even of a buffer of bytes.
  static constexpr Split kSplit = {.grain = 64, .parts_per_thread = 16};

  void reset_part(const Part& part) override {
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      instances_[row].episodes = 0;
      begin_episode(rules_, instances_[row], worlds_[row], {seed(), max_steps_, stagger_},
                    buffers(), row);
      observe(instances_[row].state, buffers(), row);
    }
    paint(part);
  }

  void step_part(const Part& part) override {
    tracing_ ? play<Tracer<Spec::kMaxCalls>>(part) : play<NoTracer>(part);
    paint(part);
  }

  static void observe(const View& view, const BatchBuffers& out, std::uint32_t row) {
    std::memcpy(static_cast<View*>(out.observations) + row, &view, sizeof view);
  }

  void paint(const Part& part) const {
    const BatchBuffers& out = buffers();
    if (out.frames == nullptr) return;
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      const std::size_t place = row * Canvas<Spec>::kBytes;
      Canvas<Spec>::paint(rules_, instances_[row].state, out.frames + place);
      if (out.ended == nullptr || out.ended[row] == 0) continue;
      Canvas<Spec>::paint(rules_, static_cast<const View*>(out.final_observations)[row],
                          out.final_frames + place);
    }
  }

  // With the whole step inlined, the tracer and the result live in registers. The copies are
  // local because a store of one byte could otherwise have changed any member.
  template <class AnyTracer>
  [[gnu::flatten, gnu::noinline]] void play(Part part) {
    const BatchBuffers out = buffers();
    const EpisodePlan plan = {seed(), max_steps_, stagger_};
    FlatInstance<Spec>* const instances = instances_.data();
    World* const worlds = worlds_.data();
    for (std::uint32_t row = part.begin; row < part.end; ++row) {
      advance<Spec, AnyTracer>(rules_, instances[row], worlds[row], plan, out, row);
      observe(instances[row].state, out, row);
    }
  }

  const typename Spec::Rules rules_;
  const bool tracing_;
  const std::uint32_t max_steps_;
  const bool stagger_;
  std::vector<FlatInstance<Spec>> instances_;
  std::vector<World> worlds_;
};

}  // namespace playprobe
