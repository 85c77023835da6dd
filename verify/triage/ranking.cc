#include "playprobe/verify/triage/ranking.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

// How much speaks for an edit. Only the order of these matters much.
constexpr double kRanInStep = 8;
constexpr double kNearInStep = 4;
constexpr double kRanBefore = 2;  // It may have changed state that no fact shows.
constexpr double kUntraced = 1;   // A value, or code that runs as the game is loaded.
constexpr double kDidNotRun = 0.1;
constexpr double kForSharedWord = 2;
constexpr double kForNumber = 3;  // A rewrite seldom changes one.

struct Sighted {
  double nearness = 0;
  std::uint64_t earlier_steps = 0;
  std::size_t last_step = ~std::size_t{0};
};

std::set<std::string> keys_of_words(std::span<const std::string> texts) {
  std::set<std::string> keys;
  for (const std::string& text : texts) {
    for (const std::string& word : words_of(text)) keys.insert(key_of(word));
  }
  return keys;
}

// A step that ends its process leaves no trace, but its stack names lines.
bool is_in_stack(const Edit& edit, const Fault& fault) {
  for (const auto& [file, numbers] : edit.lines.runs) {
    const std::string name = std::filesystem::path(file).filename();
    for (const std::uint32_t number : numbers) {
      if (fault.summary.ends_with(fmt::format("{}:{}", name, number))) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::uint32_t> rank_edits(const Update& update, const EditSet& candidates,
                                      const Episode& episode, const StepDifference& difference,
                                      std::span<const std::uint64_t> agreed,
                                      const EditSet& likely) {
  std::vector<EditLines> lines;
  for (const std::uint32_t edit : candidates) lines.push_back(update.edits[edit].lines);
  EditFinder finder(lines);
  std::vector<Sighted> sighted(candidates.size());
  for (std::size_t step = 0; step <= std::min(difference.step, episode.length()); ++step) {
    for (const LineId line : episode.steps[step].trace.lines) {
      for (const auto& [place, runs] : finder.at(line, episode.functions, episode.lines)) {
        Sighted& edit = sighted[place];
        const bool now = step == difference.step;
        edit.nearness = std::max(edit.nearness, !now   ? kRanBefore
                                                : runs ? kRanInStep
                                                       : kNearInStep);
        if (!now && runs && std::exchange(edit.last_step, step) != step) ++edit.earlier_steps;
      }
    }
  }

  std::vector<std::string> told{difference.symptom.action};
  for (const Gap& gap : difference.symptom.gaps) told.push_back(gap.family);
  const std::set<std::string> keys = keys_of_words(told);
  std::vector<std::pair<double, std::uint32_t>> scored;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    const Edit& edit = update.edits[candidates[place]];
    double score =
        std::max(sighted[place].nearness, edit.lines.runs.empty() ? kUntraced : kDidNotRun);
    if (!likely.empty()) {
      score = !std::ranges::binary_search(likely, candidates[place]) ? kDidNotRun
              : edit.lines.runs.empty()                              ? kRanBefore
                                                                     : kRanInStep;
    }
    if (is_in_stack(edit, difference.symptom.fault)) score = 2 * kRanInStep;
    const auto shared_words = std::ranges::count_if(
        keys_of_words(edit.words), [&](const std::string& key) { return keys.contains(key); });
    score *= 1 + kForSharedWord * static_cast<double>(shared_words);
    score *= !edit.numbers.empty() || edit.may_move_chance ? kForNumber : 1;
    score /= 1 + std::log1p(
                     static_cast<double>(agreed[candidates[place]] + sighted[place].earlier_steps));
    scored.emplace_back(edit.is_play ? -score : 0, candidates[place]);
  }
  std::ranges::sort(scored);
  std::vector<std::uint32_t> ranked;
  ranked.reserve(scored.size());
  for (const auto& [score, edit] : scored) ranked.push_back(edit);
  return ranked;
}

}  // namespace playprobe
