#include "playprobe/verify/search/backlog.h"

namespace playprobe {

std::vector<Stretch> stretches_of(Recording recording) {
  const auto names = std::make_shared<const RecordedNames>(std::move(recording.names));
  std::vector<Stretch> stretches;
  stretches.reserve(recording.branches.size());
  for (Branch& branch : recording.branches) {
    stretches.push_back({std::make_shared<const Branch>(std::move(branch)), names});
  }
  return stretches;
}

std::vector<Recording> recordings_of(std::span<const Stretch> stretches, bool with_snapshots) {
  std::vector<Recording> recordings;
  const RecordedNames* names = nullptr;
  for (const Stretch& stretch : stretches) {
    if (std::exchange(names, stretch.names.get()) != stretch.names.get())
      recordings.push_back({*names, {}});
    const Branch& whole = *stretch.branch;
    Branch& branch = recordings.back().branches.emplace_back(
        Branch{whole.seed, whole.route, whole.moves, whole.facts, whole.faults});
    if (with_snapshots) branch.snapshots = whole.snapshots;
  }
  return recordings;
}

void Backlog::push_back(Stretch stretch) {
  again_ += stretch.again ? 1 : 0;
  steps_ += stretch.branch->steps();
  bytes_ += stretch.branch->bytes();
  stretches_.push_back(std::move(stretch));
}

void Backlog::push_front(Stretch stretch) {
  again_ += stretch.again ? 1 : 0;
  steps_ += stretch.branch->steps();
  bytes_ += stretch.branch->bytes();
  stretches_.push_front(std::move(stretch));
}

std::vector<Stretch> Backlog::take(std::uint64_t steps,
                                   const std::function<bool(const Branch&)>& urgent) {
  std::vector<Stretch> taken;
  const std::uint64_t before = steps_;
  const auto full = [&] { return before - steps_ >= steps; };
  const auto pull = [&](const Stretch& stretch) {
    again_ -= stretch.again ? 1 : 0;
    steps_ -= stretch.branch->steps();
    bytes_ -= stretch.branch->bytes();
    taken.push_back(stretch);
    return true;
  };
  if (urgent && steps_ > steps) {
    std::erase_if(stretches_,
                  [&](const Stretch& one) { return !full() && urgent(*one.branch) && pull(one); });
  }
  for (; !stretches_.empty() && !full(); stretches_.pop_front()) pull(stretches_.front());
  return taken;
}

void Backlog::thin_out(std::size_t bytes) {
  while (bytes_ > bytes && stretches_.size() > 1) {
    const Backlog whole = std::exchange(*this, {});
    for (std::size_t i = 0; i < whole.stretches_.size(); i += 2) push_back(whole.stretches_[i]);
  }
}

}  // namespace playprobe
