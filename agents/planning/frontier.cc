#include "playprobe/agents/planning/frontier.h"

#include <algorithm>

namespace playprobe {
namespace {

constexpr std::size_t kOutposts = 3;
constexpr std::size_t kMaxFeats = 20'000;
constexpr double kMostCounted = 4;  // To have more of a thing than this is no new feat.
constexpr std::uint64_t kSeldomPlayed = 40;

Hash level_key(FactId fact, double level) { return mix(mix(1, fact), static_cast<Hash>(level)); }

}  // namespace

void Frontier::observe(const Driver& driver, Random& random) {
  if (!driver.stepped() || !driver.alive()) return;
  const Route& route = driver.route();
  const ActionId action = route.actions.back();
  plays_.resize(driver.vocabulary().actions.size());
  const bool seldom = ++plays_[action] < kSeldomPlayed;
  bool task_done = false;
  for (const auto& [fact, before, after] : driver.changes()) {
    if (fact <= kTruncated || before.is_text() || after.is_text()) continue;
    const double level = std::min(after.number(), kMostCounted);
    if (!(level >= 1 && level > before.number())) continue;
    note(level_key(fact, level), fact, level, route, random);
    if (!before && driver.vocabulary().tasks.find(driver.vocabulary().facts[fact])) {
      task_done = true;
      tasks_.insert(fact);
    }
    if (seldom) note(mix(level_key(fact, level), action), fact, level, route, random);
  }
  if (task_done) {
    const auto done =
        std::ranges::count_if(tasks_, [&](FactId task) { return bool(driver.now().facts[task]); });
    note(mix(3, done), std::nullopt, 0, route, random);
  }
  for (const ActionId legal : driver.now().legal) {
    if (!driver.before().allows(legal)) note(mix(2, legal), std::nullopt, 0, route, random);
  }
}

void Frontier::note(Hash key, std::optional<FactId> fact, double level, const Route& route,
                    Random& random) {
  if (feats_.size() >= kMaxFeats && !feats_.contains(key)) return;
  Feat& feat = feats_[key];
  std::vector<Outpost>& outposts = feat.outposts;
  ++feat.seen;
  if (outposts.size() < kOutposts) outposts.push_back({route, fact, level, true});
  if (route.actions.size() < outposts.front().route.actions.size()) {
    outposts.front() = {route, fact, level, true};
  } else if (feat.seen > kOutposts && random.below(feat.seen) < kOutposts) {
    outposts[1 + random.below(kOutposts - 1)] = {route, fact, level, true};
  }
}

std::optional<Frontier::Outpost> Frontier::pick(Random& random) {
  Feat* chosen = nullptr;
  double total = 0;
  for (auto& [key, feat] : feats_) {
    const double weight = 1 / static_cast<double>((2 + feat.seen) * (2 + feat.picks));
    total += weight;
    if (random.fraction() * total < weight) chosen = &feat;
  }
  if (chosen == nullptr) return std::nullopt;
  ++chosen->picks;
  Outpost& outpost = chosen->outposts[random.below(chosen->outposts.size())];
  Outpost copy = outpost;
  outpost.fresh = false;
  return copy;
}

std::uint64_t Frontier::gains(FactId fact) const {
  const auto found = feats_.find(level_key(fact, 1));
  return found == feats_.end() ? 0 : found->second.seen;
}

}  // namespace playprobe
