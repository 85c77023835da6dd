// Reduces names and prose to keys, so that "Stone Swords" meets `stone_sword` and `StoneSword`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace playprobe {

// Runs of letters, in lower case. A capital after a small letter starts a new one.
std::vector<std::string> words_of(std::string_view text);

// Equal for words that differ only in case, spacing, number or tense.
std::string key_of(std::span<const std::string> words);
std::string key_of(std::string_view text);

// Whether a word says nothing of what a sentence is about: "the", "now", "takes".
bool is_filler(const std::string& word);

// Whether the text has every word of the phrase that is no filler, and there is one.
bool has_words(std::string_view text, std::string_view phrase);

// A line of a game's log, split into its numbers and the rest: "Hit for #" and {6}.
struct Wording {
  std::string form;
  std::vector<double> numbers;
};
Wording wording_of(std::string_view line);

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);

}  // namespace playprobe
