#include "playprobe/verify/balance/shifts.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>

namespace playprobe {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kNineInTen = 1.282;  // The normal quantile.

// Student's two-sided quantile, by Wallace's bound (1959), which errs on the safe side.
double critical_t(double error_rate, std::size_t samples) {
  if (samples < 3) return kUnbounded;
  double low = 0;
  double z = 40;
  while (z - low > 1e-6) {
    const double middle = (low + z) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > error_rate ? low : z) = middle;
  }
  const auto freedom = static_cast<double>(samples - 1);
  return std::sqrt(freedom * std::expm1(z * z / (freedom - 0.5)));
}

std::vector<Both<const Block*>> pairs_of(const Series& series) {
  std::vector<Both<const Block*>> pairs;
  for (const auto& [number, both] : series.blocks) pairs.push_back({&both[kOld], &both[kNew]});
  return pairs;
}

// Those that both versions have a value for.
std::set<Statistic> statistics_of(const Series& series) {
  std::set<Statistic> all;
  Both<std::set<Statistic>> own;
  for (const auto& [number, both] : series.blocks) {
    for (const Side side : {kOld, kNew}) {
      for (const auto& [statistic, ratio] : both[side].ratios) own[side].insert(statistic);
    }
  }
  for (const Side side : {kOld, kNew}) {
    for (const Statistic& statistic : own[side]) {
      const bool always =
          statistic.kind == Statistic::Kind::kPicks || statistic.kind == Statistic::Kind::kTaskDone;
      if (always || own[other(side)].contains(statistic)) all.insert(statistic);
    }
  }
  return all;
}

// The squared errors of a shift, taken about the value of both versions together, as a score test
// does. A block of endless matches sets its own version's value, and would seem to have no error.
double squares_if_alike(const Statistic& statistic, std::span<const Both<const Block*>> pairs,
                        const Both<Ratio>& total) {
  Ratio both = total[kOld];
  both += total[kNew];
  const double count = 2 * total[kOld].count * total[kNew].count / both.count;
  const double mean =
      (total[kNew].value() - total[kOld].value()) / static_cast<double>(pairs.size());
  double squares = 0;
  for (const auto& pair : pairs) {
    const auto excess = [&](Side side) {
      const Ratio own = pair[side]->of(statistic);
      return own.sum - both.value() * own.count;
    };
    squares += std::pow((excess(kNew) - excess(kOld)) / count - mean, 2);
  }
  return squares;
}

std::string subject_of(const Statistic& statistic, const std::string& value) {
  const std::string seat = fmt::format("seat {}", statistic.seat);
  switch (statistic.kind) {
    case Statistic::Kind::kWins:
      return fmt::format("{} wins {} of matches", seat, value);
    case Statistic::Kind::kDraws:
      return fmt::format("{} of matches are drawn", value);
    case Statistic::Kind::kReturn:
      return fmt::format("{} earns {} a match", seat, value);
    case Statistic::Kind::kOpeningWins:
      return fmt::format("{} wins {} after starting with `{}`", seat, value, statistic.name);
    case Statistic::Kind::kLength:
      return fmt::format("a match takes {} steps", value);
    case Statistic::Kind::kTaskDone:
      return fmt::format("`{}` is done in {} of matches", statistic.name, value);
    case Statistic::Kind::kTaskSteps:
      return fmt::format("`{}` takes {} steps", statistic.name, value);
    case Statistic::Kind::kPicks:
      return fmt::format("`{}` is {} of steps", statistic.name, value);
  }
  return {};
}

}  // namespace

Shift shift_of(const Statistic& statistic, std::span<const Both<const Block*>> pairs,
               double error_rate) {
  Both<Ratio> total;
  std::size_t samples = 0;
  double unit = statistic.kind == Statistic::Kind::kReturn ? kUnbounded : 1;
  for (const auto& pair : pairs) {
    for (const Side side : {kOld, kNew}) {
      total[side] += pair[side]->of(statistic);
      if (statistic.kind == Statistic::Kind::kReturn && pair[side]->smallest_return > 0)
        unit = std::min(unit, pair[side]->smallest_return);
    }
    samples += pair[kOld]->of(statistic).count > 0 && pair[kNew]->of(statistic).count > 0 ? 1 : 0;
  }
  Shift shift{statistic,
              {total[kOld].value(), total[kNew].value()},
              {kUnbounded, kUnbounded},
              kUnbounded,
              kUnbounded};
  const double t = critical_t(error_rate, samples);
  if (t == kUnbounded) return shift;

  // The delta method, for a ratio of sums.
  Both<double> squares{};
  double paired_squares = 0;
  for (const auto& pair : pairs) {
    Both<double> residual{};
    for (const Side side : {kOld, kNew}) {
      const Ratio own = pair[side]->of(statistic);
      residual[side] = (own.sum - shift.value[side] * own.count) / total[side].count;
      squares[side] += residual[side] * residual[side];
    }
    paired_squares += std::pow(residual[kNew] - residual[kOld], 2);
  }
  paired_squares = std::max(paired_squares, squares_if_alike(statistic, pairs, total));
  // Blocks may all agree by luck. But a shift takes so many single events, whose count varies as
  // Poisson's does, so no margin is less than this.
  const double one_event =
      (unit == kUnbounded ? 1 : unit) / std::min(total[kOld].count, total[kNew].count);
  const auto margin = [&](double sum_of_squares, double errors) {
    const auto n = static_cast<double>(samples);
    return std::max(errors * std::sqrt(sum_of_squares * n / (n - 1)), errors * errors * one_event);
  };
  shift.margin = {margin(squares[kOld], t), margin(squares[kNew], t)};
  shift.shift_margin = margin(paired_squares, t);
  shift.could_see = margin(paired_squares, t + kNineInTen);
  return shift;
}

bool is_headline(const Statistic& statistic, const Series& series) {
  if (statistic.kind == Statistic::Kind::kWins) return true;
  return statistic.kind == Statistic::Kind::kReturn && !series.blocks.empty() &&
         !series.blocks.begin()->second[kNew].ratios.contains({Statistic::Kind::kWins});
}

std::vector<Standings> compare(std::span<const Series> all, double error_rate) {
  std::vector<std::set<Statistic>> statistics;
  std::map<bool, double> comparisons;  // By whether they are headlines.
  for (const Series& series : all) {
    for (const Statistic& each : statistics.emplace_back(statistics_of(series)))
      ++comparisons[is_headline(each, series)];
  }
  std::vector<Standings> standings;
  for (std::size_t place = 0; place < all.size(); ++place) {
    const Series& series = all[place];
    const auto pairs = pairs_of(series);
    Standings& own = standings.emplace_back(series.lineup, pairs.size() * series.lineup.matches);
    for (const Statistic& each : statistics[place]) {
      own.shifts.push_back(
          shift_of(each, pairs, error_rate / 2 / comparisons[is_headline(each, series)]));
    }
  }
  return standings;
}

std::string_view name_of(Skill skill) {
  return std::array{"random", "search", "agent"}[static_cast<std::size_t>(skill)];
}

std::string describe(const Shift& shift, Skill skill) {
  const bool share = shift.statistic.is_share();
  const double scale = share ? 100 : 1;
  // As many digits as the interval bears out.
  const int digits =
      std::clamp(static_cast<int>(-std::floor(std::log10(scale * shift.shift_margin))), 0, 6);
  const auto shown = [&](Side side) {
    return fmt::format("{:.{}f}{}", scale * shift.value[side], digits, share ? "%" : "");
  };
  const std::array players{"With random play", "With tree search", "With the agent"};
  return fmt::format("{0}, {1}, was {2} ({3:+.{5}f} ± {4:.{5}f}{6})",
                     players[static_cast<std::size_t>(skill)],
                     subject_of(shift.statistic, shown(kNew)), shown(kOld), scale * shift.size(),
                     scale * shift.shift_margin, digits, share ? " points" : "");
}

}  // namespace playprobe
