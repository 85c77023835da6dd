#include "playprobe/kg/induction.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace playprobe {
namespace {

constexpr std::size_t kMaxCandidates = 4000;
constexpr std::size_t kMaxThresholds = 10;  // For one number.
constexpr std::size_t kMaxTexts = 48;
constexpr std::size_t kMaxNeeds = 6;
constexpr std::size_t kMaxClauses = 6;
constexpr std::uint32_t kFewRefusals = 3;

// How much a test must explain, in nats. One that leaves some cases for another clause is chosen
// from many that could fit by luck, so it needs more.
constexpr double kEvidence = 2;
constexpr double kEvidenceToSplit = 7;

double share(std::uint32_t hits, std::uint32_t misses) {
  return static_cast<double>(hits) / (hits + misses);
}

}  // namespace

Induction::Induction(std::span<const Facts* const> states,
                     const std::function<bool(FactId)>& likely)
    : states_(states), all_(states.size()) {
  std::map<FactId, std::vector<std::pair<Value, std::size_t>>> columns;
  for (std::size_t row = 0; row < states.size(); ++row) {
    all_.add(row);
    for (const auto& [id, value] : states[row]->all()) {
      if (id > kTruncated) columns[id].emplace_back(value, row);
    }
  }
  for (const auto& [fact, values] : columns) {
    if (candidates_.size() < kMaxCandidates) add_candidates(fact, values, likely(fact));
  }
}

void Induction::add_candidates(FactId fact,
                               const std::vector<std::pair<Value, std::size_t>>& values,
                               bool likely) {
  const auto add = [&](Test test, Value value, const Rows& rows, float prior) {
    const std::uint32_t count = rows.count();
    if (count == 0 || count == states_.size()) return;
    candidates_.push_back({{fact, test, value}, rows, likely ? prior * 1.3F : prior});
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
    add(Test::kIs, {Value::Kind::kText, bits}, rows, 1.1F);
    add(Test::kIsNot, {Value::Kind::kText, bits}, all_ - rows, 0.8F);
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
    add(Test::kAtLeast, Value::real(level), rows, i == 1 ? 1 : 0.9F);
    add(Test::kAtMost, Value::real(levels[i - 1]), all_ - rows,
        i == 1 || i + 1 == levels.size() ? 0.8F : 0.7F);
  }
}

const Induction::Candidate* Induction::best_next(const Rows& happened, const Rows& others,
                                                 bool may_split) const {
  const std::uint32_t hits = happened.count();
  const std::uint32_t misses = others.count();
  const Candidate* best = nullptr;
  double best_score = 0;
  for (const Candidate& candidate : candidates_) {
    const std::uint32_t kept = candidate.rows.shared(happened);
    const bool splits = kept < hits;
    if (splits && (!may_split || kept < 3)) continue;
    const std::uint32_t left = candidate.rows.shared(others);
    if (left == misses) continue;
    const double gain = kept * std::log(share(kept, left) / share(hits, misses));
    const bool settles = !splits && left == 0;
    if (!settles && gain * candidate.prior < (splits ? kEvidenceToSplit : kEvidence)) continue;
    const double score = gain * candidate.prior * (splits ? 1 : 3);
    if (score > best_score) {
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
                   [](const Candidate* a, const Candidate* b) { return a->prior < b->prior; });
  for (std::size_t i = given; i < chosen.size();) {
    const double with = precision(without(nullptr));
    if (precision(without(chosen[i])) >= (with == 1 ? 1 : with * 0.97)) {
      chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      ++i;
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

std::vector<Clause> Induction::explain(const Rows& happened, const std::vector<Need>& given) const {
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
      const Candidate* next = best_next(rows & unexplained, rows - happened, may_split);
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
