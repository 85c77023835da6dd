#include "playprobe/verify/workers/masked_game.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "playprobe/envs/core/shapes.h"
#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {
namespace {

constexpr std::string_view kNamePart = "<name> ";

// What lies between the dots of a fact's name, each in the form that masks and renames give it.
std::vector<std::string> name_parts(const std::string& name) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(name, '.'))
    parts.push_back(std::string(kNamePart).append(part.begin(), part.end()));
  return parts;
}

}  // namespace

bool masked(const std::string& name, const std::vector<std::string>& masks) {
  const std::vector<std::string> parts = name_parts(name);
  return std::any_of(masks.begin(), masks.end(), [&](const std::string& mask) {
    if (mask.starts_with(kNamePart)) return std::ranges::find(parts, mask) != parts.end();
    return mask == name || fnmatch(mask.c_str(), name.c_str(), 0) == 0;
  });
}

MaskedGame::MaskedGame(std::unique_ptr<Game> game, Vocabulary& vocabulary,
                       std::map<std::string, std::string> renames, std::vector<std::string> masks,
                       std::set<std::string> lone_actions)
    : game_(std::move(game)),
      vocabulary_(vocabulary),
      renames_(std::move(renames)),
      all_masks_(std::move(masks)),
      masks_(all_masks_),
      text_masks_(masks_),
      lone_actions_(std::move(lone_actions)) {
  Outcome none;
  apply(none);
}

void MaskedGame::reset(Seed seed, Outcome& outcome) {
  game_->reset(seed, outcome);
  opening_ = outcome.text;
  apply(outcome);
}

void MaskedGame::step(ActionId action, Outcome& outcome) {
  opening_.clear();
  game_->step(action, outcome);
  apply(outcome);
}

void MaskedGame::step_by_name(const std::string& action, Outcome& outcome) {
  opening_.clear();
  game_->step_by_name(action, outcome);
  apply(outcome);
}

std::optional<std::string> MaskedGame::snapshot() {
  std::optional<std::string> saved = game_->snapshot();
  const std::size_t size = opening_.size();
  if (saved) saved->append(opening_).append(reinterpret_cast<const char*>(&size), sizeof size);
  return saved;
}

void MaskedGame::restore(std::string_view snapshot, Outcome& outcome) {
  std::size_t size = 0;
  std::memcpy(&size, snapshot.substr(snapshot.size() - sizeof size).data(), sizeof size);
  const std::size_t end = snapshot.size() - sizeof size - size;
  game_->restore(snapshot.substr(0, end), outcome);
  outcome.text = opening_ = snapshot.substr(end, size);
  apply(outcome);
}

void MaskedGame::load(std::string_view saved, Outcome& outcome) {
  opening_.clear();
  game_->load(saved, outcome);
  apply(outcome);
}

void MaskedGame::lift(const std::string& mask) {
  if (std::exchange(lifted_, mask) == mask) return;
  masks_ = all_masks_;
  std::erase(masks_, mask);
  text_masks_ = TextMasks(masks_);
  fact_masked_.clear();
}

// The shape of a masked value is masked with it.
bool MaskedGame::hides(const std::string& fact) const {
  const auto subject = subject_of_shape(fact);
  return masked(fact, masks_) || (subject && masked(std::string(*subject), masks_)) ||
         (subject && list_measured_by(fact) && masked(std::string(*subject) + ".0", masks_));
}

// A list is renamed by renaming its elements.
std::string MaskedGame::renamed_fact(const std::string& name) const {
  const auto subject = subject_of_shape(name);
  if (renames_.empty() || renames_.contains(name)) return renamed(name);
  if (!subject) {
    std::string whole;
    for (const std::string& part : name_parts(name)) {
      const std::string& now = renamed(part);
      whole += '.' + (now.starts_with(kNamePart) ? now.substr(kNamePart.size()) : now);
    }
    return whole.empty() ? name : whole.substr(1);
  }
  if (!list_measured_by(name)) return none_fact(renamed(std::string(*subject)));
  const auto element = renames_.lower_bound(std::string(*subject) + ".0");
  if (element == renames_.end() || !element->first.starts_with(std::string(*subject) + ".0"))
    return name;
  const std::string_view rest = std::string_view(element->first).substr(subject->size());
  const std::string& now = element->second;
  return now.ends_with(rest) ? length_fact(now.substr(0, now.size() - rest.size())) : name;
}

void MaskedGame::apply(Outcome& outcome) {
  for (auto id = static_cast<FactId>(fact_masked_.size()); id < vocabulary_.facts.size(); ++id) {
    const std::string& name = vocabulary_.facts[id];
    if (id == fact_names_.size()) fact_names_.push_back(renamed_fact(name));
    // Play could not tell when to stop without these two.
    const bool needed = id == kDone || id == kTruncated;
    fact_masked_.push_back(!needed && (hides(name) || hides(fact_names_[id])));
  }
  if (masks_.empty()) return;
  for (Facts* facts : {&outcome.facts, &outcome.shapes})
    facts->erase_if([&](FactId id) { return fact_masked_[id]; });
  text_masks_.apply(outcome.text);
}

const std::string& MaskedGame::renamed(const std::string& name) const {
  const auto found = renames_.find(name);
  return found == renames_.end() ? name : found->second;
}

std::optional<ActionId> MaskedGame::find_action(const std::string& name) {
  for (const auto& [old_name, new_name] : renames_) {
    if (new_name != name) continue;
    if (const auto action = vocabulary_.actions.find(old_name)) return action;
  }
  if (vocabulary_.free_text || vocabulary_.parts.read(name))
    return vocabulary_.actions.intern(name);
  return renamed(name) == name ? vocabulary_.actions.find(name) : std::nullopt;
}

void MaskedGame::hash_actions() {
  for (auto id = static_cast<ActionId>(action_hashes_.size()); id < vocabulary_.actions.size();
       ++id) {
    const Hash hash = mix(0, hash_text(action_name(id)));
    action_hashes_.push_back(lone_actions_.contains(action_name(id)) ? 0 : hash);
    if (id >= vocabulary_.listed_actions) continue;
    all_listed_ += hash;
    shared_listed_ += action_hashes_.back();
  }
}

Hash MaskedGame::actions_digest() {
  hash_actions();
  return vocabulary_.free_text ? 0 : all_listed_;
}

Hash MaskedGame::legal_digest(const Outcome& outcome) {
  if (outcome.all_legal || outcome.over()) return 0;
  hash_actions();
  Hash forbidden = shared_listed_;
  for (const ActionId action : outcome.legal) forbidden -= action_hashes_[action];
  return forbidden;
}

Script MaskedGame::script(const Route& route) const {
  Script script{route.seed, {}};
  script.actions.reserve(route.actions.size());
  for (const ActionId action : route.actions) script.actions.push_back(action_name(action));
  return script;
}

std::optional<Route> MaskedGame::route(const Script& script) {
  Route route(script.seed);
  for (const std::string& name : script.actions) {
    const auto action = find_action(name);
    if (!action) return std::nullopt;
    route.append(*action, vocabulary_.actions);
  }
  return route;
}

}  // namespace playprobe
