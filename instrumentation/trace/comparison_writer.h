// Adds comparisons to a step's Trace, with one entry for each site however often it runs.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "playprobe/instrumentation/trace/trace.h"

namespace playprobe {

class ComparisonWriter {
 public:
  // Over all steps.
  struct Totals {
    std::uint64_t count = 0;
    Orders seen = 0;
  };

  void begin(Trace& trace) {
    trace_ = &trace;
    ++step_;
  }
  void add(SiteId site, double left, double right) { add(site, {left - right, left, right, true}); }
  void add(SiteId site, double gap, std::string_view left, std::string_view right) {
    Operands operands{.gap = gap};
    std::string& texts = trace_->operand_texts;
    if (texts.size() + left.size() + right.size() <= Trace::kMaxOperandBytes) {
      operands.start = static_cast<std::uint16_t>(texts.size());
      operands.left_size = static_cast<std::uint16_t>(left.size());
      operands.right_size = static_cast<std::uint16_t>(right.size());
      texts.append(left).append(right);
    }
    add(site, operands);
  }
  void make_room(SiteId site) {
    if (site >= sites_.size()) sites_.resize(site + 1);
  }
  Totals totals(SiteId site) const { return site < sites_.size() ? sites_[site].totals : Totals(); }
  std::uint64_t steps() const { return step_; }

 private:
  struct Entry {
    Totals totals;
    std::uint64_t step = 0;  // The last that ran it, and its place in that step's trace.
    std::size_t place = 0;
  };

  void add(SiteId site, const Operands& operands) {
    if (!std::isfinite(operands.gap)) return;
    make_room(site);
    Entry& entry = sites_[site];
    std::vector<Comparison>& all = trace_->comparisons;
    if (entry.step != step_) {
      if (all.size() == Trace::kMaxComparisons) return;
      entry.step = step_;
      entry.place = all.size();
      all.push_back({.site = site});
    }
    Comparison& comparison = all[entry.place];
    const Order order = order_of(operands.gap);
    if ((comparison.seen & bit_of(order)) == 0 ||
        std::abs(operands.gap) < std::abs(comparison.nearest[order].gap)) {
      comparison.nearest[order] = operands;
    }
    comparison.last = operands;
    comparison.seen |= bit_of(order);
    ++comparison.count;
    entry.totals.seen |= bit_of(order);
    ++entry.totals.count;
  }

  Trace* trace_ = nullptr;
  std::uint64_t step_ = 0;
  std::vector<Entry> sites_;
};

}  // namespace playprobe
