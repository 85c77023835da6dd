#include "playprobe/verify/oracles/loops.h"

#include <algorithm>
#include <numeric>

namespace playprobe {
namespace {

constexpr double kNoAmount = 1e-9;
constexpr int kMostPivots = 4000;

using Table = std::vector<std::vector<double>>;

// The simplex method, with Bland's rule against cycles. Each row but the last says that its weights
// times x are at most its last entry. The last has what each x costs.
std::vector<double> cheapest(Table rows) {
  const std::size_t width = rows.front().size() - 1;
  const std::size_t height = rows.size() - 1;
  std::vector<std::size_t> names(width + height);  // Of the columns' variables, then the rows'.
  std::iota(names.begin(), names.end(), 0);
  for (int pivots = 0; pivots < kMostPivots; ++pivots) {
    std::optional<std::size_t> column;
    for (std::size_t j = 0; j < width; ++j) {
      if (rows[height][j] < -kNoAmount && (!column || names[j] < names[*column])) column = j;
    }
    if (!column) break;
    const auto rank = [&](std::size_t i) {
      return std::pair(rows[i][width] / rows[i][*column], names[width + i]);
    };
    std::optional<std::size_t> row;
    for (std::size_t i = 0; i < height; ++i) {
      if (rows[i][*column] > kNoAmount && (!row || rank(i) < rank(*row))) row = i;
    }
    if (!row) break;
    const double pivot = std::exchange(rows[*row][*column], 1);
    for (double& entry : rows[*row]) entry /= pivot;
    for (std::size_t i = 0; i <= height; ++i) {
      if (i == *row || rows[i][*column] == 0) continue;
      const double times = std::exchange(rows[i][*column], 0);
      for (std::size_t j = 0; j <= width; ++j) rows[i][j] -= times * rows[*row][j];
    }
    std::swap(names[*column], names[width + *row]);
  }
  std::vector<double> x(width);
  for (std::size_t i = 0; i < height; ++i) {
    if (names[width + i] < width) x[names[width + i]] = rows[i][width];
  }
  return x;
}

}  // namespace

std::vector<std::uint32_t> profitable_loop(std::span<const Deal> trades,
                                           const std::function<bool(const std::string&)>& counts,
                                           std::uint32_t most_steps) {
  if (trades.empty()) return {};
  const std::vector<double> blank(trades.size() + 1);
  std::map<std::string, std::vector<double>> losses;
  std::vector<double> costs = blank;
  for (std::size_t j = 0; j < trades.size(); ++j) {
    for (const auto& [thing, change] : trades[j].changes) {
      losses.try_emplace(thing, blank).first->second[j] = -change;
      costs[j] -= counts(thing) ? change : 0;
    }
  }
  Table rows{std::vector<double>(trades.size() + 1, 1)};  // The shares add up to one.
  for (const auto& [thing, row] : losses) rows.push_back(row);
  rows.push_back(costs);
  const std::vector<double> shares = cheapest(std::move(rows));

  for (std::uint32_t steps = 1; steps <= most_steps; ++steps) {
    std::vector<std::uint32_t> times;
    for (const double share : shares)
      times.push_back(static_cast<std::uint32_t>(std::lround(std::max(share, 0.0) * steps)));
    const auto total = [&](const std::vector<double>& row) {
      return std::inner_product(times.begin(), times.end(), row.begin(), 0.0);
    };
    if (total(costs) < -kNoAmount && std::ranges::all_of(losses, [&](const auto& each) {
          return total(each.second) < kNoAmount;
        })) {
      return times;
    }
  }
  return {};
}

}  // namespace playprobe
