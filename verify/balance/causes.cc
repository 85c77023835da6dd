#include "playprobe/verify/balance/causes.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "playprobe/verify/triage/faults.h"

namespace playprobe {
namespace {

// The matches get this share first. If they show no shift, they get the rest too.
constexpr double kFirstLook = 0.7;
constexpr std::size_t kMostFindings = 12;
// A hybrid that plays so many telling blocks exactly as one version does is taken to be that one.
constexpr std::size_t kExactBlocks = 4;
constexpr double kErrorOfAttribution = 0.01;

// Remembers what hybrids have played, since one block tells of every statistic.
class Attribution {
 public:
  Attribution(const TriageContext& context, Tournament& tournament, std::function<bool()> is_late)
      : context_(context), tournament_(tournament), is_late_(std::move(is_late)) {}

  EditSet edits_behind(const Shift& shift, const Series& series) {
    if (context_.all_edits().size() == 1) return context_.all_edits();
    const auto mends = [&](const EditSet& undone) {
      return undone == context_.all_edits() || is_nearer_to_old(undone, shift, series);
    };
    // Most often an edit moves several statistics.
    for (const EditSet& known : known_) {
      if (mends(known)) return known;
    }
    const EditSet edits = blame(context_, series.blocks.begin()->second[kNew].first_match, mends);
    if (!edits.empty()) known_.push_back(edits);
    return edits;
  }

 private:
  bool is_nearer_to_old(const EditSet& undone, const Shift& shift, const Series& series) {
    std::vector<std::uint32_t> numbers;
    for (const auto& [number, pair] : series.blocks) numbers.push_back(number);
    std::vector<Block>& own = played_[{undone, series.lineup.skill}];
    for (std::size_t count = kExactBlocks;; count *= 2) {
      count = std::min(std::max(count, own.size()), numbers.size());
      const auto more = std::span(numbers).subspan(own.size(), count - own.size());
      std::ranges::move(tournament_.play_on(undone, series.lineup, more), std::back_inserter(own));
      if (own.size() < count) return false;

      Both<std::vector<Both<const Block*>>> pairs;  // Each version, and the hybrid.
      Both<bool> exact{true, true};
      std::size_t telling = 0;
      for (std::size_t place = 0; place < count; ++place) {
        const Both<Block>& both = series.blocks.at(numbers[place]);
        telling += both[kOld].of(shift.statistic) != both[kNew].of(shift.statistic) ? 1 : 0;
        for (const Side side : {kOld, kNew}) {
          pairs[side].push_back({&both[side], &own[place]});
          exact[side] =
              exact[side] && both[side].of(shift.statistic) == own[place].of(shift.statistic);
        }
      }
      if (telling >= kExactBlocks && (exact[kOld] || exact[kNew])) return exact[kOld];
      const Shift from_old = shift_of(shift.statistic, pairs[kOld], kErrorOfAttribution);
      const Shift from_new = shift_of(shift.statistic, pairs[kNew], kErrorOfAttribution);
      // Whether it is surely on one side of the middle.
      const auto clear = [&](const Shift& from) {
        return std::abs(std::abs(from.size()) - std::abs(shift.size()) / 2) > from.shift_margin;
      };
      const double way = shift.size() > 0 ? 1 : -1;
      if (clear(from_old) || clear(from_new) || count == numbers.size() ||
          (is_late_() && telling >= kExactBlocks))
        return way * from_old.size() < -way * from_new.size();
    }
  }

  const TriageContext& context_;
  Tournament& tournament_;
  std::function<bool()> is_late_;
  std::map<std::pair<EditSet, Skill>, std::vector<Block>> played_;
  std::vector<EditSet> known_;
};

// The fewest blocks from the first that would tell the versions apart on other seeds too.
BalanceTest test_of(const Shift& shift, const Series& series) {
  BalanceTest test{series.lineup, 0, shift.statistic};
  std::vector<Both<const Block*>> pairs;
  for (const auto& [number, both] : series.blocks) {
    if (number != pairs.size()) break;
    pairs.push_back({&both[kOld], &both[kNew]});
    const Shift own = shift_of(shift.statistic, pairs, kErrorOfAttribution);
    if (own.size() * shift.size() <= 0) continue;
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
  finding.balance = test_of(shift, series);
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
  Attribution attribution(context, tournament, [&] { return spent() > 1; });
  std::map<EditSet, std::size_t> told;
  for (const auto& [shift, place] : found) {
    const Series& series = tournament.series()[place];
    if (result.findings.empty() || !context.out_of_time())
      shift->edits = attribution.edits_behind(*shift, series);
    if (++told[shift->edits] > (shift->edits.empty() ? 1 : kMostFindings)) continue;
    result.findings.push_back(finding_of(*shift, series, result.standings[place].matches));
  }
  return result;
}

}  // namespace playprobe
