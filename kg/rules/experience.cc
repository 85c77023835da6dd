#include "playprobe/kg/rules/experience.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{48} << 20U;
constexpr std::size_t kMaxActionsKept = 2000;
constexpr std::size_t kMaxEffects = 96;  // Of one action.
constexpr std::size_t kMaxChanges = 32;  // Of one step. More are a view of the world.
constexpr std::size_t kMaxSurprises = 24;
constexpr std::size_t kFirstRefusals = 8;
constexpr std::size_t kMaxSpellings = 20'000;
constexpr std::size_t kMaxWords = 40;
constexpr std::size_t kMaxLines = 3000;
constexpr std::size_t kMaxLineBytes = 300;
// Past this many steps, only one in kSeldom is held against the rules.
constexpr std::uint64_t kEarly = 2000;
constexpr std::uint64_t kSeldom = 16;
// A rule that holds less often than this is a matter of chance, and cannot be surprised.
constexpr float kReliable = 0.9F;

std::vector<FunctionId> functions_of(const Trace& trace, const CodeMap& code) {
  std::vector<FunctionId> functions;
  functions.reserve(trace.calls.size());
  for (const CallPathId path : trace.calls) functions.push_back(code.call_paths()[path].function);
  std::ranges::sort(functions);
  return {functions.begin(), std::unique(functions.begin(), functions.end())};
}

}  // namespace

double amount_of(const FactChange& change) {
  if (change.before.is_text() || change.after.is_text()) return 0;
  return change.after.number() - change.before.number();
}

// A step, which is copied only if something wants to keep it.
class Experience::Offer {
 public:
  Offer(const Route& offered, std::function<SharedSample()> make)
      : route(offered), make_(std::move(make)) {}

  const SharedSample& take() { return sample_ ? sample_ : sample_ = make_(); }
  void to(Reservoir& reservoir) {
    if (reservoir.wants(route.key)) reservoir.add(take());
  }
  void if_shorter(std::vector<SharedSample>& shortest) {
    const auto steps = [](const SharedSample& s) { return s->route.actions.size(); };
    const auto same_route = [&](const SharedSample& s) { return s->route.key == route.key; };
    if (std::ranges::any_of(shortest, same_route)) return;
    if (shortest.size() < kFirstRefusals) return shortest.push_back(take());
    SharedSample& longest = *std::ranges::max_element(shortest, {}, steps);
    if (route.actions.size() < steps(longest)) longest = take();
  }
  bool surprise(std::vector<SharedSample>& surprises) {
    const auto same_route = [&](const SharedSample& s) { return s->route.key == route.key; };
    if (surprises.size() == kMaxSurprises || std::ranges::any_of(surprises, same_route)) {
      return false;
    }
    surprises.push_back(take());
    return true;
  }

  const Route& route;

 private:
  std::function<SharedSample()> make_;
  SharedSample sample_;
};

void Experience::add(const Route& route, const Outcome& before, const Outcome& after,
                     std::span<const FactChange> changes, const CodeMap& code) {
  const ActionId action = route.actions.back();
  if (action >= tries_.size()) tries_.resize(action + 1);
  const std::uint64_t tries = ++tries_[action];
  const bool often = ++steps_ % kSeldom == 0;
  if (tries < kEarly || often) note_lines(route, after.text);

  changes_.clear();
  for (const FactChange& change : changes) {
    if (change.id == kReward || !std::isfinite(amount_of(change))) continue;
    if (change.id >= ranges_.size()) ranges_.resize(change.id + 1);
    Range& range = ranges_[change.id];
    for (const Value value : {change.before, change.after}) {
      if (value.is_text()) continue;
      range = {std::min(range.lowest, value.number()), std::max(range.highest, value.number())};
    }
    if (changes_.size() < kMaxChanges) changes_.push_back(change);
  }
  // A step that the end of the episode cut short says nothing of what its action needs.
  const Value reward = after.facts[kReward];
  const bool paid = !reward.is_text() && reward.number() > 0;
  if (after.facts[kTruncated] || (after.facts[kDone] && !paid)) return;
  // In a game of very many actions, most never do anything, and get no record.
  auto record = actions_.find(action);
  if (record == actions_.end() && (changes_.empty() || actions_.size() == kMaxActionsKept) &&
      tries_.size() > kMaxActionsKept / 4) {
    return;
  }
  if (*bytes_ > kMaxBytes) return;
  const bool refused = changes_.empty();
  if (record == actions_.end()) record = actions_.try_emplace(action).first;
  if (reward && !reward.is_text() && std::isfinite(reward.number())) {
    changes_.push_back({kReward, {}, reward});
  }

  const auto make = [&] {
    Sample sample{
        route,       before.facts, changes_, functions_of(after.trace, code), before.all_legal,
        before.legal};
    spell(before.facts);
    spell(after.facts);
    const std::size_t size = sizeof(Sample) + before.facts.all().size_bytes() +
                             4 * (route.actions.size() + before.legal.size());
    *bytes_ += size;
    return SharedSample(new Sample(std::move(sample)), [bytes = bytes_, size](const Sample* old) {
      *bytes -= size;
      delete old;
    });
  };
  Offer offer(route, std::ref(make));
  ++record->second.tries;
  if (refused && tries < kEarly && record->second.words.size() < kMaxWords) {
    for (const auto word : split_at(after.text, " .,:!\n"))
      record->second.words.insert(hash_text(word));
  }
  if (refused) offer.if_shorter(record->second.first_refusals);
  offer.to(record->second.fair);
  offer.to(anywhere_);
  note_effects(record->second, offer);
  if (tries < kEarly || often) note_surprises(record->second, offer, before.facts);
  if (!before.all_legal && (steps_ < kEarly || often)) note_legality(offer, before);
}

std::vector<FunctionId> Experience::seldom_run(const Trace& trace, const CodeMap& code) const {
  std::map<FunctionId, std::size_t> runs;
  std::vector<FunctionId> functions = functions_of(trace, code);
  std::erase_if(functions, [&](FunctionId function) {
    runs[function] = std::ranges::count_if(anywhere_.kept(), [&](const auto& entry) {
      return std::ranges::binary_search(entry.second->functions, function);
    });
    return runs[function] * 3 > anywhere_.kept().size();
  });
  std::ranges::stable_sort(functions, {}, [&](FunctionId function) { return runs[function]; });
  return functions;
}

void Experience::note_effects(ActionRecord& record, Offer& offer) {
  for (const FactChange& change : changes_) {
    const Effect effect = Effect::of(change);
    auto place = record.places.find(effect.key());
    if (place == record.places.end()) {
      // The texts that one action can set are endless in some games, and must leave room.
      const std::size_t room = effect.way == Effect::Way::kTo ? kMaxEffects / 2 : kMaxEffects;
      if (record.effects.size() >= room) continue;
      place = record.places.emplace(effect.key(), record.effects.size()).first;
      record.effects.push_back({effect});
      ++record.news;
    }
    EffectRecord& kept = record.effects[place->second];
    ++kept.count;
    offer.to(kept.some);
    const double amount = amount_of(change);
    const auto shortest = std::ranges::find_if(kept.shortest, [&](const auto& entry) {
      return entry.first == amount || same(Value::real(entry.first), Value::real(amount));
    });
    if (shortest == kept.shortest.end()) {
      if (kept.shortest.size() < Rule::kMaxAmounts)
        kept.shortest.emplace_back(amount, offer.take());
    } else if (offer.route.actions.size() < shortest->second->route.actions.size()) {
      shortest->second = offer.take();
    }
  }
}

void Experience::note_surprises(ActionRecord& record, Offer& offer, const Facts& before) {
  for (EffectRecord& kept : record.effects) {
    if (kept.operators.empty() || kept.surprises.size() == kMaxSurprises) continue;
    const bool happened = std::ranges::any_of(changes_, [&](const FactChange& change) {
      return change.id == kept.effect.fact && Effect::of(change) == kept.effect;
    });
    const bool foreseen = std::ranges::any_of(kept.operators, [&](const Operator& rule) {
      return (happened || rule.chance >= kReliable) && all_met(rule.needs, before);
    });
    if (happened != foreseen && offer.surprise(kept.surprises)) ++record.news;
  }
}

void Experience::note_legality(Offer& offer, const Outcome& before) {
  for (auto& [action, record] : actions_) {
    const bool foreseen = std::ranges::any_of(
        record.legality, [&](const auto& needs) { return all_met(needs, before.facts); });
    if (!record.legality.empty() && foreseen != before.allows(action) &&
        offer.surprise(record.legality_surprises)) {
      ++record.news;
    }
  }
}

void Experience::note_lines(const Route& route, std::string_view text) {
  for (const std::string_view line : split_at(text, "\n")) {
    if (line.size() > kMaxLineBytes) continue;
    const Hash key = hash_text(line);
    const auto known = lines_.find(key);
    if (known == lines_.end()) {
      if (lines_.size() < kMaxLines) lines_.try_emplace(key, line, route);
    } else if (route.actions.size() < known->second.second.actions.size()) {
      known->second.second = route;
    }
  }
}

void Experience::spell(const Facts& facts) {
  for (const auto& [id, value] : facts.all()) {
    if (!value.is_text() || spellings_.size() == kMaxSpellings) continue;
    if (!spellings_.contains(value.bits)) {
      spellings_[value.bits] = std::get<std::string>(facts.literal(id));
    }
  }
}

}  // namespace playprobe
