// Acts on what vetting finds, so that a job compares only what a game does repeatably.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "playprobe/verify/workers/repeatability.h"

namespace playprobe {

// Why a fact, or some text, is left out of all comparison.
struct Mask {
  std::string how;  // It was first seen to vary.
  Script script;    // On this.
  Both<bool> varies{};
};

class Determinism {
 public:
  explicit Determinism(WorkerPool& pool) : pool_(pool) {}

  // Vets each version until a run mode and masks are found under which it repeats. Throws an Error
  // if there are none.
  void establish();
  // The same on a script that did not replay. Says whether anything had to change.
  bool reconsider(const Script& script);

  const std::map<std::string, Mask>& masked() const { return masked_; }
  // The state from which vetting played, if resets are so slow that search should begin there.
  const std::optional<SharedState>& costly_start(Side side) const { return costly_starts_[side]; }
  const std::vector<std::string>& notices() const { return notices_; }

 private:
  bool settle(const std::function<Repeatability(Side)>& vet_side, bool first);
  bool act_on(Side side, const Repeatability& repeatability, bool first);
  void mask(Side side, const Repeatability& repeatability);
  void drop_covered_masks();

  WorkerPool& pool_;
  std::map<std::string, Mask> masked_;
  Both<int> rounds_of_text_masks_{};
  std::vector<std::string> notices_;
  Both<std::optional<SharedState>> costly_starts_;
  int unexplained_ = 0;
};

}  // namespace playprobe
