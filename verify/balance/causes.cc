#include "playprobe/verify/balance/causes.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "playprobe/verify/triage/faults.h"

namespace playprobe {
namespace {

// The matches get this share first. If they show no shift, they get the rest too.
constexpr double kFirstLook = 0.7;
constexpr std::size_t kMostEffects = 12;  // That are told of one edit.
// A hybrid that plays so many telling blocks exactly as one version does is taken to be that one.
constexpr std::size_t kExactBlocks = 4;
constexpr double kErrorOfAttribution = 0.01;

using BlockPairs = std::vector<Both<const Block*>>;

std::size_t count_unlike(const Statistic& statistic, const BlockPairs& pairs) {
  return std::ranges::count_if(pairs, [&](const auto& pair) {
    return pair[kOld]->of(statistic) != pair[kNew]->of(statistic);
  });
}

// For one skill. It remembers what hybrids have played, since a block tells of every statistic.
class Attribution {
 public:
  Attribution(const TriageContext& context, Tournament& tournament, const Series& series)
      : context_(context), tournament_(tournament), series_(series) {
    for (const auto& [number, pair] : series.blocks) {
      numbers_.push_back(number);
      played_[old_].push_back(pair[kOld]);
      played_[{}].push_back(pair[kNew]);
    }
    for (const Suspect& fault : series.faults) faults_.insert(fault.symptom.fault.signature);
  }

  // A large shift must not hide a smaller one, so it goes on with what is left. `likely` are the
  // edits behind other statistics.
  EditSet edits_behind(const Shift& shift, const std::set<EditSet>& likely) {
    EditSet edits;
    for (std::optional<Shift> left = shift; left; left = shift_without(edits, shift)) {
      unsure_ = false;
      const auto mends = [&](const EditSet& more) {
        return is_nearer_to_old(with(edits, more), edits, *left);
      };
      const auto known = std::ranges::find_if(likely, mends);
      const Script& match = played_[{}].front().first_match;
      const EditSet more = known != likely.end() ? *known : blame(context_, match, mends);
      if (unsure_ || without(more, edits).empty()) return {};
      edits = with(edits, more);
    }
    return edits;
  }

 private:
  // The first so many blocks of two hybrids. Fewer if one has faults of its own, as edits that do
  // not run apart give.
  BlockPairs pairs_of(const Both<EditSet>& sides, std::size_t count) {
    for (const EditSet& undone : sides) {
      std::vector<Block>& own = played_[undone];
      if (own.size() >= count) continue;
      const auto more = std::span(numbers_).subspan(own.size(), count - own.size());
      for (Block& block : tournament_.play_on(undone, series_.lineup, more, context_.out_of_time)) {
        const auto is_known = [&](const Suspect& fault) {
          return faults_.contains(fault.symptom.fault.signature);
        };
        if (!std::ranges::all_of(block.faults, is_known)) break;
        own.push_back(std::move(block));
      }
      count = own.size();
    }
    BlockPairs pairs;
    for (std::size_t place = 0; place < count; ++place)
      pairs.push_back({&played_[sides[kOld]][place], &played_[sides[kNew]][place]});
    return pairs;
  }

  std::size_t doubled(std::size_t count) const {
    return std::min(std::max(2 * count, kExactBlocks), numbers_.size());
  }

  // `shift` is that from the old version to the hybrid `base`.
  bool is_nearer_to_old(const EditSet& undone, const EditSet& base, const Shift& shift) {
    const Statistic& statistic = shift.statistic;
    for (std::size_t count = doubled(0); undone != base; count = doubled(count)) {
      const bool telling = count_unlike(statistic, pairs_of({old_, base}, count)) >= kExactBlocks;
      const Both<BlockPairs> pairs{pairs_of({old_, undone}, count),
                                   pairs_of({base, undone}, count)};
      if (pairs[kNew].size() < count) {
        unsure_ = unsure_ || context_.out_of_time();
        return false;
      }
      for (const Side side : {kOld, kNew}) {
        if (telling && count_unlike(statistic, pairs[side]) == 0) return side == kOld;
      }
      const Shift from_old = shift_of(statistic, pairs[kOld], kErrorOfAttribution);
      const Shift from_base = shift_of(statistic, pairs[kNew], kErrorOfAttribution);
      const auto is_off_middle = [&](const Shift& from) {
        return std::abs(std::abs(from.size()) - std::abs(shift.size()) / 2) > from.shift_margin;
      };
      if (is_off_middle(from_old) || is_off_middle(from_base) || count == numbers_.size())
        return shift.size() * (from_old.size() + from_base.size()) < 0;
    }
    return false;
  }

  // What is left of a shift with these edits undone, if that is beyond doubt.
  std::optional<Shift> shift_without(const EditSet& undone, const Shift& shift) {
    for (std::size_t count = doubled(0); undone != context_.all_edits(); count = doubled(count)) {
      const BlockPairs pairs = pairs_of({old_, undone}, count);
      const bool telling =
          count_unlike(shift.statistic, pairs_of({old_, {}}, count)) >= kExactBlocks;
      if (pairs.size() < count || (telling && count_unlike(shift.statistic, pairs) == 0)) break;
      Shift left = shift_of(shift.statistic, pairs, kErrorOfAttribution / 10);
      if (left.is_significant() && std::abs(left.size()) > shift.shift_margin) return left;
      if (count == numbers_.size()) break;
    }
    return std::nullopt;
  }

  const TriageContext& context_;
  Tournament& tournament_;
  const Series& series_;
  const EditSet old_ = context_.hybrids.old();
  std::vector<std::uint32_t> numbers_;
  std::map<EditSet, std::vector<Block>> played_;
  std::set<std::string> faults_;  // The two versions' own.
  bool unsure_ = false;           // Time ran out in a test.
};

// The fewest blocks from the first that would tell the versions apart on other seeds too.
BalanceTest test_of(const Shift& shift, const Series& series, Tournament& tournament) {
  BalanceTest test{series.lineup, 0, shift.statistic};
  std::deque<Both<Block>> missing;  // Given up, or beyond this machine's share.
  BlockPairs pairs;
  for (std::uint32_t number = 0; number < series.blocks.size(); ++number) {
    const auto known = series.blocks.find(number);
    if (known == series.blocks.end() && test.blocks > 0) break;
    const Both<Block>& both =
        known != series.blocks.end()
            ? known->second
            : missing.emplace_back(tournament.play_pair({series.lineup, number}));
    pairs.push_back({&both[kOld], &both[kNew]});
    const Shift own = shift_of(shift.statistic, pairs, kErrorOfAttribution);
    const bool is_last = pairs.size() == series.blocks.size() && test.blocks == 0;
    if (own.size() * shift.size() <= 0 && !is_last) continue;
    test.blocks = pairs.size();
    test.value = own.value;
    if (std::abs(own.size()) > own.margin[kOld] + own.margin[kNew]) break;
  }
  return test;
}

Finding finding_of(const Shift& shift, const Series& series, std::uint64_t matches) {
  const Statistic& statistic = shift.statistic;
  Finding finding{.kind = "balance", .summary = describe(shift, series.lineup.skill)};
  finding.id = short_id(
      hash_text(fmt::format("balance {} {} {} {}", name_of(series.lineup.skill),
                            static_cast<int>(statistic.kind), statistic.seat, statistic.name)));
  finding.detail = fmt::format("From {} matches of each version, on the same seeds.\n", matches);
  finding.edits = shift.edits;
  finding.script.seed = static_cast<Seed>(series.lineup.seed);
  return finding;
}

}  // namespace

BalanceResult find_shifts(const TriageContext& context, Tournament& tournament,
                          const Portion& portion, bool headline) {
  const Stopwatch stopwatch;
  const std::uint64_t steps_before = tournament.steps();
  const auto spent = [&] {
    return portion.spent(stopwatch.seconds(), tournament.steps() - steps_before);
  };
  BalanceResult result;
  std::vector<std::pair<Shift*, std::size_t>> found;  // With the place of its skill.
  // With one edit there is nothing to attribute.
  const std::vector looks =
      context.all_edits().size() > 1 ? std::vector{kFirstLook, 1.0} : std::vector{1.0};
  for (const double look : looks) {
    if (!found.empty()) break;
    const double share = std::max(look - spent(), 0.01);
    tournament.play({share * portion.seconds, static_cast<std::uint64_t>(std::ceil(
                                                  share * static_cast<double>(portion.steps)))});
    result.standings =
        compare(tournament.series(), kBalanceErrorRate / static_cast<double>(looks.size()));
    for (std::size_t place = 0; place < result.standings.size(); ++place) {
      std::erase_if(result.standings[place].shifts, [&](const Shift& shift) {
        return headline && !is_headline(shift.statistic, tournament.series()[place]);
      });
      for (Shift& shift : result.standings[place].shifts) {
        if (shift.is_significant()) found.emplace_back(&shift, place);
      }
    }
  }

  // Who wins comes first, and the best players first among those.
  std::ranges::stable_sort(found, {}, [&](const auto& each) {
    const auto& [shift, place] = each;
    return std::tuple(!is_headline(shift->statistic, tournament.series()[place]),
                      shift->statistic.kind, ~place);
  });
  std::deque<Attribution> attributions;
  for (const Series& series : tournament.series())
    attributions.emplace_back(context, tournament, series);
  std::set<EditSet> likely;
  std::map<EditSet, std::vector<double>> told;  // The sizes of each one's shifts.
  for (const auto& [shift, place] : found) {
    const Series& series = tournament.series()[place];
    if (!context.out_of_time()) shift->edits = attributions[place].edits_behind(*shift, likely);
    if (!shift->edits.empty()) likely.insert(shift->edits);
    // What one seat gains the other often loses, and a win may be all that is earned.
    std::vector<double>& sizes = told[shift->edits];
    const double size = std::abs(shift->size());
    const auto is_alike = [&](double other) { return same(Value::real(other), Value::real(size)); };
    if (sizes.size() == kMostEffects || std::ranges::any_of(sizes, is_alike)) continue;
    sizes.push_back(size);
    result.findings.push_back(finding_of(*shift, series, result.standings[place].matches));
    result.findings.back().balance = test_of(*shift, series, tournament);
  }
  return result;
}

}  // namespace playprobe
