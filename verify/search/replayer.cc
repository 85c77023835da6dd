#include "playprobe/verify/search/replayer.h"

#include <algorithm>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/workers/job_options.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxParted = 500'000;
// After this many in a row, the new version's snapshots are taken to be of no use here.
constexpr int kMaxFailedRestores = 20;

}  // namespace

Replayer::Replayer(MaskedGame& game, Player& player, const WorkerOptions& options, Journal* journal)
    : game_(game),
      player_(player),
      journal_(journal),
      names_(options.recorded_actions),
      listed_actions_(names_.size()),
      own_states_(options.snapshot_bytes) {}

Replayed Replayer::replay(const ReplayRequest& request) {
  const Stopwatch stopwatch;
  request_ = &request;
  result_ = {};
  for (const auto& [seed, snapshot] : request.resets) own_states_.add(mix(0, seed), snapshot);
  const auto late = [&] { return request.seconds > 0 && stopwatch.seconds() > request.seconds; };
  for (const Recording& recording : request.recordings) {
    learn(recording.names);
    for (const Branch& branch : recording.branches) {
      if (!result_.agreed.empty() && late()) break;
      result_.agreed.push_back(follow(branch));
    }
    if (late()) break;
  }
  game_.foresee({}, true);
  result_.suspects = suspects_.take_news();
  return std::move(result_);
}

void Replayer::learn(const RecordedNames& names) {
  comparison_.set_names(kNew, names.facts, /*anew=*/true);
  names_.resize(listed_actions_);
  names_.insert(names_.end(), names.unlisted_actions.begin(), names.unlisted_actions.end());
  actions_.resize(std::min(actions_.size(), listed_actions_));
  while (actions_.size() < names_.size()) {
    actions_.push_back(game_.find_action(names_[actions_.size()]));
  }
  theirs_.resize(names.facts.size());
}

// Says whether every step was played and showed the same.
bool Replayer::follow(const Branch& branch) {
  for (FactId id = 0; id < theirs_.size(); ++id) theirs_[id] = {id, {}};
  const std::uint64_t differences = result_.differences;
  bool whole = true;
  Standing standing = Standing::kLost;
  std::span<const Fact> facts = branch.facts;
  for (std::uint32_t i = 0; i < branch.moves.size(); ++i) {
    const Move& move = branch.moves[i];
    their_view_ = {facts.first(move.changes), move.text, move.legal, {}};
    facts = facts.subspan(move.changes);
    for (const Fact& fact : their_view_.changes) theirs_[fact.id] = fact;
    if (const auto found = branch.faults.find(i); found != branch.faults.end()) {
      their_view_.faults = found->second;
    }

    if (i == 0) {
      standing = arrive(branch);
    } else {
      key_ = mix(key_, hash_text(names_[move.action]));
      if (standing != Standing::kLost) standing = take(branch, i, standing);
    }
    if (standing == Standing::kOwn && move.kept) save(key_);
    if (standing != Standing::kLost) continue;
    whole = false;
    if (request_->mode == ReplayMode::kFirstDifference) break;
    const auto snapshot = branch.snapshots.find(i);
    if (snapshot != branch.snapshots.end() && i < branch.steps() && restore(snapshot->second)) {
      standing = Standing::kRestored;
    }
  }
  return whole && result_.differences == differences;
}

Replayer::Standing Replayer::arrive(const Branch& branch) {
  std::vector<Hash> keys{mix(0, branch.seed)};
  for (const ActionId action : branch.route) {
    keys.push_back(mix(keys.back(), hash_text(names_[action])));
  }
  key_ = keys.back();
  if (request_->mode == ReplayMode::kFromSnapshots && !branch.snapshots.empty() &&
      failed_restores_ < kMaxFailedRestores) {
    return Standing::kLost;
  }
  if (std::ranges::any_of(keys, [&](Hash key) { return parted_.contains(key); })) {
    return Standing::kLost;
  }
  const bool arrived = regain(branch, keys);
  const bool at_reset = branch.route.empty();
  if (!at_reset) {  // These belong to the step that led here.
    their_view_.faults = {};
    faults_.clear();
  }
  StepView own = own_view(/*start=*/true);
  if (at_reset) own.text = hash_text(now_.text);
  auto symptom = comparison_.start({own, their_view_});
  const bool strict = request_->mode == ReplayMode::kFirstDifference;
  if (at_reset) comparison_.note_reset();
  if (!arrived && !at_reset) symptom = Symptom();
  if (symptom && (strict || at_reset)) suspect(*symptom, branch, 0, false);
  if (arrived && (strict ? !symptom : comparison_.same_state())) return Standing::kOwn;
  parted_.insert(key_);
  return Standing::kLost;
}

// From the last state on the way that was saved, or else from a reset.
bool Replayer::regain(const Branch& branch, std::span<const Hash> keys) {
  std::size_t played = branch.route.size();
  const std::string* snapshot = own_states_.find(keys[played]);
  while (snapshot == nullptr && played > 0) snapshot = own_states_.find(keys[--played]);
  if (snapshot == nullptr && request_->snapshots) snapshot = player_.snapshot_of_reset(branch.seed);

  game_.foresee({}, false);
  faults_.clear();
  const bool begun = survives(Journal::Call::kOther, [&] {
    snapshot != nullptr ? game_.restore(*snapshot, now_) : game_.reset(branch.seed, now_);
  });
  if (!begun) return false;
  for (const std::string& invariant : now_.broken) faults_.push_back(invariant_fault(invariant));
  if (snapshot == nullptr) save(keys.front());

  std::vector<ActionId> rest;
  for (const ActionId theirs : std::span(branch.route).subspan(played)) {
    if (const auto& action = actions_[theirs]) rest.push_back(*action);
  }
  if (played + rest.size() < branch.route.size()) return false;
  game_.foresee(rest, false);
  for (const ActionId action : rest) {
    if (now_.over() || !now_.allows(action) || !step(action)) return false;
  }
  if (!rest.empty()) save(keys.back());
  return true;
}

bool Replayer::restore(const std::string& snapshot) {
  if (failed_restores_ >= kMaxFailedRestores) return false;
  game_.foresee({}, false);
  const bool restored = survives(Journal::Call::kOther, [&] { game_.restore(snapshot, now_); });
  failed_restores_ = restored ? 0 : failed_restores_ + 1;
  if (!restored) return false;
  faults_.clear();
  comparison_.start({own_view(/*start=*/true), {theirs_, 0, their_view_.legal, {}}});
  // What it would do with a thing that it cannot have says nothing of it.
  return request_->mode == ReplayMode::kFromSnapshots ? comparison_.same_state()
                                                      : comparison_.same_things();
}

Replayer::Standing Replayer::take(const Branch& branch, std::uint32_t move, Standing standing) {
  const ActionId theirs = branch.moves[move].action;
  const std::optional<ActionId> action = actions_[theirs];
  const bool strict = request_->mode == ReplayMode::kFirstDifference;
  const bool restored = standing == Standing::kRestored;
  const auto part = [&] {
    if (parted_.size() == kMaxParted) parted_.clear();
    if (!restored) parted_.insert(key_);
    return Standing::kLost;
  };
  if (!action || now_.over() || !now_.allows(*action)) {
    if (strict) suspect(legal_symptom({}), branch, move, restored);
    return part();
  }
  // A fault that ends its process is dear to repeat, and is judged on its own.
  if (std::ranges::any_of(their_view_.faults, &Fault::fatal)) return Standing::kLost;
  if (hazards_.risky(*action, now_.facts, key_)) return part();

  if (move == 1 || branch.moves[move - 1].kept) foresee(branch, move);
  const bool survived = step(*action);
  ++result_.compared;
  const auto symptom = comparison_.step(names_[theirs], {own_view(/*start=*/false), their_view_});
  if (symptom) suspect(*symptom, branch, move, restored);
  if (!symptom) return standing;
  const bool goes_on = survived && !ends_play(their_view_.faults) && comparison_.same_state();
  return goes_on && !strict ? standing : part();
}

// As far as the next state that is kept, past which the game must not run ahead.
void Replayer::foresee(const Branch& branch, std::uint32_t move) {
  std::vector<ActionId> ahead;
  for (const Move& next : std::span(branch.moves).subspan(move)) {
    const auto& action = actions_[next.action];
    if (!action) break;
    ahead.push_back(*action);
    if (next.kept) break;
  }
  game_.foresee(ahead, false);
}

bool Replayer::step(ActionId action) {
  ++result_.steps;
  before_ = now_.facts;
  const std::vector<std::string> broken = now_.broken;
  faults_.clear();
  if (!survives(Journal::Call::kStep, [&] { game_.step(action, now_); })) {
    if (faults_.front().fatal) hazards_.died(action, faults_.front(), before_);
    now_.facts = before_;
    return false;
  }
  hazards_.survived(action, before_);
  for (const std::string& invariant : now_.broken) {
    if (std::ranges::find(broken, invariant) == broken.end()) {
      faults_.push_back(invariant_fault(invariant));
    }
  }
  return true;
}

// A hybrid may break the game's contract as no version does, which is a difference like any other.
bool Replayer::survives(Journal::Call call, const std::function<void()>& work) {
  try {
    const Journal::Entry entry(journal_, call);
    work();
    now_.facts.merge(now_.shapes);
    return true;
  } catch (const GameCrash& crash) {
    faults_ = {crash.fault()};
  } catch (const Error& error) {
    faults_ = {{FaultKind::kCrash, error.what(), error.what(), {}}};
  }
  now_ = {};
  return false;
}

void Replayer::save(Hash key) {
  if (!request_->snapshots || now_.over() || own_states_.find(key) != nullptr) return;
  try {
    const Journal::Entry entry(journal_, Journal::Call::kOther);
    if (auto snapshot = game_.snapshot()) own_states_.add(key, *std::move(snapshot));
  } catch (const GameCrash&) {
    return;  // The state is regained by replay.
  }
}

StepView Replayer::own_view(bool start) {
  comparison_.set_names(kOld, game_.fact_names());
  const Hash legal = ends_play(faults_) ? 0 : game_.legal_digest(now_);
  if (start) return {now_.facts.all(), 0, legal, faults_};
  now_.facts.changes_since(before_, changes_);
  values_.clear();
  for (const FactChange& change : changes_) values_.push_back({change.id, change.after});
  return {values_, hash_text(now_.text), legal, faults_};
}

void Replayer::suspect(Symptom symptom, const Branch& branch, std::uint32_t moves, bool restored) {
  ++result_.differences;
  symptom.restored = restored;
  suspects_.add(symptom, branch.route.size() + moves, [&] {
    Script script{branch.seed, {}};
    for (const ActionId action : branch.route) script.actions.push_back(names_[action]);
    for (std::uint32_t i = 1; i <= moves; ++i) {
      script.actions.push_back(names_[branch.moves[i].action]);
    }
    return script;
  });
}

}  // namespace playprobe
