#include "playprobe/verify/oracles/kept_sums.h"

#include <algorithm>
#include <cmath>

namespace playprobe {
namespace {

constexpr double kRounding = 1e-6;

void subtract(std::vector<double>& row, const std::vector<double>& other, double times) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] -= times * other[i];
    if (std::abs(row[i]) < kRounding * kRounding) row[i] = 0;
  }
}

}  // namespace

bool KeptSums::add(std::span<const Term> step) {
  for (const Term& term : step) {
    if (term.number >= kMostNumbers || met_[term.number]) continue;
    met_[term.number] = true;
    sums_.emplace_back(kMostNumbers)[term.number] = 1;
  }
  changes_.clear();
  for (const std::vector<double>& sum : sums_) {
    double change = 0;
    double size = 0;
    for (const Term& term : step) {
      const double part = term.number < kMostNumbers ? sum[term.number] * term.change : 0;
      change += part;
      size += std::abs(part);
    }
    changes_.push_back(std::abs(change) > kRounding * size ? change : 0);
  }
  const auto most =
      std::ranges::max_element(changes_, {}, [](double change) { return std::abs(change); });
  if (most == changes_.end() || *most == 0) return false;
  const auto broken = sums_.begin() + (most - changes_.begin());
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    if (changes_[i] != 0 && &sums_[i] != &*broken) subtract(sums_[i], *broken, changes_[i] / *most);
  }
  sums_.erase(broken);
  return true;
}

std::vector<std::vector<std::uint32_t>> KeptSums::plain_sums() const {
  // In reduced echelon form, each row has as few numbers as it can.
  std::vector<std::vector<double>> rows = sums_;
  auto next = rows.begin();
  for (std::uint32_t column = 0; column < kMostNumbers && next != rows.end(); ++column) {
    const auto pivot = std::max_element(next, rows.end(), [&](const auto& a, const auto& b) {
      return std::abs(a[column]) < std::abs(b[column]);
    });
    const double weight = (*pivot)[column];
    if (std::abs(weight) < kRounding) continue;
    std::iter_swap(next, pivot);
    for (double& each : *next) each /= weight;
    for (auto& row : rows) {
      if (&row != &*next) subtract(row, *next, row[column]);
    }
    ++next;
  }
  std::vector<std::vector<std::uint32_t>> sums;
  for (const std::vector<double>& row : rows) {
    std::vector<std::uint32_t> numbers;
    bool plain = true;
    for (std::uint32_t i = 0; i < kMostNumbers; ++i) {
      if (std::abs(row[i]) < kRounding) continue;
      plain &= std::abs(row[i] - 1) < kRounding;
      numbers.push_back(i);
    }
    if (plain && numbers.size() > 1) sums.push_back(std::move(numbers));
  }
  return sums;
}

}  // namespace playprobe
