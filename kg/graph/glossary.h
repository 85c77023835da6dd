// The things that a game has words for, and which of them a piece of text speaks of.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "playprobe/kg/rules/mined_rules.h"

namespace playprobe {

using Keys = std::set<std::string>;  // Of things; see key_of.

bool overlap(const Keys& a, const Keys& b);
// Whether `wanted` has something, and all of it is in `found`.
bool all_in(const Keys& wanted, const Keys& found);
Keys& operator+=(Keys& keys, const Keys& more);

class Glossary {
 public:
  // Actions come first: their verbs tell the name in a fact like `task.craft_bed`.
  void add_action(std::string_view action);
  void add_fact(std::string_view fact);
  void add_value(std::string_view value);
  // A log line or a function's name. Their words are known, but are not names.
  void add_prose(std::string_view text);
  void add(const MinedRules& mined);

  // What a note speaks of. The longest match wins, so "iron ore" is not iron.
  Keys read(std::string_view text) const;
  // What the game's own text speaks of. A stone sword is also a sword, unless that names another.
  Keys shown_by(std::string_view text) const;
  // Whether every word that matters is the game's.
  bool knows_all(std::string_view text) const;

  bool is_name(const std::string& key) const { return names_.contains(key); }
  bool is_verb(const std::string& key) const { return verbs_.contains(key); }
  bool knows(const std::string& key) const { return spellings_.contains(key); }
  Keys names_among(const Keys& keys) const;
  // The last word of a name of several, which says what sort of thing it is. Else the key itself.
  const std::string& sort_of(const std::string& key) const;
  const std::string& spelling(const std::string& key) const { return spellings_.at(key); }

 private:
  void enter(std::span<const std::string> words, bool name);
  std::size_t scan(std::string_view text, Keys& found) const;

  std::map<std::string, std::string> spellings_;
  std::map<std::string, std::string> sorts_;
  Keys names_;
  Keys verbs_;
  std::set<std::string> verb_words_;
};

}  // namespace playprobe
