#include "playprobe/kg/graph/glossary.h"

#include <algorithm>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

constexpr std::size_t kLongestName = 4;  // In words.

}  // namespace

bool overlap(const Keys& a, const Keys& b) {
  return std::any_of(a.begin(), a.end(), [&](const std::string& key) { return b.contains(key); });
}

bool all_in(const Keys& wanted, const Keys& found) {
  return !wanted.empty() && std::includes(found.begin(), found.end(), wanted.begin(), wanted.end());
}

Keys& operator+=(Keys& keys, const Keys& more) {
  keys.insert(more.begin(), more.end());
  return keys;
}

void Glossary::enter(std::span<const std::string> words, bool name) {
  if (words.empty() || (words.size() == 1 && is_filler(words.front()))) return;
  if (words.size() > kLongestName) {
    for (const std::string& word : words) enter({&word, 1}, name);
    return;
  }
  const std::string key = key_of(words);
  std::string spelling;
  for (const std::string& word : words) spelling += (spelling.empty() ? "" : " ") + word;
  if (name && names_.insert(key).second) spellings_.erase(key);
  spellings_.emplace(key, spelling);
  if (words.size() == 1 || is_filler(words.back())) return;
  enter(words.last(1), false);
  sorts_.emplace(key, key_of(words.last(1)));
}

void Glossary::add_action(std::string_view action) {
  const std::vector<std::string> words = words_of(action);
  if (words.empty()) return;
  verb_words_.insert(words.front());
  verbs_.insert(key_of({words.data(), 1}));
  enter({words.data(), 1}, true);
  const auto parts = split_at(action, " :,()");
  if (parts.size() == 1) enter(std::span(words).subspan(1), true);
  for (std::size_t i = 1; i < parts.size(); ++i) enter(words_of(parts[i]), true);
}

void Glossary::add_fact(std::string_view fact) {
  for (const std::string_view part : split_at(fact, "./:[]")) {
    const std::vector<std::string> words = words_of(part);
    const bool deed = words.size() > 1 && verb_words_.contains(words.front());
    enter(std::span(words).subspan(deed ? 1 : 0), true);
  }
}

void Glossary::add_value(std::string_view value) {
  const auto parts = split_at(value, " ,\n");
  for (const std::string_view part : parts) enter(words_of(part), parts.size() <= kLongestName);
}

void Glossary::add_prose(std::string_view text) {
  for (const std::string_view part : split_at(text, " .,:'\n")) enter(words_of(part), false);
}

void Glossary::add(const MinedRules& mined) {
  for (const auto& [action, tries] : mined.actions) add_action(action);
  for (const auto& [fact, range] : mined.facts) add_fact(fact);
  for (const std::string& value : mined.values) add_value(value);
  for (const auto& [line, witness] : mined.lines) add_prose(line);
  for (const std::string& function : mined.functions) {
    for (const std::string& word : words_of(function)) enter({&word, 1}, false);
  }
}

// Returns how many words that matter were not the game's.
std::size_t Glossary::scan(std::string_view text, Keys& found) const {
  const std::vector<std::string> words = words_of(text);
  std::size_t unknown = 0;
  for (std::size_t i = 0; i < words.size();) {
    std::size_t length = std::min(kLongestName, words.size() - i);
    while (length > 1 && !knows(key_of({&words[i], length}))) --length;
    if (length > 1 || !is_filler(words[i])) {
      std::string key = key_of({&words[i], length});
      knows(key) ? void(found.insert(std::move(key))) : void(++unknown);
    }
    i += length;
  }
  return unknown;
}

Keys Glossary::read(std::string_view text) const {
  Keys found;
  scan(text, found);
  return found;
}

Keys Glossary::shown_by(std::string_view text) const {
  Keys found;
  for (const std::string_view part : split_at(text, ".\n")) scan(part, found);
  for (const std::string& key : Keys(found)) {
    if (!is_name(sort_of(key))) found.insert(sort_of(key));
  }
  return found;
}

bool Glossary::knows_all(std::string_view text) const {
  Keys found;
  return scan(text, found) == 0 && !found.empty();
}

Keys Glossary::names_among(const Keys& keys) const {
  Keys names;
  std::copy_if(keys.begin(), keys.end(), std::inserter(names, names.end()),
               [&](const std::string& key) { return is_name(key); });
  return names;
}

const std::string& Glossary::sort_of(const std::string& key) const {
  const auto found = sorts_.find(key);
  return found == sorts_.end() ? key : found->second;
}

}  // namespace playprobe
