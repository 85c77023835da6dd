#include "playprobe/verify/search/recorder.h"

#include <algorithm>

namespace playprobe {
namespace {

// Copying this much costs about as long as a step of a fast game.
constexpr std::int64_t kSnapshotBytesPerMove = 4096;

}  // namespace

void Recorder::note(Driver& driver, const std::vector<Fault>& faults,
                    std::span<const std::uint32_t> edits) {
  const Route& route = driver.route();
  const Outcome& now = driver.now();
  if (!driver.stepped()) {
    recording_.branches.push_back({.seed = route.seed, .route = route.actions});
    bytes_ += route.actions.size() * sizeof(ActionId);
  }
  Branch& branch = recording_.branches.back();
  const std::size_t facts_before = branch.facts.size();
  Move move{.legal = driver.crash() ? 0 : game_.legal_digest(now)};
  if (driver.stepped()) {
    move.action = route.actions.back();
    move.text = hash_text(now.text);
    for (const FactChange& change : driver.changes()) {
      branch.facts.push_back({change.id, change.after});
    }
    now.shapes.changes_since(driver.before().shapes, changed_shapes_);
    for (const FactChange& change : changed_shapes_)
      branch.facts.push_back({change.id, change.after});
    snapshot_credit_ += kSnapshotBytesPerMove;
  } else {
    move.text = route.actions.empty() ? hash_text(now.text) : 0;
    branch.facts.assign(now.facts.all().begin(), now.facts.all().end());
    branch.facts.insert(branch.facts.end(), now.shapes.all().begin(), now.shapes.all().end());
  }
  move.changes = static_cast<std::uint32_t>(branch.facts.size() - facts_before);
  bytes_ += sizeof(Move) + move.changes * sizeof(Fact);
  if (!faults.empty()) branch.faults[branch.moves.size()] = faults;
  branch.moves.push_back(move);
  for (const std::uint32_t edit : edits) {
    const auto place = std::ranges::lower_bound(branch.edits, edit);
    if (place == branch.edits.end() || *place != edit) branch.edits.insert(place, edit);
  }
  if (route.actions.empty()) branch.edits_at_reset = branch.edits;
  if (snapshot_credit_ >= 0 && driver.alive()) add_snapshot(driver, branch);
}

void Recorder::add_snapshot(Driver& driver, Branch& branch) {
  std::optional<std::string> snapshot;
  if (const std::string* kept = driver.stepped() ? nullptr : driver.snapshot_of(driver.route())) {
    snapshot = *kept;
  } else if (dense_) {
    snapshot = driver.snapshot();
  }
  if (!snapshot) return;
  snapshot_credit_ -= static_cast<std::int64_t>(snapshot->size());
  bytes_ += snapshot->size();
  branch.snapshots[branch.steps()] = *std::move(snapshot);
}

void Recorder::mark_kept() {
  if (!recording_.branches.empty()) recording_.branches.back().moves.back().kept = true;
}

Recording Recorder::take() {
  const Vocabulary& vocabulary = game_.vocabulary();
  const std::vector<std::string>& actions = vocabulary.actions.all();
  recording_.names = {game_.fact_names(),
                      {actions.begin() + vocabulary.listed_actions, actions.end()}};
  // Arriving where play has been before shows nothing new.
  std::erase_if(recording_.branches,
                [](const Branch& branch) { return branch.steps() == 0 && !branch.route.empty(); });
  return std::move(recording_);
}

}  // namespace playprobe
