// Plays recordings of the new version on a worker's own hybrid, and notes where the two differ.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "playprobe/envs/core/hazards.h"
#include "playprobe/envs/core/journal.h"
#include "playprobe/envs/core/snapshot_cache.h"
#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/search/player.h"
#include "playprobe/verify/search/step_comparison.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

class Replayer {
 public:
  Replayer(MaskedGame& game, Player& player, const WorkerOptions& options, Journal* journal);

  Replayed replay(const ReplayRequest& request);
  const std::string* snapshot_of_reset(Seed seed) { return own_states_.find(mix(0, seed)); }

 private:
  // Whose state the game is in.
  enum class Standing : std::uint8_t { kOwn, kRestored, kLost };

  void learn(const RecordedNames& names);
  bool follow(const Branch& branch);
  Standing arrive(const Branch& branch);
  bool regain(const Branch& branch, std::span<const Hash> keys);
  bool restore(const std::string& snapshot);
  Standing take(const Branch& branch, std::uint32_t move, Standing standing);
  void foresee(const Branch& branch, std::uint32_t move);
  bool step(ActionId action);
  bool survives(Journal::Call call, const std::function<void()>& work);
  void save(Hash key);
  StepView own_view(bool start);
  void suspect(Symptom symptom, const Branch& branch, std::uint32_t moves, bool restored);

  MaskedGame& game_;
  Player& player_;
  Journal* journal_;
  std::vector<std::string> names_;                // Of the recording's actions.
  std::vector<std::optional<ActionId>> actions_;  // Ours, by the recording's.
  std::size_t listed_actions_;
  SnapshotCache own_states_;
  std::unordered_set<Hash> parted_;  // The routes whose last step left the states different.
  Hazards hazards_;
  StepComparison comparison_;
  Suspects suspects_;
  int failed_restores_ = 0;  // In a row.

  const ReplayRequest* request_ = nullptr;
  Replayed result_;
  Hash key_ = 0;              // Of the route that the recording has reached.
  std::vector<Fact> theirs_;  // Its facts there, by id.
  StepView their_view_;
  Outcome now_;
  Facts before_;
  std::vector<Fault> faults_;
  std::vector<FactChange> changes_;
  std::vector<Fact> values_;
};

}  // namespace playprobe
