// Plays the other version's recordings on a worker's own version, and notes where they differ.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "playprobe/verify/comparison.h"
#include "playprobe/verify/lens.h"
#include "playprobe/verify/suspects.h"
#include "playprobe/verify/worker.h"

namespace playprobe {

class Replayer {
 public:
  // `reached` is called for each state reached, whose route is marked with its Alignment.
  Replayer(Side side, Lens& game, Driver& driver, Suspects& suspects,
           std::function<void()> reached);

  void replay(const ReplayRequest& request, Round& round);
  // Whether the versions differ from the very start, so that no state is kTogether.
  bool starts_apart() const { return starts_apart_; }
  // By id, whether the other version lacks an action.
  std::vector<bool> ours_alone() const;

 private:
  bool arrive(const Recording::Branch& branch, std::span<const Fact> start);
  void foresee(std::span<const Recording::Move> moves);
  bool follow(const Recording::Move& move, std::span<const Fact> changes,
              const std::vector<Fault>& faults);
  void compare(const std::string& action, StepView ours, StepView theirs,
               const std::vector<Fault>& their_faults);
  void suspect(const Symptom& symptom, const std::string* then = nullptr);

  template <class T>
  Both<T> both(T ours, T theirs) const {
    return side_ == kOld ? Both<T>{ours, theirs} : Both<T>{theirs, ours};
  }

  Side side_;
  Lens& game_;
  Driver& driver_;
  Suspects& suspects_;
  std::function<void()> reached_;
  Comparison comparison_;
  std::size_t listed_actions_ = 0;                // Of theirs.
  std::vector<std::optional<ActionId>> actions_;  // Ours, by theirs.
  // By the keys of their routes. They cannot know this themselves: we are the ones who compare.
  std::unordered_map<Hash, Alignment> parted_;
  Alignment alignment_ = kTogether;
  bool starts_apart_ = false;
  std::vector<ActionId> foreseen_;
  std::uint64_t unlike_calls_ = 0;
  std::vector<Fact> changes_;
};

}  // namespace playprobe
