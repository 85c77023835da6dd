// Verdicts on claims that an amount is drawn from a range, as in "deals 2-4 damage".
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "playprobe/verify/notes/verdicts.h"

namespace playprobe {
namespace {

constexpr Seed kSeedsForRange = 400;
// Draws for each value. A value as likely as the others is then missed once in e^10 runs.
constexpr double kDrawsPerValue = 10;

// The sizes that one step added to a fact, over many seeds.
struct Draws {
  std::map<double, std::uint32_t> whole;  // Those that no limit may have cut short, with counts.
  std::map<double, Episode> examples;     // Of every size.
  std::uint32_t count = 0;

  double low() const { return whole.begin()->first; }
  double high() const { return examples.rbegin()->first; }

  // Whether play would have shown any value next to these, were it as likely as they are.
  bool is_complete() const {
    const double values = high() - low() + 1;
    const auto is_common = [&](double size) {
      return whole.contains(size) && size == std::round(size) &&
             whole.at(size) >= count / (2 * values);
    };
    return count >= kDrawsPerValue * (values + 1) && is_common(low()) && is_common(high());
  }

  std::string text() const {
    return low() == high() ? fmt::format("{:g}", low())
                           : fmt::format("{:g} to {:g}", low(), high());
  }
};

// Only steps that run the same code as the script's own count, as another seed may meet another
// thing.
Draws draw(Side side, Script script, const std::string& fact, Prover& prover) {
  Draws draws;
  std::optional<Moment> first;
  for (Seed seed = 0; seed < kSeedsForRange && (seed == 0 || !prover.out_of_time()); ++seed) {
    const std::optional<Episode> episode = prover.play(side, script);
    ++script.seed;
    if (!episode) continue;
    const Moment moment = prover.last(side, *episode);
    const double amount = moment.delta(fact);
    if (!first && amount != 0) first = moment;
    if (!first || moment.calls != first->calls || amount * first->delta(fact) < 0) continue;
    // Nothing may be the range's lower end, or a miss.
    if (amount == 0) continue;
    draws.examples.try_emplace(std::abs(amount), *episode);
    if (prover.knowledge().capped(side, moment, fact)) continue;
    ++draws.whole[std::abs(amount)];
    ++draws.count;
  }
  return draws;
}

// An end that was not seen may be rare, or need another state, so only a value outside says no.
std::optional<bool> spans(const Draws& draws, double low, double high) {
  if (draws.whole.empty()) return std::nullopt;
  if (draws.low() < low || draws.high() > high) return false;
  if (low == 0 || !draws.is_complete()) return std::nullopt;
  return draws.low() == low && draws.high() == high ? std::optional(true) : std::nullopt;
}

// Whether search saw the action move the fact further than that, from some other state.
bool goes_beyond(const MinedRules& mined, const Episode& drawn, const std::string& fact,
                 double sign, double high) {
  return std::ranges::any_of(mined.rules_of(drawn.steps.back().action), [&](const Rule& rule) {
    return rule.effect.fact == fact && std::ranges::any_of(rule.amounts, [&](const Amount& amount) {
             return amount.size * sign > high;
           });
  });
}

}  // namespace

std::optional<Verdict> verdict_on_range(const Claim& claim, const Script& script,
                                        const std::string& fact, Prover& prover) {
  if (!claim.is || !claim.is_high) return std::nullopt;
  const Draws was = draw(kOld, script, fact, prover);
  const Draws is = draw(kNew, script, fact, prover);
  std::optional<bool> holds = spans(is, *claim.is, *claim.is_high);
  if (!holds) return std::nullopt;
  std::string reason = fmt::format("`{}` moves {} by {} in {} tries", script.actions.back(), fact,
                                   is.text(), is.count);
  if (!was.whole.empty()) reason += ", was " + was.text();
  if (*holds && claim.was) holds = spans(was, *claim.was, claim.was_high.value_or(*claim.was));
  if (!holds) return std::nullopt;
  if (!*holds) return Verdict{Verdict::Kind::kContradicted, reason};

  const Episode& highest = is.examples.at(is.high());
  const double sign = prover.last(kNew, highest).delta(fact) > 0 ? 1 : -1;
  if (goes_beyond(prover.knowledge().mined(kNew), highest, fact, sign, is.high())) {
    return std::nullopt;
  }
  if (!claim.of_new_thing) {
    if (was.whole.empty() || !was.is_complete()) return std::nullopt;
    const double shift = is.low() + is.high() - was.low() - was.high();
    if (claim.direction != 0 && shift * claim.direction <= 0) {
      return Verdict{Verdict::Kind::kContradicted, reason};
    }
    if (was.low() == is.low() && was.high() == is.high()) return std::nullopt;
  }
  return Verdict{Verdict::Kind::kConfirmed,
                 reason,
                 {proof_of(is.examples.at(is.low()), {fact}), proof_of(highest, {fact})}};
}

}  // namespace playprobe
