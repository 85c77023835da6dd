#include "playprobe/verify/triage/reference.h"

#include <spdlog/fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>

namespace playprobe {
namespace {

constexpr std::size_t kMaxPartedBytes = std::size_t{96} << 20U;
// Play that runs an edit goes first until that edit has been compared this often.
constexpr std::uint64_t kSeldomCompared = 40;
constexpr std::size_t kOtherScripts = 64;

}  // namespace

Reference::Reference(Hybrids& hybrids, const JobOptions& options, const Budget& budget,
                     ReplayTotals& totals, Listener listener)
    : hybrids_(hybrids),
      budget_(budget),
      listener_(std::move(listener)),
      comparer_(hybrids, options, totals, hybrids.old(), ReplayMode::kFirstDifference),
      agreed_(hybrids.update().edits.size()),
      run_(agreed_.size()) {
  open_ = context().all_edits();
}

TriageContext Reference::context() const {
  return {hybrids_, agreed_, [&budget = budget_] { return budget.overdue(); }};
}

void Reference::add(std::span<const Stretch> stretches) {
  for (const Stretch& stretch : stretches) {
    if (stretch.branch->route.empty()) hybrids_.note_at_reset(stretch.branch->edits_at_reset);
    if (!wants_play()) continue;
    for (const std::uint32_t edit : stretch.branch->edits) run_[edit] = true;
    comparer_.backlog().push_back(stretch);
  }
}

void Reference::restart(const EditSet& reopened) {
  open_ = with(open_, without(reopened, hybrids_.old()));
  const bool is_old = comparer_.undone() == hybrids_.old() || reopened == hybrids_.old();
  comparer_.become(is_old && open_.size() == agreed_.size() ? hybrids_.old() : open_);
  comparer_.backlog() = {};
  parted_ = {};
  given_up_ = false;
  for (const std::uint32_t edit : without(reopened, hybrids_.old())) agreed_[edit] = 0;
}

bool Reference::has_leads() const { return comparer_.backlog().has_again(); }

Task Reference::replay(bool despite_suspects) {
  if (comparer_.backlog().empty() || attributing_ || (!suspects_.empty() && !despite_suspects))
    return {};
  std::vector<std::uint64_t> compared = agreed_;
  const auto urgent = [&](const Branch& branch) {
    bool seldom = false;
    for (const std::uint32_t edit : branch.edits) {
      seldom |= std::ranges::binary_search(open_, edit) && compared[edit]++ < kSeldomCompared;
    }
    return seldom;
  };
  return comparer_.replay(
      [this](auto stretches, const Replayed& replayed) { take_in(stretches, replayed); }, urgent);
}

void Reference::take_in(std::span<const Stretch> stretches, const Replayed& replayed) {
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    if (replayed.agreed[i] == 0) {
      parted_.push_back({stretches[i].branch, stretches[i].names, true});
      continue;
    }
    for (const std::uint32_t edit : stretches[i].branch->edits) ++agreed_[edit];
  }
  parted_.thin_out(kMaxPartedBytes);
  for (const Suspect& suspect : replayed.suspects) suspects_.add(suspect);
}

Task Reference::attribute() {
  if (suspects_.empty() || attributing_ || comparer_.running() > 0) return {};
  attributing_ = true;
  comparer_.lend_worker();
  return [this, suspects = suspects_.all(), context = context(), reference = comparer_.undone(),
          open = open_]() -> Merge {
    std::vector<Script> scripts;
    for (const Suspect& suspect : suspects) {
      if (scripts.size() < kOtherScripts) scripts.push_back(suspect.script);
    }
    const Explanation explanation = explain(context, reference, open, scripts);
    return [=, this] {
      attributing_ = false;
      if (!explanation.repeats) {
        suspects_.erase(suspects.front());
        if (suspects.front().symptom.kind != Symptom::Kind::kLoneAction)
          listener_.doubted(suspects.front());
        return;
      }

      spdlog::debug("{:.2f} s: {} after {} steps closes edits {}", budget_.seconds(),
                    describe(suspects.front().symptom), suspects.front().script.actions.size(),
                    explanation.closed);
      close(explanation.closed);
      // One list of actions may be made by several edits.
      if (suspects.front().symptom.kind == Symptom::Kind::kLoneAction && wants_play())
        suspect_start();
      for (const Cause& cause : explanation.causes) listener_.found(cause, scripts);
    };
  };
}

void Reference::close(const EditSet& edits) {
  const EditSet left = without(open_, edits);
  given_up_ = left == open_ && edits != hybrids_.old();
  open_ = left;
  suspects_ = {};
  comparer_.become(open_);
  if (!wants_play()) {
    comparer_.backlog() = parted_ = {};
    return;
  }
  const Backlog again = std::exchange(parted_, {});
  for (auto stretch = again.all().rbegin(); stretch != again.all().rend(); ++stretch) {
    comparer_.backlog().push_front(*stretch);
  }
}

}  // namespace playprobe
