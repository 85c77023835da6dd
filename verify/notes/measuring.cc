#include "playprobe/verify/notes/measuring.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "playprobe/verify/notes/declaring.h"

namespace playprobe {
namespace {

class Measurer {
  using enum Measurement::Kind;

 public:
  Measurer(const Finding& finding, const Contrast& step, const Update& update,
           const Knowledge& knowledge)
      : finding_(finding), step_(step), knowledge_(knowledge) {
    for (const std::uint32_t edit : finding.edits) {
      for (const auto& [was, is] : update.edits[edit].numbers) {
        written_.push_back({std::abs(was), std::abs(is)});
      }
    }
  }

  std::vector<Measurement> run(Hybrids* hybrids) {
    if (finding_.rates) rate(*finding_.rates);
    for (const std::string& fact : step_.gaps) {
      if (finding_.by_chance || finding_.rates) break;
      if (std::isnan(after(kOld, fact) + after(kNew, fact))) continue;
      if (action_.empty()) {
        start(fact);
      } else if (!limit(fact)) {
        amount(fact);
      }
    }
    const bool explained = std::ranges::any_of(found_, &Measurement::written);
    if (hybrids != nullptr && !action_.empty() && !explained) steps(*hybrids);
    return std::move(found_);
  }

 private:
  double after(Side side, const std::string& fact) const {
    const Value value = value_in(step_.moments[side].after, fact);
    return value.is_text() ? NAN : value.number();
  }
  double delta(Side side, const std::string& fact) const { return step_.moments[side].delta(fact); }
  bool capped(Side side, const std::string& fact) const {
    return knowledge_.capped(side, step_.moments[side], fact);
  }
  bool is_written(const Both<double>& value) const {
    return std::ranges::any_of(written_, [&](const Both<double>& pair) {
      return about_equal(pair[kOld], std::abs(value[kOld])) &&
             about_equal(pair[kNew], std::abs(value[kNew]));
    });
  }

  void add(Measurement::Kind kind, const std::string& fact, const Both<double>& value,
           std::string summary, const Script* script = nullptr) {
    found_.push_back({kind, action_, fact, value, is_written(value),
                      script == nullptr ? finding_.script : *script, std::move(summary)});
  }

  void start(const std::string& fact) {
    const Both<double> value{after(kOld, fact), after(kNew, fact)};
    add(kStart, fact, value,
        fmt::format("{} starts at {:.7g}, was {:.7g}", fact, value[kNew], value[kOld]));
  }

  // One side stopped at its number where the other went on, and the new version gets just to its
  // own.
  bool limit(const std::string& fact) {
    const auto range = knowledge_.mined(kNew).facts.find(fact);
    if (range == knowledge_.mined(kNew).facts.end() || is_signal(fact)) return false;
    for (const Both<double>& pair : written_) {
      const Side lower = pair[kOld] < pair[kNew] ? kOld : kNew;
      if (about_equal(after(lower, fact), pair[lower]) && delta(other(lower), fact) > 0 &&
          after(other(lower), fact) > pair[lower] &&
          about_equal(range->second.highest, pair[kNew]) &&
          !is_written({delta(kOld, fact), delta(kNew, fact)})) {
        add(kLimit, fact, pair,
            fmt::format("{} gets to {:.7g}, was {:.7g}", fact, pair[kNew], pair[kOld]));
        return true;
      }
    }
    return false;
  }

  void amount(const std::string& fact) {
    const Both<double> seen{delta(kOld, fact), delta(kNew, fact)};
    const auto add_amount = [&](const Both<double>& value, const Script* script = nullptr) {
      add(kAmount, fact, value,
          fmt::format("`{}`: {} {:+.7g}, was {:+.7g}", action_, fact, value[kNew], value[kOld]),
          script);
    };
    const bool in_both = seen[kOld] * seen[kNew] > 0;
    if (is_written(seen) || (in_both && !capped(kOld, fact) && !capped(kNew, fact))) {
      return add_amount(seen);
    }
    const double sign = seen[kOld] + seen[kNew] < 0 ? -1 : 1;
    for (const Both<double>& pair : written_) {
      const Both<double> whole{sign * pair[kOld], sign * pair[kNew]};
      const Side smaller = pair[kOld] < pair[kNew] ? kOld : kNew;
      const Side larger = other(smaller);
      if (!about_equal(seen[smaller], whole[smaller])) continue;
      const double stock = value_in(step_.moments[larger].before, fact).number();
      const bool cut_short = in_both && capped(larger, fact) &&
                             std::abs(seen[larger]) > pair[smaller] &&
                             std::abs(seen[larger]) < pair[larger];
      const bool refused = sign < 0 && seen[larger] == 0 && stock < pair[larger];
      if (cut_short || (refused && larger == kOld)) return add_amount(whole);
      // A refusal shows that more is asked for, and not that more is paid.
      if (const Script* paid = refused ? way_to_pay(fact, whole[kNew]) : nullptr) {
        return add_amount(whole, paid);
      }
    }
  }

  const Script* way_to_pay(const std::string& fact, double size) const {
    for (const Rule& rule : knowledge_.mined(kNew).rules_of(action_)) {
      for (const Amount& paid : rule.amounts) {
        if (rule.effect.fact == fact && about_equal(paid.size, size)) return &paid.witness;
      }
      for (const Change& paid : rule.with) {
        if (paid.fact == fact && about_equal(paid.amount(), size)) return &rule.witness();
      }
    }
    return nullptr;
  }

  // The side with the larger number has to do the same exactly as many steps later.
  void steps(Hybrids& hybrids) {
    constexpr double kLongestWait = 500;  // Few episodes last through more of one action.
    for (const Both<double>& pair : written_) {
      const Side late = pair[kOld] < pair[kNew] ? kNew : kOld;
      const double wait = pair[late] - pair[other(late)];
      if (wait < 1 || wait > kLongestWait || wait != std::round(wait)) continue;
      Script script = finding_.script;
      script.actions.insert(script.actions.end(), static_cast<std::size_t>(wait), action_);
      const Episode episode = hybrids
                                  .play(late == kOld ? finding_.edits : EditSet(),
                                        {.script = script, .reuse_reset = hybrids.snapshots()})
                                  .episode;
      if (episode.crash || episode.length() < script.actions.size()) continue;
      for (const std::string& fact : step_.gaps) {
        if (!comes_at_the_end(episode, late, fact)) continue;
        add(kSteps, fact, pair,
            fmt::format("{} changes {:g} step{} {}", fact, wait, wait == 1 ? "" : "s",
                        late == kNew ? "later" : "sooner"),
            late == kNew ? &script : nullptr);
        if (is_whole_wait(other(late), fact, pair[other(late)])) {
          found_.back().summary += fmt::format(": after {:g}, was {:g}", pair[kNew], pair[kOld]);
        } else {
          found_.back().known = Measurement::Known::kDifference;
        }
        return;
      }
    }
  }

  // Whether so many steps went by since the reset, the first step, or the fact's last change. One
  // more will do, as code may count up to its number or past it.
  bool is_whole_wait(Side side, const std::string& fact, double wait) const {
    const Episode& episode = finding_.episodes[side];
    const std::size_t last = finding_.script.actions.size();
    std::size_t since = last - 1;
    while (since > 0 && !moved(value_in(named_facts(episode, since - 1), fact),
                               value_in(named_facts(episode, since), fact))) {
      --since;
    }
    return std::ranges::any_of(std::array{last, last - 1, last - since}, [&](std::size_t steps) {
      return static_cast<double>(steps) == wait || static_cast<double>(steps) == wait + 1;
    });
  }

  // What comes later may draw other luck, and so be another of the fact's family.
  bool comes_at_the_end(const Episode& episode, Side late, const std::string& fact) const {
    const Moment& early = step_.moments[other(late)];
    if (!early.moves(fact)) return false;
    // Where the fact moves all the time, the event is its taking that value.
    const bool restless = step_.moments[late].moves(fact);
    const std::size_t last = episode.length();
    Moment moment{.after = step_.moments[late].after};
    for (std::size_t at = finding_.script.actions.size() + 1; at <= last; ++at) {
      moment.before = std::exchange(moment.after, named_facts(episode, at));
      moment.before.erase("reward");
      if (restless && same(value_in(moment.after, fact), value_in(early.after, fact))) {
        return at == last;
      }
      if (!restless && moment.moves(fact)) {
        return at == last && moment.delta(fact) * early.delta(fact) >= 0;
      }
    }
    return !value_in(early.before, fact) &&
           std::ranges::any_of(moment.after, [&](const auto& entry) {
             return family_of(entry.first) == family_of(fact) &&
                    !value_in(moment.before, entry.first) && moment.moves(entry.first);
           });
  }

  // Tries that could not have worked lower both rates alike, so it is their ratio that has to fit.
  void rate(const Rates& rates) {
    constexpr double kDeviations = 3;
    constexpr double kSlack = 0.1;  // Other odds also change how often play is where it can work.
    const auto tries = static_cast<double>(rates.tries);
    const double error = std::sqrt((1 / rates.rate[kOld] + 1 / rates.rate[kNew]) / tries);
    const auto fits = [&](const Both<double>& chance) {
      const double apart = rates.rate[kNew] / rates.rate[kOld] * chance[kOld] / chance[kNew];
      return std::abs(std::log(apart)) <= kDeviations * error + kSlack &&
             (chance[kNew] > chance[kOld]) == (rates.rate[kNew] > rates.rate[kOld]);
    };
    const double margin = 2 * std::sqrt(rates.rate[kNew] * (1 - rates.rate[kNew]) / tries);
    const std::string summary =
        fmt::format("{} on {:.3g}% of tries, give or take {:.1g}, was {:.3g}%", rates.event,
                    100 * rates.rate[kNew], 100 * margin, 100 * rates.rate[kOld]);
    for (const Both<double>& pair : written_) {
      const double whole = std::max(pair[kOld], pair[kNew]) > 1 ? 100 : 1;
      const Both<double> chance{pair[kOld] / whole, pair[kNew] / whole};
      const Both<double> opposite{1 - chance[kOld], 1 - chance[kNew]};
      if (!fits(chance) && !fits(opposite)) continue;
      const Both<double>& own = fits(chance) ? chance : opposite;
      add(kRate, rates.event, own, summary);
      found_.back().written = fits(chance);
      if (std::abs(std::log(rates.rate[kNew] / own[kNew])) > kDeviations * error) {
        found_.back().known = Measurement::Known::kRatio;
      }
      return;
    }
  }

  const Finding& finding_;
  const Contrast& step_;
  const Knowledge& knowledge_;
  const std::string& action_ = step_.moments[kNew].action;
  std::vector<Both<double>> written_;  // Without their signs.
  std::vector<Measurement> found_;
};

}  // namespace

std::vector<Measurement> measure(const Finding& finding, const Update& update,
                                 const Knowledge& knowledge, Hybrids* hybrids) {
  const std::optional<Contrast> step = contrast_of(finding, knowledge);
  if (!step || finding.edits.empty() || update.is_opaque(finding.edits)) return {};
  return Measurer(finding, *step, update, knowledge).run(hybrids);
}

}  // namespace playprobe
