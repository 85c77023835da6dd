#include "playprobe/verify/lens.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "playprobe/verify/symptom.h"

namespace playprobe {

bool masked(const std::string& name, const std::vector<std::string>& masks) {
  return std::any_of(masks.begin(), masks.end(), [&](const std::string& mask) {
    return mask == name || fnmatch(mask.c_str(), name.c_str(), 0) == 0;
  });
}

Lens::Lens(std::unique_ptr<Game> game, Vocabulary& vocabulary,
           std::map<std::string, std::string> renames, std::vector<std::string> masks,
           std::set<std::string> lone_actions)
    : game_(std::move(game)),
      vocabulary_(vocabulary),
      renames_(std::move(renames)),
      masks_(std::move(masks)),
      text_masked_(masked(std::string(kTextName), masks_)),
      lone_actions_(std::move(lone_actions)) {
  Outcome none;
  apply(none);
}

void Lens::reset(Seed seed, Outcome& outcome) {
  game_->reset(seed, outcome);
  apply(outcome);
}

void Lens::step(ActionId action, Outcome& outcome) {
  game_->step(action, outcome);
  apply(outcome);
}

void Lens::restore(std::string_view snapshot, Outcome& outcome) {
  game_->restore(snapshot, outcome);
  apply(outcome);
}

void Lens::apply(Outcome& outcome) {
  for (auto id = static_cast<FactId>(fact_names_.size()); id < vocabulary_.facts.size(); ++id) {
    const std::string& name = vocabulary_.facts[id];
    fact_names_.push_back(renamed(name));
    // Play could not tell when to stop without these two.
    const bool needed = id == kDone || id == kTruncated;
    fact_masked_.push_back(!needed && (masked(name, masks_) || masked(renamed(name), masks_)));
  }
  if (masks_.empty()) return;
  outcome.facts.erase_if([&](FactId id) { return fact_masked_[id]; });
  if (text_masked_) outcome.text.clear();
}

const std::string& Lens::renamed(const std::string& name) const {
  const auto found = renames_.find(name);
  return found == renames_.end() ? name : found->second;
}

std::optional<ActionId> Lens::find_action(const std::string& name) {
  for (const auto& [old_name, new_name] : renames_) {
    if (new_name != name) continue;
    if (const auto action = vocabulary_.actions.find(old_name)) return action;
  }
  if (vocabulary_.free_text) return vocabulary_.actions.intern(name);
  return renamed(name) == name ? vocabulary_.actions.find(name) : std::nullopt;
}

void Lens::hash_actions() {
  for (auto id = static_cast<ActionId>(action_hashes_.size()); id < vocabulary_.actions.size();
       ++id) {
    const Hash hash = mix(0, hash_text(action_name(id)));
    action_hashes_.push_back(lone_actions_.contains(action_name(id)) ? 0 : hash);
    if (id >= vocabulary_.listed_actions) continue;
    all_listed_ += hash;
    shared_listed_ += action_hashes_.back();
  }
}

Hash Lens::actions_digest() {
  hash_actions();
  return vocabulary_.free_text ? 0 : all_listed_;
}

Hash Lens::legal_digest(const Outcome& outcome) {
  if (outcome.all_legal || outcome.over()) return 0;
  hash_actions();
  Hash forbidden = shared_listed_;
  for (const ActionId action : outcome.legal) forbidden -= action_hashes_[action];
  return forbidden;
}

Script Lens::script(const Route& route) const {
  Script script{route.seed, {}};
  script.actions.reserve(route.actions.size());
  for (const ActionId action : route.actions) script.actions.push_back(action_name(action));
  return script;
}

std::optional<Route> Lens::route(const Script& script) {
  Route route(script.seed);
  for (const std::string& name : script.actions) {
    const auto action = find_action(name);
    if (!action) return std::nullopt;
    route.append(*action, vocabulary_.actions);
  }
  return route;
}

}  // namespace playprobe
