#include "playprobe/kg/words/words.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace playprobe {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) {
  return is_upper(c) || is_lower(c) || static_cast<unsigned char>(c) >= 0x80;
}

std::string_view regular(std::string_view word) {
  static const std::map<std::string_view, std::string_view> kForms = {
      {"ate", "eat"},      {"eaten", "eat"},   {"bought", "buy"},   {"broke", "break"},
      {"broken", "break"}, {"built", "build"}, {"burnt", "burn"},   {"caught", "catch"},
      {"dug", "dig"},      {"drank", "drink"}, {"golden", "gold"},  {"lit", "light"},
      {"lost", "lose"},    {"mice", "mouse"},  {"shot", "shoot"},   {"slept", "sleep"},
      {"sold", "sell"},    {"threw", "throw"}, {"thrown", "throw"}, {"wooden", "wood"}};
  const auto found = kForms.find(word);
  return found == kForms.end() ? word : found->second;
}

// Not always a word, but the same for each of a word's forms.
std::string stem(std::string word) {
  constexpr std::size_t kShortest = 3;
  const auto drop = [&](std::string_view ending) {
    if (word.size() < kShortest + ending.size() || !word.ends_with(ending)) return false;
    const std::size_t rest = word.size() - ending.size();
    if (word.find_first_of("aeiouy") >= rest) return false;
    word.resize(rest);
    return true;
  };
  if (!word.ends_with("ss") && !word.ends_with("us")) drop("s");
  if (!drop("ing") && !drop("ed")) drop("e");
  if (word.size() > kShortest && word.back() == word[word.size() - 2]) word.pop_back();
  if (word.ends_with('y')) word.back() = 'i';
  if (word.ends_with('v')) word.back() = 'f';  // Wolves and knives.
  return word;
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  char last = ' ';
  for (std::size_t i = 0; i < text.size(); last = text[i++]) {
    char c = text[i];
    // Dashes, arrows and curly quotes are three bytes of UTF-8 that begin with this one.
    if (c == '\xE2') {
      i = std::min(i + 2, text.size() - 1);
      if (i + 1 < text.size() && is_letter(text[i + 1])) words.emplace_back();
      continue;
    }
    if (!is_letter(c)) continue;
    if (!is_letter(last) || (is_upper(c) && is_lower(last))) words.emplace_back();
    if (is_upper(c)) c = static_cast<char>(c - 'A' + 'a');
    words.back() += c;
  }
  std::erase(words, "");
  return words;
}

std::string key_of(std::span<const std::string> words) {
  std::string joined;
  for (const std::string& word : words) joined += regular(word);
  return stem(std::move(joined));
}

std::string key_of(std::string_view text) { return key_of(words_of(text)); }

bool is_filler(const std::string& word) {
  static const std::set<std::string> kFillers = [] {
    std::set<std::string> keys;
    for (const std::string& filler : words_of(
             "a an the of to in into on onto at by for from with without off out as and or but not "
             "no now longer is are was were be been being it its this that these those there which "
             "when while after before if than then instead any all each every some one more less "
             "only also can cannot could will would may do does has have had take took taken make "
             "made give gave get got use used using put need require you your s t new old add "
             "remove fix change item thing piece kind player game action "
             "command ability option self init")) {
      keys.insert(key_of(filler));
    }
    return keys;
  }();
  return kFillers.contains(key_of({&word, 1}));
}

bool has_words(std::string_view text, std::string_view phrase) {
  const auto keys_of_words = [](std::string_view some) {
    std::set<std::string> keys;
    for (const std::string& word : words_of(some)) {
      if (!is_filler(word)) keys.insert(key_of(word));
    }
    return keys;
  };
  const std::set<std::string> wanted = keys_of_words(phrase);
  return !wanted.empty() && std::ranges::includes(keys_of_words(text), wanted);
}

Wording wording_of(std::string_view line) {
  Wording wording;
  for (const char* at = line.begin(); at != line.end();) {
    if (!is_digit(*at)) {
      wording.form += *at++;
      continue;
    }
    const char* end =
        std::from_chars(at, line.end(), wording.numbers.emplace_back(), std::chars_format::fixed)
            .ptr;
    at = end[-1] == '.' ? end - 1 : end;
    wording.form += '#';
  }
  return wording;
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

}  // namespace playprobe
