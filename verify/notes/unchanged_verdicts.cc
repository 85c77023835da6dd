// Contradicts a note on a number that no edit changes, where both versions show the same value.
//
// With no edit to say which quantity is meant, the note's old value has to be the one measured.
// Only a start, of which a fact has just one, can do without.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/claimed_number.h"
#include "playprobe/verify/notes/verdicts.h"

namespace playprobe {
namespace {

class UnchangedJudge {
 public:
  UnchangedJudge(const Relevance& about, Prover& prover) : about_(about), prover_(prover) {}

  std::optional<std::string> reason() {
    if (!claim_.has_no_edit || !claim_.is) return std::nullopt;
    if (claim_.at_start) return start();
    if (!claim_.was || *claim_.was == *claim_.is) return std::nullopt;
    if (claim_.measure == Claim::Measure::kLimit) return limit();
    std::optional<std::string> found;
    for (const Rule& rule : knowledge_.mined(kNew).rules) {
      if (!all_in(about_.subject(), knowledge_.keys_of(rule, false)) ||
          !about_.may_be_done_by(rule.action)) {
        continue;
      }
      // One rule that has the new value makes the note true somewhere.
      if (shows(kNew, rule, *claim_.is)) return std::nullopt;
      if (found || !shows(kNew, rule, *claim_.was)) continue;
      const auto is_the_same = [&](const Rule& old) {
        return old.effect.like(rule.effect) && shows(kOld, old, *claim_.was);
      };
      if (std::ranges::any_of(knowledge_.mined(kOld).rules_of(rule.action), is_the_same)) {
        found = fmt::format("for `{}` and {} it is {:g} in both versions", rule.action,
                            rule.effect.fact, *claim_.was);
      }
    }
    return found;
  }

 private:
  // The one fact that has just the claim's name.
  std::optional<std::string> named_fact() const {
    const Keys& name = about_.object().empty() ? about_.subject() : about_.object();
    if (!about_.subject().empty() && about_.subject() != name) return std::nullopt;
    std::vector<std::string> found;
    for (const auto& [fact, range] : knowledge_.mined(kNew).facts) {
      if (all_in(name, knowledge_.words().shown_by(fact))) found.push_back(fact);
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
  }

  std::optional<std::string> start() {
    constexpr Seed kSeeds = 8;  // Enough to tell a start that is drawn from one that is set.
    const auto fact = named_fact();
    std::set<double> values;
    for (Seed seed = 0; fact && seed < kSeeds; ++seed) {
      for (const Side side : {kOld, kNew}) {
        const auto episode = prover_.play(side, {.seed = seed});
        if (!episode || (seed > 0 && prover_.out_of_time())) return std::nullopt;
        const Value value = value_in(named_facts(*episode, 0), *fact);
        if (value.is_text()) return std::nullopt;
        values.insert(value.number());
      }
    }
    if (values.size() != 1 || !is_denied_by(*values.begin())) return std::nullopt;
    return fmt::format("{} starts at {:g} in both versions", *fact, *values.begin());
  }

  // What raises the fact stops doing so at the note's old value.
  std::optional<std::string> limit() {
    const auto fact = named_fact();
    if (!fact || !knowledge_.mined(kOld).facts.contains(*fact)) return std::nullopt;
    const double top = knowledge_.mined(kNew).facts.at(*fact).highest;
    if (top != knowledge_.mined(kOld).facts.at(*fact).highest || !is_denied_by(top)) {
      return std::nullopt;
    }
    for (const Rule& rule : knowledge_.mined(kNew).rules) {
      if (rule.effect.fact != *fact || rule.effect.amount() <= 0 || rule.chance() < kNearlyAlways) {
        continue;
      }
      const double steps = top / rule.effect.amount() + kStepsAtRest;
      const std::vector<double> values = repeated(kNew, rule, steps);
      if (std::ranges::count(values, top) > kStepsAtRest) {
        return fmt::format("`{}` takes {} to {:g} and no further, as before", rule.action, *fact,
                           top);
      }
    }
    return std::nullopt;
  }

  bool is_denied_by(double value) const {
    return fit_of(claim_, value, value) >= Fit::kWrongStart &&
           (!claim_.was || *claim_.was == value);
  }

  bool shows(Side side, const Rule& rule, double value) {
    const double amount = rule.effect.amount();
    switch (claim_.measure) {
      case Claim::Measure::kDamage:
        return about_.measures(rule.effect.fact, amount) && rule.gives(-value) &&
               !has_words(rule.effect.fact, claim_.subject) &&
               (value == claim_.is || about_equal(amount, -value));
      case Claim::Measure::kChance:
        return amount > 0 && has_chance(side, rule, value);
      case Claim::Measure::kTime:
        return amount > 0 && is_purpose(rule, knowledge_.restless(side)) &&
               has_period(side, rule, value);
      default:
        return false;
    }
  }

  // On fresh seeds. The rule's own count is skewed, since search goes back to where it was lucky.
  bool has_chance(Side side, const Rule& rule, double chance) {
    constexpr Seed kSeedsForChance = 400;
    const auto [entry, added] = odds_.try_emplace(&rule);
    auto& [hits, tries] = entry->second;
    for (Seed seed = 0; added && seed < kSeedsForChance && !prover_.out_of_time(); ++seed) {
      const auto episode = prover_.play(side, {seed, rule.witness().actions});
      if (!episode) continue;
      const Moment moment = prover_.last(side, *episode);
      if (!rule.applies(moment.before)) continue;
      ++tries;
      hits += moment.delta(rule.effect.fact) > 0 ? 1 : 0;
    }
    return tries > 0 && std::abs(hits / tries - chance) <=
                            kStandardErrorsApart * std::sqrt(chance * (1 - chance) / tries);
  }

  // Whether the action, done over and over, works every so many steps. Code may count up to its
  // number or past it, so a note that is off by one proves nothing.
  bool has_period(Side side, const Rule& rule, double period) {
    const std::vector<double> values = repeated(side, rule, period + 2);
    const auto rise = std::ranges::adjacent_find(values, std::less());
    const auto steps = static_cast<double>(rise - values.begin()) + 1;
    return rise != values.end() && (steps == period || steps == period + 1);
  }

  // The rule's fact after its witness, and after each further try of its action.
  std::vector<double> repeated(Side side, const Rule& rule, double tries) {
    constexpr double kMostTries = 500;  // Few episodes last through more of one action.
    if (tries > kMostTries || prover_.out_of_time()) return {};
    Script script = rule.witness();
    const std::size_t first = script.actions.size();
    script.actions.insert(script.actions.end(), static_cast<std::size_t>(tries), rule.action);
    const std::optional<Episode> episode = prover_.play(side, script);
    std::vector<double> values;
    for (std::size_t at = first; episode && at <= episode->length(); ++at) {
      values.push_back(value_in(named_facts(*episode, at), rule.effect.fact).number());
    }
    return values;
  }

  static constexpr int kStepsAtRest = 3;
  static constexpr double kNearlyAlways = 0.95;

  const Relevance& about_;
  Prover& prover_;
  const Claim& claim_ = about_.claim();
  const Knowledge& knowledge_ = prover_.knowledge();
  std::map<const Rule*, std::pair<double, double>> odds_;  // Hits and tries.
};

}  // namespace

std::optional<Verdict> verdict_on_unchanged(const Relevance& claim, Prover& prover) {
  const std::optional<std::string> reason = UnchangedJudge(claim, prover).reason();
  if (!reason) return std::nullopt;
  return Verdict{Verdict::Kind::kContradicted, *reason};
}

}  // namespace playprobe
