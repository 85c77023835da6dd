#include "playprobe/verify/triage/variation.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/oracles/text_masks.h"
#include "playprobe/verify/triage/bisection.h"
#include "playprobe/verify/triage/describing.h"

namespace playprobe {
namespace {

// If both sides varied alike, each play that departs from the usual would be as likely to be the
// other side's. So this many in a row are one version's by luck in under 1 of 2,000 cases.
constexpr std::size_t kDepartures = 12;
// Plays that must all agree before a variation is taken not to show in that kind of process.
constexpr std::size_t kQuietPlays = 30;
constexpr std::size_t kMostPlays = 400;
constexpr int kDetoursPassed = 3;

// What a mask hides on each step of one play.
using Hidden = std::vector<std::string>;

class VariationJudge {
 public:
  VariationJudge(const TriageContext& context, std::string name, Script script, Side varying)
      : context_(context),
        hybrids_(context.hybrids),
        varying_(varying == kOld ? hybrids_.old() : EditSet()),
        steady_(varying == kOld ? EditSet() : hybrids_.old()),
        name_(std::move(name)),
        script_(std::move(script)),
        lines_({name_}) {}

  enum class Result : std::uint8_t { kQuiet, kBothVary, kOneVaries, kTooRare };

  // A process that has played is cheaper, but what is drawn once at its start shows only in others.
  Result test() {
    Result result = test(/*fresh=*/false, kQuietPlays);
    if (result == Result::kQuiet) result = test(/*fresh=*/true, kQuietPlays);
    if (result == Result::kQuiet) result = test(/*fresh=*/false, kMostPlays);
    return result;
  }

  // Whether that version plays as the one that varies, up to where that begins.
  bool gets_there(const EditSet& undone) {
    const Episode is =
        hybrids_.play(varying_, {.script = prefix(script_, first_varying())}).episode;
    const Episode was = hybrids_.play(undone, {.script = script_of(is)}).episode;
    const auto found = mismatch(is, was);
    return was.length() == is.length() && (!found || found->step == is.length());
  }

  // An edit that only keeps play from getting there is passed over: the old version may vary there
  // too. Nothing if there are only such edits.
  std::optional<EditSet> blame(const std::vector<EditSet>& likely) {
    const EditTest steadies = [&](const EditSet& undone) { return is_steady(undone); };
    for (const EditSet& edits : likely) {
      if (!edits.empty() && steadies(edits) && gets_there(edits)) return edits;
    }
    EditSet candidates = context_.all_edits();
    if (candidates.empty() || !steadies(candidates)) return EditSet();
    for (int i = 0; i <= kDetoursPassed && (i == 0 || steadies(candidates)); ++i) {
      auto edits = fewest_edits(candidates, steadies, context_.out_of_time);
      if (!edits) return EditSet();
      if (gets_there(*edits) || hybrids_.update().is_opaque(*edits)) return edits;
      candidates = without(candidates, *edits);
      if (candidates.empty()) break;
    }
    return std::nullopt;
  }

  Finding finding(const EditSet& edits) {
    Finding found{.id = short_id(hash_text(name_)), .kind = "change", .edits = edits};
    const Episode old = play(hybrids_.old());
    found.needs_undo = (old.length() < first_varying() || old.crash) && !edits.empty();
    const Hidden steady = hidden_in(found.needs_undo ? play(edits) : old);
    const auto [step, alike] = most_telling_step(steady);
    found.script = script_ = prefix(script_, step);
    const Episode& was = found.episodes[kOld] = play(found.needs_undo ? edits : hybrids_.old());
    Episode& is = found.episodes[kNew] = play({});
    for (std::size_t i = 0; i < plays_ && hidden_in(is).back() == hidden_in(was).back(); ++i)
      is = play({});

    found.other_invariants = other_invariants(found.episodes, {});
    found.effect.action = is.steps.back().action;
    if (is_text_mask(name_)) {
      found.effect.text = {was.steps.back().text, is.steps.back().text};
      found.text = found.effect.text[kOld];
      found.unmasked = name_;
      const auto cut = contrast(hidden_in(was).back(), hidden_in(is).back());
      found.summary = fmt::format("{}: prints what varies from play to play, such as {}, was {}",
                                  when(script_), cut[kNew], cut[kOld]);
    } else {
      const Both<Literal> values{value_at(was, was.length()), value_at(is, is.length())};
      found.facts = {{name_, values[kOld], values[kNew]}};
      found.unshown_facts = {name_};
      found.effect.facts = {{name_, step > 0 ? value_at(is, step - 1) : Literal(), values}};
      found.summary = fmt::format("{}: {} varies from play to play, was always {}", when(script_),
                                  name_, to_string(values[kOld]));
    }
    found.detail =
        "The same seed and actions no longer give the same play. Draw all chance from "
        "the seed given to reset(), or mask what is meant to vary.\n";
    if (alike > 0) {
      found.detail +=
          fmt::format("The scenario passes by luck in about {} of {} plays.\n", alike, plays_);
    }
    return found;
  }

 private:
  Result test(bool fresh, std::size_t quiet_plays) {
    fresh_ = fresh;
    seen_.clear();
    const Hidden steady = hidden_in(play(steady_));
    for (plays_ = 0; departures() < kDepartures; ++plays_) {
      const bool over = plays_ == kMostPlays || (plays_ > kQuietPlays && context_.out_of_time());
      if (departures() == 0 && (over || plays_ == quiet_plays)) return Result::kQuiet;
      if (over) return Result::kTooRare;
      ++seen_[hidden_in(play(varying_))];
      if (hidden_in(play(steady_)) != steady) return Result::kBothVary;
    }
    return Result::kOneVaries;
  }

  Episode play(const EditSet& undone) {
    const PlayRequest request{.script = script_, .unmasked = name_};
    return (fresh_ ? hybrids_.play_fresh(undone, request) : hybrids_.play(undone, request)).episode;
  }

  Literal value_at(const Episode& episode, std::size_t step) const {
    const auto known = std::ranges::find(episode.fact_names, name_);
    return episode.steps[step].facts.literal(known - episode.fact_names.begin());
  }

  Hidden hidden_in(const Episode& episode) const {
    Hidden hidden;
    for (std::size_t step = 0; step < episode.steps.size(); ++step) {
      hidden.push_back(is_text_mask(name_) ? lines_.masked_lines(episode.steps[step].text)
                                           : in_full(value_at(episode, step)));
    }
    return hidden;
  }

  std::size_t departures() const {
    std::size_t usual = 0;
    for (const auto& [hidden, count] : seen_) usual = std::max(usual, count);
    return plays_ - usual;
  }

  // In half the plays that proved it, which would show six departures.
  bool is_steady(const EditSet& undone) {
    if (broken(hybrids_.play(undone, {.script = prefix(script_, 0)}))) return false;
    const Hidden first = hidden_in(play(undone));
    for (std::size_t i = 0; i < plays_ / 2; ++i) {
      if (hidden_in(play(undone)) != first) return false;
    }
    return true;
  }

  std::size_t first_varying() const {
    const Hidden& one = seen_.begin()->first;
    const Hidden& another = seen_.rbegin()->first;
    const auto step = std::ranges::mismatch(one, another).in1 - one.begin();
    return std::min<std::size_t>(step, script_.actions.size());
  }

  // The first at which the fewest plays showed the steady value, and how many did.
  std::pair<std::size_t, std::size_t> most_telling_step(const Hidden& steady) const {
    std::pair best(std::min(first_varying(), steady.size() - 1), plays_);
    for (std::size_t step = best.first; step < steady.size(); ++step) {
      std::size_t alike = 0;
      for (const auto& [hidden, count] : seen_)
        alike += step >= hidden.size() || hidden[step] == steady[step] ? count : 0;
      if (alike < best.second) best = {step, alike};
    }
    return best;
  }

  const TriageContext& context_;
  Hybrids& hybrids_;
  EditSet varying_;  // What is undone in the version that was seen to vary,
  EditSet steady_;   // and in the other.
  std::string name_;
  Script script_;
  TextMasks lines_;
  bool fresh_ = false;
  std::size_t plays_ = 0;
  std::map<Hidden, std::size_t> seen_;  // The varying version's plays, counted.
};

}  // namespace

NewVariations judge_variations(const TriageContext& context,
                               const std::map<std::string, Mask>& masks) {
  NewVariations found;
  std::vector<EditSet> blamed;
  std::set<std::string> families;
  for (const auto& [name, mask] : masks) {
    if (mask.varies[kOld] && mask.varies[kNew]) continue;
    if (!families.insert(family_of(name)).second) continue;
    const Side side = mask.varies[kOld] ? kOld : kNew;
    if (context.out_of_time() && !found.findings.empty()) {
      ++found.unjudged;
      continue;
    }
    VariationJudge judge(context, name, mask.script, side);
    const VariationJudge::Result result = judge.test();
    found.unjudged += result == VariationJudge::Result::kTooRare ? 1 : 0;
    if (result != VariationJudge::Result::kOneVaries) continue;
    if (side == kOld) {
      if (judge.gets_there({})) found.steadied.push_back(name);
      continue;
    }
    const std::optional<EditSet> edits = judge.blame(blamed);
    if (!edits) continue;
    found.findings.push_back(judge.finding(*edits));
    if (std::ranges::find(blamed, *edits) == blamed.end()) blamed.push_back(*edits);
  }
  return found;
}

}  // namespace playprobe
