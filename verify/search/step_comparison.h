// Follows two sides through the same actions, and says of each step how they differ.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "playprobe/envs/core/names.h"
#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

// What one side showed on one step, in its own fact ids.
struct StepView {
  std::span<const Fact> changes;  // The new values. At a start, all facts.
  Hash text = 0;
  Hash legal = 0;
  std::span<const Fault> faults;
};

class StepComparison {
 public:
  // Says what a side's fact ids stand for. Call again when it has more, or `anew` if others.
  void set_names(Side side, std::span<const std::string> names, bool anew = false);

  // Takes up play at a reset (with no action), or at a later state.
  std::optional<Symptom> start(const Both<StepView>& views);
  // A fact counts only on a step that changes it, so a standing difference is told once.
  std::optional<Symptom> step(const std::string& action, const Both<StepView>& views);

  // Whether the next step would start from the same state, as far as facts show. The reward is no
  // state, and a fact that one side has never shown says nothing of that side's.
  bool same_state() const;

  // The same, and neither side holds anything, since its reset, that the other has no fact for.
  bool same_things() const;
  // Says that this start was a reset.
  void note_reset();

 private:
  struct Entry {
    Both<bool> shown{};
    Both<Value> before{};
    Both<Value> now{};
    std::uint64_t touched_at = 0;
    bool set_by_reset = false;
  };

  Entry& touch(FactId id);
  std::vector<Gap> gaps();

  Names names_;
  Both<std::vector<FactId>> ids_;
  std::vector<Entry> facts_;
  std::vector<FactId> touched_;
  std::vector<FactId> differing_;  // Since the start. Some may agree again.
  std::uint64_t steps_ = 0;
  Hash legal_gap_ = 0;
};

}  // namespace playprobe
