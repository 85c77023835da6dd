// Writes a worker's search down as a Recording.
#pragma once

#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/recording.h"

namespace playprobe {

class Recorder {
 public:
  // Branches get a snapshot of their start where that is at hand. With `dense`, also on the way.
  Recorder(MaskedGame& game, bool dense) : game_(game), dense_(dense) {}

  // After each arrival and each step, with its faults and the edits that it ran.
  void note(Driver& driver, const std::vector<Fault>& faults, std::span<const std::uint32_t> edits);
  void mark_kept();

  std::size_t bytes() const { return bytes_; }
  Recording take();

 private:
  void add_snapshot(Driver& driver, Branch& branch);

  MaskedGame& game_;
  bool dense_;
  Recording recording_;
  std::vector<FactChange> changed_shapes_;
  std::size_t bytes_ = 0;
  std::int64_t snapshot_credit_ = 0;  // In bytes.
};

}  // namespace playprobe
