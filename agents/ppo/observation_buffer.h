// Keeps what a batch showed at each of several moments, as inputs for networks on the device.
#pragma once

#include "playprobe/agents/ppo/policy.h"

namespace playprobe::ppo {

// For each instance: the slots of a built-in game's bytes, from a copy of the lexicon. A byte that
// has none yet goes unseen, and is noted for the host to add.
struct EncodeBytes {
  static constexpr std::size_t kGrain = 512;
  static constexpr std::uint32_t kUnknown = ~0U;
  const std::uint8_t* observations;
  std::uint32_t width;
  const std::uint32_t* table;  // By place and byte, as is `wanted`.
  std::uint8_t* wanted;
  float unit;
  Feature* features;
  std::uint32_t* lengths;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    std::uint32_t length = 0;
    for (std::size_t first = 0; first < width; first += Lanes::kLanes) {
      const std::size_t place = first + lanes.lane();
      const std::uint32_t slot = place < width ? slot_at(i, place) : kUnknown;
      const LaneCount known = lanes.count(slot != kUnknown);
      if (slot != kUnknown) features[i * width + length + known.before] = {slot, unit};
      length += known.all;
    }
    if (lanes.lane() == 0) lengths[i] = length;
  }

  PLAYPROBE_HD std::uint32_t slot_at(std::size_t i, std::size_t place) const {
    const std::uint8_t byte = observations[i * width + place];
    if (byte == 0) return kUnknown;
    const std::uint32_t slot = table[place * 256 + byte];
    if (slot != kUnknown) return slot;
#ifdef __CUDA_ARCH__
    wanted[place * 256 + byte] = 1;
#else
    __atomic_store_n(wanted + place * 256 + byte, 1, __ATOMIC_RELAXED);
#endif
    return kUnknown;
  }
};

class ObservationBuffer {
 public:
  // The row of an instance is `moment * game.size + instance`. Only if `learning` do stats change.
  ObservationBuffer(Compute& compute, const BatchShape& game, std::uint32_t moments,
                    const Policy& policy, bool learning);

  void see(const BatchBuffers& buffers, std::uint32_t moment);
  // Gives slots to the bytes that had none. On a GPU it waits, so it is for once a rollout.
  void admit_new_bytes();

  Inputs at(std::uint32_t moment) const;
  // The same, but with plain values if the policy is a user's own network.
  Inputs for_policy(std::uint32_t moment) const;
  const ObservationStats& stats() const { return stats_; }

 private:
  bool reads_frames() const { return game_.frame_height != 0; }
  bool reads_bytes() const {
    return !reads_frames() && game_.observation_type == ObservationType::kByte;
  }
  void form_stats(const BatchBuffers& buffers);
  void encode_bytes(const BatchBuffers& buffers, std::size_t first);
  void fill_columns(const BatchBuffers& buffers, std::size_t instance, float* row);

  Compute& compute_;
  const BatchShape game_;
  const NetworkShape shape_;
  const bool learning_;
  const std::uint32_t width_;  // Features in a row.
  ObservationStats stats_;
  DeviceArray<Feature> features_;
  DeviceArray<std::uint32_t> lengths_;
  DeviceArray<std::uint32_t> table_;
  DeviceArray<std::uint8_t> wanted_;
  DeviceArray<std::uint8_t> frames_;
  DeviceArray<float> mean_frame_;
  DeviceArray<std::uint64_t> patch_keys_;
  DeviceArray<float> columns_;
  std::vector<std::uint32_t> host_table_;
};

}  // namespace playprobe::ppo
