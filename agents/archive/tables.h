// Two lossy tables of fixed size, for statistics about things that a game can make without end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "playprobe/runtime/hash.h"

namespace playprobe {

// A count per key. A key that collides with another takes its place and starts from zero.
class Tally {
 public:
  explicit Tally(unsigned bits) : slots_(std::size_t{1} << bits) {}

  std::uint32_t& operator[](Hash key) {
    Slot& slot = slots_[key & (slots_.size() - 1)];
    const auto check = static_cast<std::uint32_t>(key >> 32U);
    if (slot.check != check) slot = {check, 0};
    return slot.count;
  }

 private:
  struct Slot {
    std::uint32_t check = 0;
    std::uint32_t count = 0;
  };

  std::vector<Slot> slots_;
};

// The keys seen so far, one bit each. It forgets them all before too many new keys look old.
class SeenKeys {
 public:
  explicit SeenKeys(unsigned bits) : words_(std::size_t{1} << (bits - 6)) {}

  // True if the key is new.
  bool add(Hash key) {
    std::uint64_t& word = words_[(key >> 6U) & (words_.size() - 1)];
    const std::uint64_t bit = std::uint64_t{1} << (key & 63U);
    if ((word & bit) != 0) return false;
    word |= bit;
    if (++size_ > words_.size() * kMostBitsPerWord) {
      std::fill(words_.begin(), words_.end(), 0);
      size_ = 0;
    }
    return true;
  }

 private:
  static constexpr std::size_t kMostBitsPerWord = 8;

  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

}  // namespace playprobe
