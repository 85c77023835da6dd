#include "playprobe/verify/balance/tournament.h"

#include <algorithm>

#include "playprobe/runtime/bytes.h"
#include "playprobe/verify/search/scheduler.h"

namespace playprobe {
namespace {

// With fewer blocks, Student's quantile would widen the intervals much.
constexpr double kBlocksOfRandom = 100;
constexpr double kBlocksOfSearch = 30;
constexpr double kMostMatchesInBlock = 2000;
constexpr double kShareOfPractice = 0.6;
constexpr double kMostPractice = 500'000;
constexpr double kLeastSimulations = 14;
constexpr double kMostSimulations = 400;
// A block that is this far past the end of the time is given up, and so many such end a skill.
constexpr double kGraceSeconds = 1;
constexpr int kMostGivenUp = 3;
constexpr std::size_t kMostFaults = 64;
constexpr std::uint32_t kTrialNumber = ~std::uint32_t{0};

// Random matches are the cheapest, so the smallest shifts are seen in those.
double weight_of(Skill skill) { return skill == Skill::kRandom ? 2 : 1; }

std::uint32_t matches_in(double steps, double length) {
  return static_cast<std::uint32_t>(std::clamp(steps / length, 1.0, kMostMatchesInBlock));
}

void add_fault(const Suspect& fault, std::vector<Suspect>& all) {
  const auto is_alike = [&](const Suspect& known) {
    return known.symptom.side == fault.symptom.side &&
           known.symptom.fault.signature == fault.symptom.fault.signature;
  };
  if (all.size() < kMostFaults && std::ranges::none_of(all, is_alike)) all.push_back(fault);
}

void add_faults(const Both<Block>& pair, std::vector<Suspect>& all) {
  for (const Side side : {kOld, kNew}) {
    for (Suspect fault : pair[side].faults) {
      fault.symptom.side = side;
      add_fault(fault, all);
    }
  }
}

}  // namespace

std::string pack(const std::vector<Series>& series) { return to_bytes(series); }

std::vector<Series> unpack_series(const std::vector<std::string>& packed) {
  std::vector<Series> all;
  for (const std::string& bytes : packed) {
    std::vector<Series> own;
    from_bytes(bytes, own);
    for (std::size_t place = 0; place < all.size(); ++place) {
      own[place].blocks.merge(all[place].blocks);
      for (const Suspect& fault : all[place].faults) add_fault(fault, own[place].faults);
    }
    all = std::move(own);
  }
  return all;
}

void Tournament::plan(const Portion& whole) {
  constexpr std::uint32_t kTrialMatches = 20;
  constexpr double kShareOfTrial = 0.01;
  std::vector skills{Skill::kRandom, Skill::kSearch};
  if (options_.agent != kNoMatchAgent) skills.push_back(Skill::kAgent);
  double weights = 0;
  for (const Skill skill : skills) weights += weight_of(skill);

  Block trial;
  std::vector<Suspect> faults;
  for (const Skill skill : skills) {
    Lineup lineup{skill, options_.seed};
    if (skill != Skill::kSearch) {
      // The first match pays for whatever is loaded late.
      const Both<Block> first = play_pair({lineup, kTrialNumber, whole.seconds / 4});
      const double cost = whole.spent(first[kOld].seconds + first[kNew].seconds,
                                      first[kOld].steps + first[kNew].steps);
      lineup.matches = std::min(matches_in(kShareOfTrial, cost + 1e-9), kTrialMatches);
      const Both<Block> pair = cost > kShareOfTrial ? first : play_pair({lineup, kTrialNumber});
      count(pair);
      add_faults(pair, faults);
      trial = pair[kNew];
    }
    const double length = 1 + static_cast<double>(trial.steps) / std::max(trial.matches, 1U);
    const double all_steps = whole.steps > 0 ? static_cast<double>(whole.steps)
                                             : whole.seconds * options_.jobs *
                                                   static_cast<double>(trial.steps) /
                                                   std::max(trial.seconds, 1e-6);
    const double steps = all_steps / 2 * weight_of(skill) / weights;  // For each version.
    lineup.matches = matches_in(steps / kBlocksOfRandom, length);
    series_.push_back({skill == Skill::kSearch
                           ? search_lineup(steps / kBlocksOfSearch, length, trial.first_match)
                           : lineup});
  }
  series_.front().faults = std::move(faults);
  progress_.resize(series_.size());
}

// `steps` are those of one block.
Lineup Tournament::search_lineup(double steps, double length, const Script& match) {
  Lineup lineup{Skill::kSearch, options_.seed};
  // Each simulation plays a whole match: back to the present state, and on to the end.
  const double for_each_simulation = length * length;
  const double affordable = steps / for_each_simulation;  // Half as many blocks will do.
  if (2 * affordable >= kLeastSimulations && !has_chance(match)) {
    const double simulations = std::clamp(affordable / 4, kLeastSimulations, kMostSimulations);
    lineup.simulations = static_cast<std::uint32_t>(simulations);
    lineup.matches = matches_in(steps, simulations * for_each_simulation);
  } else {
    const double practice = std::min(kShareOfPractice * steps, kMostPractice);
    lineup.practice = 1 + static_cast<std::uint64_t>(practice);
    lineup.matches = matches_in(steps - practice, length);
  }
  return lineup;
}

// Whether the same actions ever come out differently on another seed.
bool Tournament::has_chance(const Script& match) {
  constexpr Seed kSeeds = 8;
  for (const EditSet& undone : {EditSet(), hybrids_.old()}) {
    const Episode first = hybrids_.play(undone, {.script = match}).episode;
    for (Seed more = 1; more <= kSeeds; ++more) {
      const Script script{match.seed + more, match.actions};
      if (mismatch(first, hybrids_.play(undone, {.script = script}).episode)) return true;
    }
  }
  return false;
}

void Tournament::adopt(const std::vector<Series>& earlier, std::uint32_t first_number) {
  series_ = earlier;
  progress_.assign(series_.size(), {first_number});
  for (const Series& series : series_) {
    for (const auto& [number, pair] : series.blocks) count(pair);
  }
}

void Tournament::play(const Portion& portion) {
  const Stopwatch stopwatch;
  const std::uint64_t steps_before = steps_;
  const double spent_before = control_.spent;
  run_tasks(options_.jobs, portion.steps > 0, [&]() -> Task {
    const double spent = portion.spent(stopwatch.seconds(), steps_ - steps_before);
    control_.steps = steps_;
    if (!options_.steps) control_.spent = spent_before + stopwatch.seconds() / options_.seconds;
    std::optional<std::size_t> next;
    const auto had = [&](std::size_t place) {
      return progress_[place].cost / weight_of(series_[place].lineup.skill);
    };
    for (std::size_t place = 0; place < series_.size(); ++place) {
      if (progress_[place].given_up < kMostGivenUp && (!next || had(place) < had(*next)))
        next = place;
    }
    if (spent >= 1 || control_.stop || !next) return {};
    const double seconds =
        portion.steps > 0 ? 0 : portion.seconds - stopwatch.seconds() + kGraceSeconds;
    const BlockRequest request{series_[*next].lineup, progress_[*next].next_number++, seconds};
    // Charged now at its usual cost, so that the threads do not all take the same skill.
    const double expected =
        progress_[*next].cost / (1.0 + static_cast<double>(series_[*next].blocks.size())) + 1e-9;
    progress_[*next].cost += expected;
    return [this, request, expected, place = *next, by_steps = portion.steps > 0]() -> Merge {
      return [this, request, expected, place, by_steps, pair = play_pair(request)] {
        count(pair);
        add_faults(pair, series_[place].faults);
        progress_[place].cost +=
            (by_steps ? static_cast<double>(pair[kOld].steps + pair[kNew].steps + 1)
                      : pair[kOld].seconds + pair[kNew].seconds) -
            expected;
        const bool whole = pair[kOld].whole && pair[kNew].whole;
        progress_[place].given_up = whole ? 0 : progress_[place].given_up + 1;
        if (whole) series_[place].blocks.emplace(request.number, pair);
      };
    };
  });
}

Both<Block> Tournament::play_pair(const BlockRequest& request) {
  Both<Block> pair;
  for (const Side side : {kNew, kOld}) {
    hybrids_.with_worker(side == kNew ? EditSet() : hybrids_.old(),
                         [&](Worker& worker) { pair[side] = worker.play_matches(request); });
  }
  return pair;
}

void Tournament::count(const Both<Block>& pair) {
  steps_ += std::max<std::uint64_t>(pair[kOld].steps + pair[kNew].steps, 1);
  moves_ += pair[kNew].moves;
}

std::vector<Block> Tournament::play_on(const EditSet& undone, const Lineup& lineup,
                                       std::span<const std::uint32_t> numbers,
                                       const std::function<bool()>& out_of_time) {
  std::vector<Block> blocks(numbers.size());
  std::size_t next = 0;
  run_tasks(options_.jobs, /*in_step=*/false, [&]() -> Task {
    if (next == numbers.size() || out_of_time()) return {};
    return [&, place = next++]() -> Merge {
      try {
        hybrids_.with_worker(undone, [&](Worker& worker) {
          blocks[place] = worker.play_matches({lineup, numbers[place]});
        });
      } catch (const Error&) {
        blocks[place].whole = false;  // Some edits do not run apart.
      }
      return [&, place] { steps_ += blocks[place].steps; };
    };
  });
  blocks.erase(std::ranges::find(blocks, false, &Block::whole), blocks.end());
  return blocks;
}

}  // namespace playprobe
