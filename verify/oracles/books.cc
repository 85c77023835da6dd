#include "playprobe/verify/oracles/books.h"

#include <algorithm>

namespace playprobe {

void Stock::merge(const Stock& other) {
  lowest = std::min(lowest, other.lowest);
  highest_start = std::max(highest_start, other.highest_start);
  rises += other.rises;
  falls += other.falls;
  emptied += other.emptied;
  fatal |= other.fatal;
  if (other.below_zero && (!below_zero || simpler(*other.below_zero, *below_zero)))
    below_zero = other.below_zero;
  if (other.highest < highest) return;
  if (other.highest > highest) std::tie(filled, held_back) = std::pair(0, false);
  if (other.highest > highest || simpler(other.to_highest, to_highest))
    to_highest = other.to_highest;
  highest = other.highest;
  filled += other.filled;
  held_back |= other.held_back;
}

void Books::merge(Books more) {
  for (const auto& [name, stock] : more.stocks) stocks[name].merge(stock);
  for (Deal& deal : more.trades) {
    const auto known = std::ranges::find_if(trades, [&](const Deal& own) {
      return own.action() == deal.action() && own.changes == deal.changes;
    });
    if (known == trades.end()) {
      trades.push_back(std::move(deal));
    } else if (simpler(deal.witness, known->witness)) {
      *known = std::move(deal);
    }
  }
  std::ranges::move(more.basis, std::back_inserter(basis));
  if (more.turning_points.size() > turning_points.size())
    turning_points = std::move(more.turning_points);
  tasks_together.merge(more.tasks_together);
  tasks_by_seed.merge(more.tasks_by_seed);
}

}  // namespace playprobe
