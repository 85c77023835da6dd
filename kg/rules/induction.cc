#include "playprobe/kg/rules/induction.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace playprobe {
namespace {

constexpr std::uint32_t kFewestToSplit = 3;  // Any two samples share some condition by chance.
constexpr double kPrecisionKept = 0.97;      // A condition that adds less has fitted noise.

constexpr std::size_t kMaxCandidates = 4000;
constexpr std::size_t kMaxThresholds = 10;  // For one number.
constexpr std::size_t kMaxTexts = 48;
constexpr std::size_t kMaxNeeds = 6;
constexpr std::size_t kMaxClauses = 6;
constexpr std::uint32_t kFewRefusals = 3;

// How much a test must explain, in nats. Any one is chosen from hundreds that could fit by luck.
constexpr double kEvidence = 8;
constexpr double kEvidenceForMode = 5;
constexpr double kEvidenceIfLikely = 2.5;
constexpr double kMoreToSplit = 3;  // For one that leaves some cases to another clause.

// Of so many hits and misses, at the one chance that fits them best.
double log_likelihood(double hits, double misses) {
  const auto term = [&](double count) { return count * std::log(count / (hits + misses)); };
  return hits == 0 || misses == 0 ? 0 : term(hits) + term(misses);
}

}  // namespace

Induction::Induction(std::span<const Facts* const> states, std::span<const Hash> lineages)
    : states_(states), lineages_(lineages), all_(states.size()) {
  std::vector<std::vector<std::pair<Value, std::size_t>>> columns;
  for (std::size_t row = 0; row < states.size(); ++row) {
    all_.add(row);
    for (const auto& [id, value] : states[row]->all()) {
      if (id >= columns.size()) columns.resize(id + 1);
      columns[id].emplace_back(value, row);
    }
  }
  for (FactId id = kTruncated + 1; id < columns.size(); ++id) {
    if (candidates_.size() < kMaxCandidates) add_candidates(id, columns[id]);
  }
}

void Induction::add_candidates(FactId fact,
                               const std::vector<std::pair<Value, std::size_t>>& values) {
  const auto add = [&](Test test, Value value, const Rows& rows, double oddity) {
    const std::uint32_t count = rows.count();
    if (count == 0 || count == states_.size()) return;
    candidates_.push_back({{fact, test, value}, rows, oddity});
  };
  std::map<std::int64_t, Rows> texts;
  std::vector<double> levels;
  for (const auto& [value, row] : values) {
    if (!value.is_text()) {
      if (std::isfinite(value.number())) levels.push_back(value.number());
    } else if (texts.size() < kMaxTexts || texts.contains(value.bits)) {
      texts.try_emplace(value.bits, states_.size()).first->second.add(row);
    }
  }
  for (const auto& [bits, rows] : texts) {
    add(Test::kIs, {Value::Kind::kText, bits}, rows, 0);
    add(Test::kIsNot, {Value::Kind::kText, bits}, all_ - rows, 3);
  }
  if (!texts.empty()) return;

  if (values.size() < states_.size()) levels.push_back(0);
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  // The lowest levels and the highest are what costs and limits test. The rest are thinned out.
  const std::size_t stride = levels.size() / (kMaxThresholds / 2) + 1;
  for (std::size_t i = 1; i < levels.size(); ++i) {
    if (i > kMaxThresholds / 2 && i + 1 < levels.size() && i % stride != 0) continue;
    const double level = levels[i];
    Rows unlike_zero(states_.size());
    for (const auto& [value, row] : values) {
      if ((value.number() >= level) != (0 >= level)) unlike_zero.add(row);
    }
    const Rows rows = level > 0 ? unlike_zero : all_ - unlike_zero;
    // Having a thing at all, or being full of it, is the likeliest test.
    add(Test::kAtLeast, Value::real(level), rows, i == 1 ? 0 : 6);
    add(Test::kAtMost, Value::real(levels[i - 1]), all_ - rows,
        i == 1 || i + 1 == levels.size() ? 5 : 10);
  }
}

bool Induction::is_varied(const Rows& rows) const {
  constexpr std::size_t kEnough = 3;
  std::vector<Hash> seen;
  rows.each([&](std::size_t row) {
    if (seen.size() < kEnough && std::ranges::find(seen, lineages_[row]) == seen.end()) {
      seen.push_back(lineages_[row]);
    }
  });
  return seen.size() == kEnough;
}

const Induction::Candidate* Induction::best_next(const Rows& happened, const Rows& others,
                                                 bool may_split, const Expectation& expect) const {
  const std::uint32_t hits = happened.count();
  const std::uint32_t misses = others.count();
  const double unexplained = log_likelihood(hits, misses);
  const Candidate* best = nullptr;
  double best_score = 0;
  for (const Candidate& candidate : candidates_) {
    const std::uint32_t kept = candidate.rows.shared(happened);
    const bool splits = kept < hits;
    if (splits && (!may_split || kept < kFewestToSplit)) continue;
    const std::uint32_t left = candidate.rows.shared(others);
    if (left * hits >= misses * kept) continue;
    const Prior prior = expect(candidate.need);
    if (prior == Prior::kAbsurd) continue;
    const bool expected = prior == Prior::kLikely;
    // A second way is to have or face another thing, and is of use only if it parts the cases well.
    const bool parts = left * 9 <= kept && misses * 3 >= hits;
    if (splits && (candidate.oddity > 0 || !(expected || parts))) continue;
    const double gain =
        log_likelihood(kept, left) + log_likelihood(hits - kept, misses - left) - unexplained;
    const bool mode = candidate.need.test == Test::kIs;  // What is faced or held, or where.
    const double price = (expected ? kEvidenceIfLikely + candidate.oddity / 2
                                   : (mode ? kEvidenceForMode : kEvidence) + candidate.oddity) +
                         (splits ? kMoreToSplit : 0);
    // Where there is much evidence, luck is no rival, but a fact that goes with the true one is.
    const double score = (gain - price) * (expected ? 1.5 : 1) / (1 + candidate.oddity / 10);
    if (score <= best_score) continue;
    const bool settles = !splits && left == 0 && candidate.oddity == 0;
    if (expected || (mode && kept > 1) ||
        (is_varied(candidate.rows & happened) && (settles || is_varied(others - candidate.rows)))) {
      best = &candidate;
      best_score = score;
    }
  }
  return best;
}

// Drops each test that the others make needless, the least likely first.
Clause Induction::finish(std::vector<const Candidate*> chosen, std::size_t given,
                         const Rows& happened) const {
  const auto without = [&](const Candidate* left_out) {
    Rows rows = all_;
    for (const Candidate* candidate : chosen) {
      if (candidate != left_out) rows = rows & candidate->rows;
    }
    return rows;
  };
  const auto precision = [&](const Rows& rows) {
    return static_cast<double>(rows.shared(happened)) / rows.count();
  };
  std::stable_sort(chosen.begin() + static_cast<std::ptrdiff_t>(given), chosen.end(),
                   [](const Candidate* a, const Candidate* b) { return a->oddity > b->oddity; });
  for (std::size_t i = given; i < chosen.size();) {
    const double with = precision(without(nullptr));
    if (precision(without(chosen[i])) >= (with == 1 ? 1 : with * kPrecisionKept)) {
      chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      ++i;
    }
  }
  for (std::size_t i = given; i-- > 0;) {
    const auto stricter = [&, &need = chosen[i]->need](const Candidate* other) {
      return other != chosen[i] && other->need.fact == need.fact && other->need.test == need.test;
    };
    if (std::ranges::any_of(chosen, stricter)) {
      chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(i));
      --given;
    }
  }
  Clause clause{{}, without(nullptr), {}};
  for (const Candidate* candidate : chosen) {
    clause.near_misses.push_back(without(candidate) - candidate->rows - happened);
    clause.needs.push_back(candidate->need);
    clause.needs.back().doubtful =
        clause.needs.size() > given && clause.near_misses.back().count() < kFewRefusals;
  }
  return clause;
}

std::vector<Clause> Induction::explain(const Rows& happened, const std::vector<Need>& given,
                                       const Expectation& expect) const {
  std::vector<Candidate> fixed;
  for (const Need& need : given) {
    Rows& rows = fixed.emplace_back(Candidate{need, Rows(states_.size())}).rows;
    for (std::size_t row = 0; row < states_.size(); ++row) {
      if (need.met(*states_[row])) rows.add(row);
    }
  }
  std::vector<Clause> clauses;
  for (Rows unexplained = happened; unexplained.count() > 0 && clauses.size() < kMaxClauses;) {
    std::vector<const Candidate*> chosen;
    Rows rows = all_;
    const auto choose = [&](const Candidate& candidate) {
      chosen.push_back(&candidate);
      rows = rows & candidate.rows;
    };
    std::for_each(fixed.begin(), fixed.end(), choose);
    while (chosen.size() < fixed.size() + kMaxNeeds && (rows - happened).count() > 0) {
      const bool may_split = clauses.size() + 1 < kMaxClauses;
      const Candidate* next = best_next(rows & unexplained, rows - happened, may_split, expect);
      if (next == nullptr) break;
      choose(*next);
    }
    if (rows.shared(unexplained) == 0) break;
    clauses.push_back(finish(std::move(chosen), fixed.size(), happened));
    unexplained = unexplained - clauses.back().covered;
  }
  return clauses;
}

}  // namespace playprobe
