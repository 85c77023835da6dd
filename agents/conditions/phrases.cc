#include "playprobe/agents/conditions/phrases.h"

#include <algorithm>
#include <cctype>

namespace playprobe {
namespace {

constexpr std::size_t kMostMessages = 128;
constexpr std::size_t kLongestMessage = 400;
constexpr std::size_t kLongestEntry = 32;  // In actions.
// Free text is kept for good, and sent with every recording.
constexpr std::uint32_t kMostTypedActions = 4000;

bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || std::isalnum(byte) != 0;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const auto* at = text.begin();
       (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_letter);
    tokens.emplace_back(at, end);
    at = end;
  }
  return tokens;
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

// What comes before an action's last word.
std::string_view verb_of(std::string_view action) {
  const std::vector<std::string_view> tokens = tokens_of(action);
  return tokens.empty() ? action : action.substr(0, tokens.back().data() - action.data());
}

}  // namespace

void Phrases::read_actions() {
  for (auto id = static_cast<ActionId>(verbs_.size()); id < naming_.vocabulary.listed_actions;
       ++id) {
    const std::string& name = naming_.action(id);
    const std::string_view verb = verb_of(name);
    verbs_.push_back(hash_text(verb));
    const std::vector<std::string_view> rest =
        tokens_of(std::string_view(name).substr(verb.size()));
    if (!rest.empty()) by_last_word_[in_lower_case(rest.front())].push_back({verbs_.back(), id});
  }
}

// A word that no action has may yet be entered sign by sign, as a code is.
std::vector<const std::vector<Phrases::Wording>*> Phrases::words_in(const std::string& text) const {
  std::vector<const std::vector<Wording>*> words;
  const auto find = [&](std::string_view word) {
    const auto found = by_last_word_.find(in_lower_case(word));
    return found == by_last_word_.end() ? nullptr : &found->second;
  };
  for (const std::string_view token : tokens_of(text)) {
    const bool by_signs = find(token) == nullptr && std::ranges::all_of(token, [&](const char& c) {
                            return find({&c, 1}) != nullptr;
                          });
    if (!by_signs) words.push_back(find(token));
    for (std::size_t i = 0; by_signs && i < token.size(); ++i)
      words.push_back(find(token.substr(i, 1)));
  }
  return words;
}

void Phrases::observe(const Driver& driver) {
  const std::string& text = driver.now().text;
  const Seed seed = driver.route().seed;
  if (text.empty() || text.size() > kLongestMessage || !texts_.add(mix(0, hash_text(text)))) return;
  read_actions();
  const auto words = words_in(text);
  const auto count = static_cast<std::uint32_t>(words.size() - std::ranges::count(words, nullptr));
  if (count == 0 && !naming_.vocabulary.free_text) return;
  if (heard_.size() == kMostMessages) {
    heard_.erase(std::ranges::min_element(
        heard_, {}, [](const Heard& each) { return (each.words + 1.0) / (each.asked + 1.0); }));
  }
  heard_.push_back({{text, seed}, 0, count});
}

const Phrases::Message* Phrases::message() {
  Heard* chosen = nullptr;
  double total = 0;
  for (Heard& each : heard_) {
    const double words = std::min(each.words, 4U) + 0.5;
    const double weight = words * words / (4.0 + each.asked);
    total += weight;
    if (random_.fraction() * total < weight) chosen = &each;
  }
  if (chosen == nullptr) return nullptr;
  ++chosen->asked;
  return &chosen->message;
}

std::optional<ActionId> Phrases::action_named(const std::string& name) {
  const Vocabulary& vocabulary = naming_.vocabulary;
  const bool full = vocabulary.actions.size() >= vocabulary.listed_actions + kMostTypedActions;
  const auto is_control = [](unsigned char c) { return c < ' '; };
  // A text that was cut may end within a character, so only whole ASCII is made up.
  const auto is_foreign = [](unsigned char c) { return c >= 0x80; };
  if (const auto known = vocabulary.actions.find(name)) return known;
  if (full || name.empty() || std::ranges::any_of(name, is_control) || is_foreign(name.back()))
    return std::nullopt;
  return naming_.find_action(name);
}

std::optional<ActionId> Phrases::substitute(ActionId action, const std::string& from,
                                            const std::string& to) {
  std::string name = naming_.action(action);
  const std::size_t at =
      from.empty() ? std::string::npos : in_lower_case(name).rfind(in_lower_case(from));
  return at == std::string::npos ? std::nullopt : action_named(name.replace(at, from.size(), to));
}

std::vector<ActionId> Phrases::typed(const std::string& text, std::optional<ActionId> example) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  const bool whole = tokens.empty() || random_.chance(tokens.size() <= 4 ? 0.7F : 0.1F);
  const std::string words = whole ? text : std::string(random_.one_of(tokens));
  if (!verbs_.empty() && (!example || random_.chance(0.3F))) example = random_.below(verbs_.size());
  std::string verb;
  if (example && random_.chance(0.7F)) {
    verb = verb_of(naming_.action(*example));
    if (verb.empty()) verb = naming_.action(*example) + ' ';
  }
  const auto action = action_named(verb + (random_.chance(0.5F) ? words : in_lower_case(words)));
  return action ? std::vector{*action} : std::vector<ActionId>();
}

std::vector<ActionId> Phrases::enter(const std::string& text, std::optional<ActionId> example) {
  read_actions();
  auto words = words_in(text);
  const bool has_words =
      std::ranges::any_of(words, [](const auto* each) { return each != nullptr; });
  if (naming_.vocabulary.free_text && (!has_words || random_.chance(0.6F)))
    return typed(text, example);
  if (!has_words) return {};

  // A sentence may hold one run of words that counts, or spread them out.
  if (random_.chance(0.3F)) {
    std::size_t start = random_.below(words.size());
    while (words[start] == nullptr) start = (start + 1) % words.size();
    while (start > 0 && words[start - 1] != nullptr) --start;
    words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(start));
    words.erase(std::ranges::find(words, nullptr), words.end());
  }
  std::erase(words, nullptr);
  if (random_.chance(0.1F)) std::ranges::reverse(words);

  Hash verb = random_.one_of(*random_.one_of(words)).verb;
  const bool fits =
      example && *example < verbs_.size() && std::ranges::any_of(words, [&](const auto* word) {
        return std::ranges::count(*word, verbs_[*example], &Wording::verb) > 0;
      });
  if (fits && random_.chance(0.7F)) verb = verbs_[*example];
  const bool mixed = random_.chance(0.2F);
  std::vector<ActionId> actions;
  for (const std::vector<Wording>* word : words) {
    const auto wording = std::ranges::find(*word, verb, &Wording::verb);
    if (actions.size() == kLongestEntry || (wording == word->end() && !mixed)) continue;
    actions.push_back((wording == word->end() ? random_.one_of(*word) : *wording).action);
  }
  return actions;
}

}  // namespace playprobe
