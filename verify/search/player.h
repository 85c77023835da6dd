// Plays scripts in a worker and writes down everything the game shows.
#pragma once

#include "playprobe/envs/core/journal.h"
#include "playprobe/envs/core/snapshot_cache.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

class Player {
 public:
  Player(MaskedGame& game, Journal* journal) : game_(game), journal_(journal) {}

  Played play(const PlayRequest& request);
  const std::string* snapshot_of_reset(Seed seed) { return resets_.find(seed); }

 private:
  static constexpr std::size_t kResetBytes = std::size_t{16} << 20U;

  Played play_once(const PlayRequest& request);
  std::optional<std::string> write_save();
  void reload(const PlayRequest& request);
  void begin(const PlayRequest& request);
  void foresee(const PlayRequest& request, std::size_t turn);
  void note_step(const PlayRequest& request, std::string action, Played& played);

  MaskedGame& game_;
  Journal* journal_;
  Outcome outcome_;
  SnapshotCache resets_{kResetBytes};
};

}  // namespace playprobe
