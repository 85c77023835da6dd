// Splits action names and a game's messages into words, and finds the actions that use a word.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "playprobe/envs/core/game.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

// Visits a key for each run of letters. Case is ignored, and so is everything past the fifth
// letter, so that "BOTTLES" in a message meets "bottle" in an action.
void for_each_word(std::string_view text, auto visit) {
  constexpr int kStem = 5;
  Hash word = 0;
  int letters = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const unsigned lower = byte | 0x20U;
    if (byte >= 0x80 || (lower >= 'a' && lower <= 'z')) {
      if (letters++ < kStem) word = word << 8U | lower;
    } else if (letters > 0) {
      visit(word);
      word = letters = 0;
    }
  }
  if (letters > 0) visit(word);
}

// Up to this many actions are told apart one by one. More are known by their words.
inline constexpr std::size_t kFewActions = 128;

using WordId = std::uint32_t;

class ActionWords {
 public:
  ActionWords(const Vocabulary& vocabulary, Random& random);

  std::size_t size() const { return actions_with_.size(); }
  std::span<const WordId> of(ActionId action) const {
    return {words_.data() + starts_[action], words_.data() + starts_[action + 1]};
  }
  std::span<const ActionId> actions_with(WordId word) const { return actions_with_[word]; }
  // Appends the words of actions that `text` mentions.
  void mentioned_in(std::string_view text, std::vector<WordId>& words) const;
  // All actions, those of fewer words first, and otherwise shuffled.
  std::span<const ActionId> shortest_first() const { return shortest_first_; }
  // How many actions have the fewest words.
  std::size_t shortest() const { return shortest_; }

 private:
  std::vector<WordId> words_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::vector<ActionId>> actions_with_;
  std::unordered_multimap<Hash, WordId> by_stem_;
  std::vector<ActionId> shortest_first_;
  std::size_t shortest_ = 0;
};

}  // namespace playprobe
