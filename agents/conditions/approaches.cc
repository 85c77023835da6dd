#include "playprobe/agents/conditions/approaches.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace playprobe {
namespace {

constexpr std::size_t kMostApproaches = 4000;
constexpr std::size_t kLevelKept = 4;
constexpr double kRungs = 24;
constexpr float kClearlyRicher = 0.02F;
// A step with more comparisons than this also ran the world, which drowns out a refusal.
constexpr std::size_t kMostSitesOfRefusal = 24;
// Facts often share a value by chance, but seldom three in a row.
constexpr std::uint32_t kValuesToLink = 3;
// The distance of a loop that has run once. Each further round takes one off.
constexpr double kMostRounds = 1000;

void keep_if_better(Closest& record, double distance, const Route& route, std::uint64_t& gains) {
  const bool nearer = distance < record.distance;
  if (!nearer &&
      (distance > record.distance || route.actions.size() >= record.route.actions.size()))
    return;
  gains += nearer && record.exists() ? 1 : 0;
  record = {distance, route};
}

}  // namespace

bool Approaches::observe(const Driver& driver) {
  const std::vector<Site>& sites = driver.vocabulary().code.sites();
  const bool moved_on = std::exchange(guards_revision_, guards_.revision()) != guards_.revision();
  const std::size_t known = sites_.size();
  sites_.resize(sites.size());
  for (std::size_t id = moved_on ? 0 : known; id < sites.size(); ++id) {
    sites_[id].edited = guards_.is_edited(sites[id]);
    sites_[id].blocks = guards_.blocks(sites[id]);
    review(sites_[id], sites[id]);
  }

  bool at_boundary = false;
  for (const Comparison& comparison : driver.now().trace.comparisons) {
    SiteState& state = sites_[comparison.site];
    if (driver.stepped() && driver.now().trace.comparisons.size() > kMostSitesOfRefusal)
      tell_from_world(state, driver);
    if (state.any_open || (comparison.seen & ~state.seen) != 0)
      at_boundary |= take(comparison, driver);
  }
  if (driver.stepped() && !driver.now().trace.comparisons.empty()) note_refusal(driver);
  std::erase_if(linked_, [](const Approach* each) { return !each->open || !each->link; });
  for (Approach* approach : linked_) follow_link(*approach, driver);
  return at_boundary;
}

// The world's own comparisons run whatever is played.
void Approaches::tell_from_world(SiteState& state, const Driver& driver) {
  constexpr std::uint32_t kBits = 64;
  const std::uint32_t kinds = std::min(driver.vocabulary().listed_actions, kBits);
  state.actions |= std::uint64_t{1} << (driver.route().actions.back() % kBits);
  const bool few = ++state.steps > kinds &&
                   2 * static_cast<std::uint32_t>(std::popcount(state.actions)) <= kinds;
  if (std::exchange(state.of_few_actions, few) == few || few) return;
  for (Refused& refused : actions_) {  // Their distances counted it.
    if (refused.approach != nullptr) refused.approach->best.distance = kMostRounds;
  }
}

void Approaches::note_refusal(const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  if (action >= actions_.size()) actions_.resize(action + 1);
  Refused& refused = actions_[action];
  refused.has_worked |= !situation_.effects().empty();
  if (refused.has_worked && refused.approach != nullptr) refused.approach->open = false;
  if (refused.has_worked) return;

  const std::vector<Comparison>& all = driver.now().trace.comparisons;
  const Comparison* last = nullptr;
  double rounds = 0;
  for (const Comparison& comparison : all) {
    if (all.size() > kMostSitesOfRefusal && !sites_[comparison.site].of_few_actions) continue;
    last = &comparison;
    rounds += comparison.count;
  }
  if (last == nullptr) return;
  const double gap = std::abs(last->last.gap);
  const double distance = kMostRounds - rounds + gap / (gap + 1);
  if (refused.first_distance == 0) refused.first_distance = distance;
  if (refused.approach == nullptr) {
    if (distance == refused.first_distance || all_.size() == kMostApproaches) return;
    refused.approach =
        &all_.emplace_back(Approach{.site = last->site, .kind = Approach::kRefusal, .open = true});
  }
  measure(*refused.approach, distance, last->last, driver);
}

void Approaches::climb(Approach& approach, double distance, const Driver& driver) {
  if (!approach.aimed || !driver.alive() || approach.kind == Approach::kFurther) return;
  if (distance >= 2 * kRungs * approach.rung_height) {
    approach.rung_height = std::max(distance / kRungs, 1e-6);
    approach.ladder.clear();
  }
  float worth = situation_.worth();
  if (approach.link)
    worth -=
        situation_.profiles().worth(approach.link->fact, driver.now().facts[approach.link->fact]);
  const auto [entry, added] =
      approach.ladder.try_emplace(static_cast<int>(distance / approach.rung_height));
  Approach::Rung& rung = entry->second;
  const bool shorter = 8 * driver.route().actions.size() < 7 * rung.route.actions.size();
  if (added || worth > rung.worth + kClearlyRicher ||
      (worth > rung.worth - kClearlyRicher && shorter))
    rung = {worth, driver.route(), rung.picks / 2};
}

bool Approaches::take(const Comparison& comparison, const Driver& driver) {
  SiteState& state = sites_[comparison.site];
  const Site& site = driver.vocabulary().code.sites()[comparison.site];
  bool news = (comparison.seen & ~state.seen) != 0;
  state.seen |= comparison.seen;
  state.most_count = std::max(state.most_count, comparison.count);
  const auto approach_of = [&](Approach::Kind kind) {
    Approach*& approach = state.approaches[kind];
    if (approach == nullptr && all_.size() < kMostApproaches) {
      approach = &all_.emplace_back(Approach{.site = comparison.site, .kind = kind});
      review(state, site);
    }
    return approach != nullptr && approach->open ? approach : nullptr;
  };

  for (const Order order : kOrders) {
    if ((comparison.seen & bit_of(order)) == 0) continue;
    if (Approach* approach = approach_of(static_cast<Approach::Kind>(order))) {
      const double distance = std::abs(comparison.nearest[order].gap);
      news |= distance <= 1 && approach->best.distance > 1;
      measure(*approach, distance, comparison.nearest[order], driver);
    }
  }
  if (state.blocks && state.most_count > 1) {
    if (Approach* approach = approach_of(Approach::kFurther)) {
      const double gap = std::abs(comparison.last.gap);
      measure(*approach, kMostRounds - comparison.count + gap / (gap + 1), comparison.last, driver);
    }
  }
  if (comparison.count == 1 && comparison.last.numbers) find_link(state, comparison.last, driver);
  if (news) review(state, site);
  return news && state.edited;
}

// Old and new differ on one side of a moved threshold or on the threshold itself. So an edited
// comparison is followed until it has been equal, and within one of that from both sides.
void Approaches::review(SiteState& state, const Site& site) {
  const bool settled = site.is_settled(state.seen);
  state.any_open = state.seen == 0 || state.blocks;
  for (Approach* approach : state.approaches) {
    if (approach == nullptr) continue;
    const bool has_order = approach->operands.numbers && !(site.true_if != 0 && site.sign.empty());
    const bool short_of_boundary =
        (approach->best.distance > 1 || (has_order && (state.seen & bit_of(kEqual)) == 0)) &&
        approach->kind != Approach::kFromEqual && (has_order || !approach->best.exists());
    approach->open = approach->kind == Approach::kFurther
                         ? state.blocks
                         : !settled || (state.edited && short_of_boundary);
    approach->aimed = state.blocks || state.edited;
    state.any_open |= approach->open;
    if (approach->open) continue;
    approach->level = {};
    approach->ladder = {};
  }
}

void Approaches::measure(Approach& approach, double distance, const Operands& operands,
                         const Driver& driver) {
  const Trace& trace = driver.now().trace;
  approach.measured_at = driver.steps();
  approach.latest = distance;
  if (approach.aimed) {
    approach.latest_operands =
        mix(Value::real(operands.gap).hash(),
            hash_text(trace.left_of(operands)) + hash_text(trace.right_of(operands)));
  }
  if (!approach.link) climb(approach, distance, driver);
  if (distance > approach.best.distance) return;
  if (distance < approach.best.distance) {
    approach.level.clear();
    approach.level_count = 0;
  } else if (approach.level.size() < kLevelKept) {
    approach.level.push_back(driver.route());
  } else if (random_.below(++approach.level_count) < kLevelKept * kLevelKept) {
    approach.level[random_.below(kLevelKept)] = driver.route();
  }
  keep_if_better(approach.best, distance, driver.route(), approach.gains);
  if (approach.best.route.key != driver.route().key) return;
  approach.operands = operands;
  approach.texts = {std::string(trace.left_of(operands)), std::string(trace.right_of(operands))};
}

void Approaches::find_link(SiteState& state, const Operands& operands, const Driver& driver) {
  if (!driver.stepped()) return;
  const std::array values{operands.left, operands.right};
  for (std::size_t side = 0; side < values.size(); ++side) {
    const double value = values[side];
    std::vector<FactId>& matching = state.matching[side];
    const auto is_it = [&](FactId fact) {
      const auto in = [&](const Outcome& outcome) {
        return !outcome.facts[fact].is_text() && outcome.facts[fact].number() == value;
      };
      return fact > kTruncated && (in(driver.before()) || in(driver.now()));
    };
    if (state.values[side] == 0) {
      if (value == 0) continue;  // As is every fact that is absent.
      for (const Fact& fact : driver.now().facts.all()) {
        if (is_it(fact.id)) matching.push_back(fact.id);
      }
    } else if (value == state.last_value[side] || matching.empty()) {
      continue;
    }
    std::erase_if(matching, [&](FactId fact) { return !is_it(fact); });
    state.last_value[side] = value;
    if (++state.values[side] < kValuesToLink) continue;

    for (Approach* approach : state.approaches) {
      if (approach == nullptr || !approach->open || approach->kind == Approach::kFurther) continue;
      if (approach->link && approach->link->is_left != (side == 0)) continue;
      if (matching.empty()) {
        approach->link.reset();
        continue;
      }
      if (!approach->link) linked_.push_back(approach);
      approach->link = {matching.front(), side == 0,
                        side == 0 ? approach->operands.right : approach->operands.left};
    }
  }
}

void Approaches::follow_link(Approach& approach, const Driver& driver) {
  const Approach::Link& link = *approach.link;
  const Value value = driver.now().facts[link.fact];
  if (!driver.alive() || value.is_text() || driver.changes().empty()) return;
  const double gap = (value.number() - link.other) * (link.is_left ? 1 : -1);
  const Site& site = driver.vocabulary().code.sites()[approach.site];
  const Orders seen = sites_[approach.site].seen;
  const Orders with = seen | bit_of(order_of(gap));
  if (with != seen && (site.true_if == 0 || site.is_settled(with))) {
    if (!approach.ready) ++approach.gains;
    if (!approach.ready || driver.route().actions.size() < approach.ready->actions.size() ||
        random_.chance(0.1F))
      approach.ready = driver.route();
  }
  if (static_cast<Approach::Kind>(order_of(gap)) != approach.kind && gap != 0) return;
  keep_if_better(approach.lead, std::abs(gap), driver.route(), approach.gains);
  climb(approach, std::abs(gap), driver);
}

std::optional<double> Approaches::distance(const Approach& approach, const Driver& driver) const {
  if (const Value value = approach.link ? driver.now().facts[approach.link->fact] : Value();
      approach.link && !value.is_text()) {
    const double gap = (value.number() - approach.link->other) * (approach.link->is_left ? 1 : -1);
    const bool has_sides =
        driver.vocabulary().code.sites()[approach.site].true_if != bit_of(kEqual);
    return !has_sides ? std::abs(gap) : approach.kind == Approach::kFromAbove ? gap : -gap;
  }
  const bool just_now = driver.stepped() && approach.measured_at == driver.steps();
  return just_now ? std::optional(approach.latest) : std::nullopt;
}

}  // namespace playprobe
