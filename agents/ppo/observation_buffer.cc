#include "playprobe/agents/ppo/observation_buffer.h"

#include <utility>

#include "playprobe/models/networks/network_kernels.h"

namespace playprobe::ppo {

ObservationBuffer::ObservationBuffer(Compute& compute, const BatchShape& game,
                                     std::uint32_t moments, const Policy& policy, bool learning)
    : compute_(compute),
      game_(game),
      shape_(policy.shape.trunk),
      learning_(learning),
      width_(reads_frames() ? 0 : game.observation_size * (reads_bytes() ? 1 : 2)),
      stats_(policy.stats),
      features_(compute, std::size_t{moments} * game.size * width_),
      lengths_(compute, std::size_t{moments} * game.size),
      table_(compute, reads_bytes() ? std::size_t{width_} * 256 : 0),
      wanted_(compute, table_.size()),
      frames_(compute, lengths_.size() * game.frame_bytes()),
      mean_frame_(compute, game.frame_bytes()),
      patch_keys_(compute, lengths_.size() * shape_.patches()),
      columns_(compute, lengths_.size() * stats_.columns.capacity()),
      host_table_(table_.size()) {
  mean_frame_.write(stats_.mean_frame);
  for (std::uint32_t i = 0; i < host_table_.size(); ++i) {
    host_table_[i] = stats_.lexicon.slot(i / 256, i % 256, false).value_or(EncodeBytes::kUnknown);
  }
  table_.write(host_table_);
}

void ObservationBuffer::see(const BatchBuffers& buffers, std::uint32_t moment) {
  if (learning_ && !std::exchange(stats_.formed, true)) form_stats(buffers);
  const std::size_t first = std::size_t{moment} * game_.size;
  for (std::size_t i = 0; i < game_.size && columns_.size() != 0; ++i) {
    fill_columns(buffers, i, columns_.data() + (first + i) * stats_.columns.capacity());
  }
  if (reads_frames()) {
    compute_.each(std::size_t{game_.size} * shape_.patches(),
                  HashPatches{buffers.frames, game_.frame_height, game_.frame_width, shape_.patch,
                              shape_.patch_columns(), shape_.patches(),
                              patch_keys_.data() + first * shape_.patches()});
    return compute_.copy(frames_.data() + first * game_.frame_bytes(), buffers.frames,
                         game_.size * game_.frame_bytes());
  }
  if (reads_bytes()) return encode_bytes(buffers, first);
  const auto* const readings = static_cast<const Reading*>(buffers.observations);
  for (std::size_t i = 0; i < game_.size; ++i) {
    lengths_.data()[first + i] =
        stats_.lexicon.encode({readings + i * game_.observation_size, buffers.reading_counts[i]},
                              learning_, features_.data() + (first + i) * width_);
  }
}

void ObservationBuffer::fill_columns(const BatchBuffers& buffers, std::size_t instance,
                                     float* row) {
  const std::size_t place = instance * game_.observation_size;
  if (reads_bytes()) {
    std::copy_n(static_cast<const std::uint8_t*>(buffers.observations) + place, width_, row);
    return;
  }
  std::fill_n(row, stats_.columns.capacity(), 0.0F);
  for (const auto [name, code, amount] :
       std::span(static_cast<const Reading*>(buffers.observations) + place,
                 buffers.reading_counts[instance])) {
    // With no amount, it is a byte, the number 1, or the hash of a text.
    const bool text = amount == 0 && code > 0xffU;
    const float number = amount == 0 ? static_cast<float>(code) : amount;
    if (const auto column = stats_.columns.slot(name, text ? code : Lexicon::kAmount, learning_)) {
      row[*column] = text ? 1 : number;
    } else if (learning_ && !text) {
      throw Error(
          "the game shows more values than at its first reset, and a network of your own has no "
          "room for them: give it an observation() of a fixed size");
    }
  }
}

void ObservationBuffer::encode_bytes(const BatchBuffers& buffers, std::size_t first) {
  compute_.rows(game_.size,
                EncodeBytes{static_cast<const std::uint8_t*>(buffers.observations), width_,
                            table_.data(), wanted_.data(), stats_.lexicon.unit(),
                            features_.data() + first * width_, lengths_.data() + first});
}

void ObservationBuffer::admit_new_bytes() {
  const std::vector<std::uint8_t> wanted = wanted_.read();
  const std::uint32_t before = stats_.lexicon.size();
  for (std::uint32_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == 0 || host_table_[i] != EncodeBytes::kUnknown) continue;
    host_table_[i] = stats_.lexicon.slot(i / 256, i % 256, true).value_or(EncodeBytes::kUnknown);
  }
  if (stats_.lexicon.size() != before) table_.write(host_table_);
}

void ObservationBuffer::form_stats(const BatchBuffers& buffers) {
  if (reads_frames()) {
    constexpr std::uint32_t kEnough = 256;
    const std::uint32_t count = std::min(game_.size, kEnough);
    std::vector<std::uint8_t> frames(count * game_.frame_bytes());
    compute_.copy(frames.data(), buffers.frames, frames.size());
    std::vector<float>& mean = stats_.mean_frame;
    mean.assign(game_.frame_bytes(), 0);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      mean[i % mean.size()] += static_cast<float>(frames[i]) / static_cast<float>(count);
    }
    mean_frame_.write(mean);
  } else if (reads_bytes()) {
    encode_bytes(buffers, 0);
    admit_new_bytes();
    encode_bytes(buffers, 0);
    stats_.lexicon.expect(lengths_.read(1)[0]);
  } else {
    stats_.lexicon.expect(buffers.reading_counts[0]);
  }
}

Inputs ObservationBuffer::at(std::uint32_t moment) const {
  return {.count = game_.size,
          .first = moment * game_.size,
          .features = features_.data(),
          .lengths = lengths_.data(),
          .width = width_,
          .slots = stats_.lexicon.size(),
          .unit = reads_bytes() ? stats_.lexicon.unit() : 0,
          .frames = frames_.data(),
          .mean_frame = mean_frame_.data(),
          .patch_keys = patch_keys_.data()};
}

Inputs ObservationBuffer::for_policy(std::uint32_t moment) const {
  Inputs inputs = at(moment);
  inputs.values = columns_.data();
  if (inputs.values != nullptr) inputs.slots = stats_.columns.capacity();
  return inputs;
}

}  // namespace playprobe::ppo
