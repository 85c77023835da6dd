// Finds the conditions that tell the states in which something happened from those in which it did
// not: a few conjunctions, each grown from the tests that explain most, then pruned.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "playprobe/kg/rules/operator.h"

namespace playprobe {

// A set of states, by their place in a list.
class Rows {
 public:
  explicit Rows(std::size_t size = 0) : words_((size + 63) / 64) {}

  void add(std::size_t row) { words_[row / 64] |= std::uint64_t{1} << (row % 64); }
  std::uint32_t count() const { return shared(*this); }
  std::uint32_t shared(const Rows& other) const {
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      count += std::popcount(words_[i] & other.words_[i]);
    }
    return count;
  }
  Rows operator&(Rows other) const {
    for (std::size_t i = 0; i < words_.size(); ++i) other.words_[i] &= words_[i];
    return other;
  }
  Rows operator-(Rows other) const {
    for (std::size_t i = 0; i < words_.size(); ++i) other.words_[i] = words_[i] & ~other.words_[i];
    return other;
  }
  void each(auto visit) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) {
        visit(i * 64 + std::countr_zero(rest));
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

struct Clause {
  std::vector<Need> needs;
  Rows covered;
  std::vector<Rows> near_misses;  // For each need: where it alone was unmet, and nothing happened.
};

// A likely need, such as for a thing that the action names, takes less evidence.
enum class Prior : std::uint8_t { kAbsurd, kUnlikely, kLikely };
using Expectation = std::function<Prior(const Need&)>;

class Induction {
 public:
  // States of one lineage come from much the same play, and are poor evidence for each other.
  Induction(std::span<const Facts* const> states, std::span<const Hash> lineages);

  // Every clause has the needs that are `given`. Each row of `happened` that meets those is covered
  // by some clause.
  std::vector<Clause> explain(const Rows& happened, const std::vector<Need>& given,
                              const Expectation& expect) const;

 private:
  struct Candidate {
    Need need;
    Rows rows;
    double oddity = 0;  // How unlike a game's usual conditions it is, in nats.
  };

  void add_candidates(FactId fact, const std::vector<std::pair<Value, std::size_t>>& values);
  bool is_varied(const Rows& rows) const;
  const Candidate* best_next(const Rows& happened, const Rows& others, bool may_split,
                             const Expectation& expect) const;
  Clause finish(std::vector<const Candidate*> chosen, std::size_t given,
                const Rows& happened) const;

  std::span<const Facts* const> states_;
  std::span<const Hash> lineages_;
  Rows all_;
  std::vector<Candidate> candidates_;
};

}  // namespace playprobe
