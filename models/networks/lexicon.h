// Turns Readings into a network's inputs, giving each thing a slot when it is first seen.
//
// A reading switches on the slot of its name and code together, so that "holding a plate" or "3
// logs" has weights of its own. Its amount, standardised, goes to one more slot for the name.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "playprobe/envs/core/observation.h"
#include "playprobe/models/networks/inputs.h"

namespace playprobe {

class Lexicon {
 public:
  // Once it is full, or a name has had this many codes, what is new goes unseen.
  static constexpr std::uint32_t kMaxCodes = 256;
  static constexpr std::uint32_t kAmount = 1U << 31U;  // In place of a code.

  struct Word {
    std::uint32_t name = 0;
    std::uint32_t code = 0;
    // Of an amount.
    double count = 0;
    double mean = 0;
    double variance = 0;

    void serialize(auto& archive) { archive(name, code, count, mean, variance); }
  };

  Lexicon() = default;
  explicit Lexicon(std::uint32_t capacity) : capacity_(capacity) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(words_.size()); }
  std::uint32_t capacity() const { return capacity_; }
  const std::vector<Word>& words() const { return words_; }
  std::optional<std::uint32_t> find(std::uint32_t name, std::uint32_t code) const;
  // Only if `learning` does it gain slots and revise what is usual for an amount.
  std::optional<std::uint32_t> slot(std::uint32_t name, std::uint32_t code, bool learning);
  // Writes at most two features for each reading, and returns how many.
  std::uint32_t encode(std::span<const Reading> readings, bool learning, Feature* out);

  // The value of a slot that is switched on. It is less the more of them a game shows at once, so
  // that one learning rate suits all games.
  float unit() const { return unit_; }
  void expect(std::size_t readings_at_once);

  void save(auto& archive) const { archive(capacity_, unit_, words_); }
  void load(auto& archive) {
    archive(capacity_, unit_, words_);
    index();
  }

 private:
  void index();

  std::uint32_t capacity_ = 0;
  float unit_ = 1;
  std::vector<Word> words_;  // By slot.
  std::unordered_map<std::uint64_t, std::uint32_t> slots_;
  std::unordered_map<std::uint32_t, std::uint32_t> codes_;  // How many each name has.
};

}  // namespace playprobe
