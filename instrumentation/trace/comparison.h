// What a step's comparisons saw, which tells how near each came to going the other way.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace playprobe {

using SiteId = std::uint32_t;

// Where the left operand stands beside the right. Things with no order are equal or above.
enum Order : std::uint8_t { kBelow, kEqual, kAbove };
inline constexpr std::array kOrders{kBelow, kEqual, kAbove};
using Orders = std::uint8_t;  // A bit for each.
constexpr Orders bit_of(Order order) { return 1U << order; }
constexpr Order order_of(double gap) { return gap < 0 ? kBelow : gap > 0 ? kAbove : kEqual; }

// A comparison in the game's code, or a test of one value.
struct Site {
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t number = 0;  // Rises along a line.
  // Those for which it is true. None in compiled code, whose hooks are not told the operator.
  Orders true_if = 0;
  // As the source has them, if that is known. A test of one value has only `left`.
  std::string left;
  std::string sign;
  std::string right;

  // Whether, having seen these orders, it has gone both ways.
  bool is_settled(Orders seen) const {
    if (true_if == 0) return seen == (bit_of(kBelow) | bit_of(kEqual) | bit_of(kAbove));
    return (seen & true_if) != 0 && (seen & ~true_if) != 0;
  }
  void serialize(auto& archive) { archive(file, line, number, true_if, left, sign, right); }
};

struct Operands {
  // Left minus right. For texts and collections, about how many of their parts differ.
  double gap = 0;
  double left = 0;
  double right = 0;
  bool numbers = false;
  // Otherwise both are spelled out in the trace, one after the other.
  std::uint16_t start = 0;
  std::uint16_t left_size = 0;
  std::uint16_t right_size = 0;

  void serialize(auto& archive) {
    archive(gap, left, right, numbers, start, left_size, right_size);
  }
};

// All that one site saw in one step.
struct Comparison {
  SiteId site = 0;
  std::uint32_t count = 0;
  Orders seen = 0;
  std::array<Operands, kOrders.size()> nearest;  // For each order that was seen.
  Operands last;

  void serialize(auto& archive) { archive(site, count, seen, nearest, last); }
};

}  // namespace playprobe
