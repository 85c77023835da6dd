#include "playprobe/agents/ppo/count_bonus.h"

namespace playprobe::ppo {
namespace {

// Counts that were kept for other cells say nothing of these.
std::vector<double> fitted(std::vector<double> episodes, const NetworkShape& sees) {
  const std::size_t cells = sees.reads_frames() ? PayForSights::kPatchCells : sees.slots;
  if (episodes.size() != cells) episodes.assign(cells, 0);
  return episodes;
}

float worth_after(double episodes) { return 1 / std::sqrt(1 + static_cast<float>(episodes)); }

}  // namespace

CountBonus::CountBonus(Compute& compute, const BatchShape& game, const NetworkShape& sees,
                       std::vector<double> episodes)
    : compute_(compute),
      patches_(sees.patches()),
      episodes_(fitted(std::move(episodes), sees)),
      words_(static_cast<std::uint32_t>(episodes_.size() / 32 + 1)),
      host_worth_(episodes_.size()),
      worth_(compute, episodes_.size()),
      visits_(compute, episodes_.size()),
      seen_(compute, std::size_t{game.size} * words_) {
  std::ranges::transform(episodes_, host_worth_.begin(), worth_after);
  worth_.write(host_worth_);
}

void CountBonus::arrive(const BatchBuffers& buffers, const Inputs& inputs, float* paid) {
  const Cells cells{worth_.data(), visits_.data()};
  compute_.rows(inputs.count,
                PayForSights{buffers, inputs, patches_, cells, seen_.data(), words_, paid});
}

void CountBonus::revalue() {
  const std::vector<std::uint32_t> visits = visits_.read();
  for (std::size_t cell = 0; cell < visits.size(); ++cell) {
    if (visits[cell] != 0) host_worth_[cell] = worth_after(episodes_[cell] += visits[cell]);
  }
  worth_.write(host_worth_);
  visits_.clear();
}

}  // namespace playprobe::ppo
