// Recorded play that waits to be replayed.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>

#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// One branch of a recording. Copies share it.
struct Stretch {
  std::shared_ptr<const Branch> branch;
  std::shared_ptr<const RecordedNames> names;
  bool again = false;  // An earlier reference could not follow it.
};

std::vector<Stretch> stretches_of(Recording recording);
std::vector<Recording> recordings_of(std::span<const Stretch> stretches, bool with_snapshots);

class Backlog {
 public:
  void push_back(Stretch stretch);
  void push_front(Stretch stretch);
  // About so many steps: first those that are `urgent`, then the oldest.
  std::vector<Stretch> take(std::uint64_t steps,
                            const std::function<bool(const Branch&)>& urgent = {});
  // Drops every other stretch for as long as there is more than this.
  void thin_out(std::size_t bytes);

  const std::deque<Stretch>& all() const { return stretches_; }
  bool has_again() const { return again_ > 0; }
  bool empty() const { return stretches_.empty(); }
  std::uint64_t steps() const { return steps_; }
  std::size_t bytes() const { return bytes_; }

 private:
  std::deque<Stretch> stretches_;
  std::size_t again_ = 0;
  std::uint64_t steps_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace playprobe
