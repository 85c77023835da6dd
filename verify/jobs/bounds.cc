#include "playprobe/verify/jobs/bounds.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>

#include "playprobe/kg/rules/rule.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/verify/oracles/kept_sums.h"
#include "playprobe/verify/triage/faults.h"
#include "playprobe/verify/triage/shrinking.h"

namespace playprobe {
namespace {

// How often the old version must have come up against a bound for it to count as one.
constexpr std::uint64_t kTimesAtBound = 5;
constexpr std::uint64_t kMovesOfMember = 10;  // Each way, for each number in a sum.
constexpr std::size_t kSiblingsWithCap = 3;
constexpr std::size_t kMostBoundsJudged = 8;  // Of each kind.
constexpr std::size_t kPushes = 12;

struct Breach {
  enum class Kind : std::uint8_t { kFloor, kCap, kSum };
  Kind kind = Kind::kFloor;
  std::vector<std::string> facts;
  double limit = 0;    // For a sum, each step is held against the one before.
  double highest = 0;  // In the new version.
  Script script;
};

bool about_same(double a, double b) { return same(Value::real(a), Value::real(b)); }

double total_at(const Episode& episode, std::size_t step, const std::vector<std::string>& facts) {
  double total = 0;
  for (const std::string& name : facts) {
    const auto id = std::ranges::find(episode.fact_names, name) - episode.fact_names.begin();
    const Value value = episode.steps[step].facts[static_cast<FactId>(id)];
    total += value.is_text() ? 0 : value.number();
  }
  return total;
}

std::optional<std::size_t> step_that_breaks(const Breach& breach, const Episode& episode) {
  for (std::size_t step = 1; step + (episode.crash ? 1 : 0) < episode.steps.size(); ++step) {
    if (episode.steps[step].facts[kDone] || episode.steps[step].facts[kTruncated]) break;
    const double total = total_at(episode, step, breach.facts);
    const double before = total_at(episode, step - 1, breach.facts);
    const double limit = breach.kind == Breach::Kind::kSum ? before : breach.limit;
    if (about_same(total, limit)) continue;
    if (breach.kind == Breach::Kind::kSum) return step;
    const double way = breach.kind == Breach::Kind::kCap ? 1 : -1;
    if (way * total > way * limit && way * before <= way * limit) return step;
  }
  return std::nullopt;
}

bool has_cap(const std::string& name, const Stock& stock, const Books& books) {
  if (stock.is_flag() || stock.filled < kTimesAtBound) return false;
  if (stock.held_back || (stock.starts_full() && stock.falls >= kTimesAtBound)) return true;
  // Things that are listed together, and all stop at one number, do not do so by chance.
  const std::string list = name.substr(0, name.rfind('.') + 1);
  const auto is_alike = [&](const auto& other) {
    return other.first.starts_with(list) && other.second.highest == stock.highest &&
           other.second.filled >= kTimesAtBound;
  };
  const auto is_higher = [&](const auto& other) {
    return other.first.starts_with(list) && other.second.highest > stock.highest;
  };
  return !list.empty() && stock.highest > kSiblingsWithCap &&
         std::ranges::none_of(books.stocks, is_higher) &&
         static_cast<std::size_t>(std::ranges::count_if(books.stocks, is_alike)) >=
             kSiblingsWithCap;
}

std::vector<std::vector<std::string>> sums_kept_in(const Books& books) {
  Names names;
  KeptSums sums;
  for (const Deal& step : books.basis) {
    std::vector<KeptSums::Term> terms;
    for (const auto& [fact, change] : step.changes) terms.push_back({names.intern(fact), change});
    sums.add(terms);
  }
  std::vector<std::vector<std::string>> kept;
  for (const auto& numbers : sums.plain_sums()) {
    std::vector<std::string> facts;
    for (const std::uint32_t number : numbers) facts.push_back(names[number]);
    // What only ever flows one way is a recipe, which updates change all the time.
    const auto goes_both_ways = [&](const std::string& fact) {
      const auto stock = books.stocks.find(fact);
      return stock != books.stocks.end() &&
             std::min(stock->second.rises, stock->second.falls) >= kMovesOfMember;
    };
    std::ranges::sort(facts);
    if (std::ranges::count_if(facts, goes_both_ways) >= 2) kept.push_back(std::move(facts));
  }
  return kept;
}

std::vector<Breach> suspected_breaches(const Both<Books>& books) {
  std::vector<Breach> breaches;
  for (const auto& [name, was] : books[kOld].stocks) {
    const auto found = books[kNew].stocks.find(name);
    if (found == books[kNew].stocks.end()) continue;
    const Stock& is = found->second;
    if (is.below_zero && was.lowest >= 0 && was.emptied >= kTimesAtBound)
      breaches.push_back({Breach::Kind::kFloor, {name}, 0, 0, *is.below_zero});
    if (is.highest > was.highest && has_cap(name, was, books[kOld]))
      breaches.push_back({Breach::Kind::kCap, {name}, was.highest, is.highest, is.to_highest});
  }
  for (const std::vector<std::string>& sum : sums_kept_in(books[kOld])) {
    const auto is_breach = [&](const Deal& step) {
      double change = 0;
      bool has_new_member = false;  // Such as a bank, to which the money has gone.
      for (const auto& [fact, amount] : step.changes)
        change += std::ranges::binary_search(sum, fact) ? amount : 0;
      for (const auto& [fact, amount] : step.changes) {
        const auto known = books[kOld].stocks.find(fact);
        const bool moved =
            known != books[kOld].stocks.end() && known->second.rises + known->second.falls > 0;
        has_new_member |= !moved && about_same(amount, -change);
      }
      return !about_same(change + 1, 1) && !has_new_member;
    };
    if (const auto step = std::ranges::find_if(books[kNew].basis, is_breach);
        step != books[kNew].basis.end())
      breaches.push_back({Breach::Kind::kSum, sum, 0, 0, step->witness});
  }
  std::ranges::stable_sort(breaches, simpler, &Breach::script);
  return breaches;
}

class BreachJudge {
 public:
  BreachJudge(const TriageContext& context, Breach breach)
      : context_(context), hybrids_(context.hybrids), breach_(std::move(breach)) {}

  std::optional<Finding> run(const std::vector<Note>& notes, const EditSet& changing,
                             const std::function<bool(std::uint64_t)>& spent) {
    const std::optional<Episode> first = shown_by(breach_.script);
    if (!first) return std::nullopt;
    const Script script = shrink_on(
        hybrids_, script_of(*first), *first, [&] { return spent(steps_); },
        [&](const Script& candidate) { return shown_by(candidate); });
    const auto lead = static_cast<std::uint32_t>(script.actions.size() - 1);
    is_ = hybrids_.play({}, {.script = script, .detailed = true, .save_after = {lead}});
    const Episode& is = is_.episode;
    // One of the game's own invariants has said so already.
    if (step_that_breaks(breach_, is) != is.length() || !is.steps.back().broken.empty())
      return std::nullopt;

    Finding finding{.kind = "invariant", .script = script};
    finding.edits = blame(context_, script, [&](const EditSet& undone) { return keeps(undone); });
    // Other luck may lead to a blow that the old version could have dealt too.
    const auto only_draws = [&](auto edit) {
      return hybrids_.update().edits[edit].may_move_chance &&
             !std::ranges::binary_search(changing, edit);
    };
    if (finding.edits.empty() || std::ranges::all_of(finding.edits, only_draws) ||
        is_moved_by(finding.edits, notes) || !hybrids_.repeats({}, is))
      return std::nullopt;
    describe(finding);
    return finding;
  }

 private:
  std::optional<Episode> shown_by(const Script& script) {
    Played played = hybrids_.play({}, {.script = script, .skip_unavailable = true});
    steps_ += cost_of(played);
    const auto step = step_that_breaks(breach_, played.episode);
    if (!step) return std::nullopt;
    played.episode.steps.resize(*step + 1);
    played.episode.crash.reset();
    return std::move(played.episode);
  }

  // From the very state in which the new version breaks it, however often the step is repeated. An
  // edit that only leads play there does not count: the old version may never have been so far.
  bool keeps(const EditSet& undone) {
    const Episode& is = is_.episode;
    const std::size_t lead = is.length() - 1;
    Script pushed = script_of(is);
    pushed.actions.insert(pushed.actions.end(), kPushes, is.steps.back().action);
    const Played whole = hybrids_.play(undone, {.script = pushed});
    if (broken(whole) || step_that_breaks(breach_, whole.episode)) return false;
    if (whole.episode.length() >= lead && named_facts(whole.episode, lead) == named_facts(is, lead))
      return true;
    if (is_.snapshots.empty()) return false;
    pushed.actions.erase(pushed.actions.begin(),
                         pushed.actions.begin() + static_cast<std::ptrdiff_t>(lead));
    const Episode rest =
        hybrids_.play(undone, {.script = pushed, .snapshot = is_.snapshots.begin()->second})
            .episode;
    return !rest.crash && !step_that_breaks(breach_, rest);
  }

  double total(std::size_t steps_back) const {
    return total_at(is_.episode, is_.episode.length() - steps_back, breach_.facts);
  }

  bool is_moved_by(const EditSet& edits, const std::vector<Note>& notes) const {
    const bool cap = breach_.kind == Breach::Kind::kCap;
    for (const std::uint32_t edit : edits) {
      for (const auto& [was, is] : hybrids_.update().edits[edit].numbers) {
        if (cap && (was == breach_.limit || was == breach_.limit + 1) &&
            breach_.highest - breach_.limit <= is - was)
          return true;
      }
    }
    return std::ranges::any_of(notes, [&](const Note& note) {
      return std::ranges::any_of(note.claims, [&](const Claim& claim) {
        const bool of_edits = without(edits, claim.edits) != edits;
        if (!of_edits && !names_fact(claim)) return false;
        if (breach_.kind == Breach::Kind::kFloor) return claim.of_floor;
        if (cap)
          return claim.of_cap || claim.measure == Claim::Measure::kLimit ||
                 claim.was == breach_.limit || claim.is == breach_.highest;
        const double gap = std::abs(total(0) - total(1));
        return claim.of_sum || (!claim.was && (claim.is == gap || claim.by == gap));
      });
    });
  }

  bool names_fact(const Claim& claim) const {
    std::set<std::string> keys;
    for (const std::string& word : words_of(claim.text)) keys.insert(key_of(word));
    return std::ranges::any_of(breach_.facts, [&](const std::string& fact) {
      return std::ranges::any_of(
          words_of(fact), [&](const std::string& word) { return keys.contains(key_of(word)); });
    });
  }

  void describe(Finding& finding) {
    const bool sum = breach_.kind == Breach::Kind::kSum;
    const std::string what = fmt::format("{}", fmt::join(breach_.facts, " + "));
    const std::string brief = list_few(breach_.facts, " + ");
    const std::string& action = finding.script.actions.back();
    const double limit = sum ? total(1) : breach_.limit;
    (total(0) < limit ? finding.at_least : finding.at_most)[what] = limit;
    finding.id = short_id(mix(hash_text(what), static_cast<Hash>(breach_.kind)));
    if (sum) {
      finding.summary =
          fmt::format("`{}`: {} goes from {:.7g} to {:.7g}, but was always kept before", action,
                      brief, limit, total(0));
    } else {
      finding.summary = fmt::format("`{}`: {} is {:.7g}, but never went {} {:.7g} before", action,
                                    what, total(0), total(0) < limit ? "below" : "above", limit);
    }
    finding.detail =
        "This held in all play of the old version. If it is meant, say so in a note, or accept "
        "it.\n";
    finding.episodes = {hybrids_.play(hybrids_.old(), {.script = finding.script}).episode,
                        is_.episode};
    finding.needs_undo = !is_within_bounds(finding, finding.episodes[kOld]) &&
                         !hybrids_.update().is_opaque(finding.edits);
    finding.other_invariants = other_invariants(finding.episodes, {});
  }

  const TriageContext& context_;
  Hybrids& hybrids_;
  Breach breach_;
  Played is_;
  std::uint64_t steps_ = 0;
};

}  // namespace

OracleResult find_broken_bounds(const TriageContext& context, const Both<Books>& books,
                                const std::vector<Note>& notes, const std::vector<Finding>& known,
                                const Allowance& allowance) {
  EditSet changing;
  for (const Finding& finding : known) changing = with(changing, finding.edits);
  OracleResult result;
  std::map<Breach::Kind, std::size_t> judged;
  std::vector<std::string> left;
  for (const Breach& breach : suspected_breaches(books)) {
    if (context.out_of_time() || ++judged[breach.kind] > kMostBoundsJudged) {
      left.push_back(list_few(breach.facts, " + "));
      continue;
    }
    auto finding = BreachJudge(context, breach).run(notes, changing, [&](std::uint64_t steps) {
      return allowance(steps) > 1;
    });
    if (finding) result.findings.push_back(*std::move(finding));
  }
  if (!left.empty()) {
    result.doubt = fmt::format(
        "These went where they never did in the old version, and were not looked into: {}.",
        list_few(left, ", "));
  }
  return result;
}

}  // namespace playprobe
