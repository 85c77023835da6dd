#include "playprobe/verify/triage/hybrids.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "playprobe/verify/oracles/mismatch.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxIdleWorkers = 14;
constexpr std::size_t kMaxResetsKept = 64;
constexpr std::string_view kBroken = "broken hybrid";
// Shrinking favours luck, so what comes out must repeat. Cheap scripts are repeated more.
constexpr std::size_t kMaxRepeats = 10;
constexpr std::size_t kRepeatSteps = 200;
constexpr double kRepeatSeconds = 0.1;

Played broken_play(const std::string& why) {
  Played played;
  played.episode.steps.emplace_back();
  played.episode.crash = {FaultKind::kCrash, std::string(kBroken), std::string(kBroken), why};
  return played;
}

}  // namespace

bool broken(const Played& played) {
  return played.episode.crash && played.episode.crash->signature == kBroken;
}

std::uint64_t cost_of(const Played& played) {
  constexpr std::uint64_t kOfPlay = 10;
  constexpr std::uint64_t kOfDeath = 300;
  constexpr std::uint64_t kOfHang = 3000;
  const std::optional<Fault>& crash = played.episode.crash;
  if (!crash || !crash->fatal) return played.episode.length() + kOfPlay;
  return played.episode.length() + (crash->kind == FaultKind::kHang ? kOfHang : kOfDeath);
}

void Hybrids::restart(std::vector<std::string> new_actions, bool slow_resets) {
  idle_.clear();
  resets_.clear();
  slow_resets_ = slow_resets;
  options_ = pool_.options();
  options_.jobs = 1;
  options_.aims.reset();
  options_.guides.clear();
  options_.recorded_actions = std::move(new_actions);
  run_mode_ = pool_.run_mode(kNew);
  if (!comparing()) return;
  run_mode_.isolation = std::max(run_mode_.isolation, pool_.run_mode(kOld).isolation);
  run_mode_.snapshots &= pool_.run_mode(kOld).snapshots;
}

void Hybrids::expect(const Fault& fault, const Script& script) {
  if (!fault.fatal) return;
  const std::scoped_lock lock(mutex_);
  if (!hanging_) hanging_.emplace();
  if (fault.kind == FaultKind::kHang && !script.actions.empty()) {
    hanging_->insert(script.actions.back());
  }
}

std::optional<Version> Hybrids::version_of(const EditSet& undone) {
  if (undone.empty()) return pool_.version(kNew);
  if (undone.back() == update_.rest()) return pool_.version(kOld);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = versions_.find(undone); known != versions_.end()) return known->second;
    if (builds_++ == 0) building_ = {};
  }
  std::optional<Version> version = update_.hybrid(undone);
  const std::scoped_lock lock(mutex_);
  if (--builds_ == 0) build_seconds_ += building_.seconds();
  return versions_[undone] = std::move(version);
}

std::unique_ptr<WorkerPool> Hybrids::take(const EditSet& undone) {
  std::unique_ptr<WorkerPool> hybrid;
  std::optional<std::set<std::string>> hanging;
  {
    const std::scoped_lock lock(mutex_);
    hanging = hanging_;
    const auto idle = std::ranges::find(idle_, undone, [](auto& entry) { return entry.first; });
    if (idle != idle_.end()) {
      hybrid = std::move(idle->second);
      idle_.erase(idle);
    }
  }
  if (!hybrid) {
    const std::optional<Version> version = version_of(undone);
    if (!version) return nullptr;
    JobOptions options = options_;
    if (undone.empty() && comparing()) options.renames.clear();
    if (!undone.empty()) options.edits.clear();  // Their lines are the new version's.
    hybrid = std::make_unique<WorkerPool>(std::vector{*version}, std::move(options));
    hybrid->run_mode(kNew) = run_mode_;
  }
  if (hanging) hybrid->shelter(kNew, *hanging);
  return hybrid;
}

void Hybrids::give_back(const EditSet& undone, std::unique_ptr<WorkerPool> hybrid) {
  std::unique_ptr<WorkerPool> oldest;  // It ends once the lock is let go.
  const std::scoped_lock lock(mutex_);
  for (const Suspect& crash : hybrid->take_crashes(kNew)) {
    if (undone.empty()) crashes_.add(crash);
  }
  idle_.emplace_front(undone, std::move(hybrid));
  if (idle_.size() <= kMaxIdleWorkers + pool_.options().jobs) return;
  oldest = std::move(idle_.back().second);
  idle_.pop_back();
}

bool Hybrids::with_worker(const EditSet& undone, const std::function<void(Worker&)>& work) {
  std::unique_ptr<WorkerPool> hybrid = take(undone);
  if (!hybrid) return false;
  hybrid->use_surely(kNew, work);
  give_back(undone, std::move(hybrid));
  return true;
}

Played Hybrids::use(const EditSet& undone, const std::function<Played(WorkerPool&)>& work) {
  std::unique_ptr<WorkerPool> hybrid = take(undone);
  if (!hybrid) return broken_play("it does not build");
  Played played;
  try {
    played = work(*hybrid);
  } catch (const Error& error) {
    spdlog::debug("a hybrid is broken: {}", error.what());
    played = broken_play(error.what());
    if (hybrid->tenure(kNew, 0) == 0) return played;
  }
  give_back(undone, std::move(hybrid));
  return played;
}

std::optional<Played> Hybrids::play_last_step(const EditSet& undone, const Script& script,
                                              std::size_t times, bool detailed) {
  if (script.actions.empty()) return std::nullopt;
  const auto before = static_cast<std::uint32_t>(script.actions.size() - 1);
  const Played lead = play({}, {.script = prefix(script, before), .save_after = {before}});
  const auto snapshot = lead.snapshots.find(before);
  if (snapshot == lead.snapshots.end()) return std::nullopt;
  Played last = play(undone, {.script = {script.seed, std::vector(times, script.actions.back())},
                              .detailed = detailed,
                              .snapshot = snapshot->second});
  return last.episode.length() > 0 ? std::optional(std::move(last)) : std::nullopt;
}

void Hybrids::note_at_reset(const EditSet& edits) {
  const std::scoped_lock lock(mutex_);
  at_reset_ = with(at_reset_, edits);
  traced_ = true;
}

EditSet Hybrids::acting_at_reset(const EditSet& edits) const {
  const std::scoped_lock lock(mutex_);
  EditSet acting;
  std::ranges::copy_if(edits, std::back_inserter(acting), [&](std::uint32_t edit) {
    return edit == update_.rest() || update_.edits[edit].opaque ||
           update_.edits[edit].lines.runs.empty() || !traced_ ||
           std::ranges::binary_search(at_reset_, edit);
  });
  return acting;
}

void Hybrids::add_reset(const EditSet& undone, Seed seed, std::string snapshot) {
  const EditSet acting = acting_at_reset(undone);
  const std::scoped_lock lock(mutex_);
  if (resets_.size() == kMaxResetsKept) resets_.clear();
  resets_.emplace(std::pair(acting, seed), std::move(snapshot));
}

std::optional<std::string> Hybrids::find_reset(const EditSet& undone, Seed seed) const {
  const EditSet acting = acting_at_reset(undone);
  const std::scoped_lock lock(mutex_);
  const auto known = resets_.find({acting, seed});
  return known == resets_.end() ? std::nullopt : std::optional(known->second);
}

Played Hybrids::play(const EditSet& undone, PlayRequest request) {
  // A traced play has to run the reset's code, unless that is too dear.
  request.reuse_reset = run_mode_.snapshots && (slow_resets_ || !request.detailed);
  request.reuse_reset &= request.unmasked.empty();  // A snapshot holds the state of all chance.
  if (slow_resets_ && request.reuse_reset && !request.snapshot) {
    request.snapshot = find_reset(undone, request.script.seed);
    if (!request.snapshot) request.save_after.push_back(0);
  }
  Played played = use(undone, [&](WorkerPool& hybrid) { return hybrid.play(kNew, request); });
  if (slow_resets_ && !request.snapshot && played.snapshots.contains(0)) {
    add_reset(undone, request.script.seed, played.snapshots[0]);
  }
  if (played.episode.crash && !request.saved)
    expect(*played.episode.crash, script_of(played.episode));
  return played;
}

Played Hybrids::play_fresh(const EditSet& undone, const PlayRequest& request) {
  return use(undone, [&](WorkerPool& hybrid) { return hybrid.play_fresh(kNew, request); });
}

bool Hybrids::repeats(const EditSet& undone, const Episode& episode) {
  const PlayRequest request{.script = script_of(episode)};
  if (!slow_resets_ && mismatch(episode, play_fresh(undone, request).episode)) return false;
  // A hang costs the whole wait each time.
  if (!slow_resets_ && episode.crash && episode.crash->kind == FaultKind::kHang) return true;
  const Stopwatch stopwatch;
  const auto is_cheap = [&](std::size_t plays) {
    return options_.steps ? plays * episode.length() < kRepeatSteps && !episode.crash
                          : stopwatch.seconds() < kRepeatSeconds;
  };
  for (std::size_t i = 0; i < kMaxRepeats && (i == 0 || is_cheap(i)); ++i) {
    const Played again =
        slow_resets_ ? play(undone, request)
                     : use(undone, [&](WorkerPool& hybrid) { return hybrid.play(kNew, request); });
    if (mismatch(episode, again.episode)) return false;
  }
  return true;
}

std::set<std::string> Hybrids::actions(const EditSet& undone) {
  std::set<std::string> listed;
  use(undone, [&](WorkerPool& hybrid) {
    const GameInfo info = hybrid.info(kNew);
    if (!info.free_text) listed.insert(info.actions.begin(), info.actions.end());
    return Played();
  });
  return listed;
}

std::vector<Suspect> Hybrids::take_crashes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(crashes_, {}).all();
}

double Hybrids::build_seconds() const {
  const std::scoped_lock lock(mutex_);
  return build_seconds_ + (builds_ > 0 ? building_.seconds() : 0);
}

std::size_t Hybrids::count() const {
  const std::scoped_lock lock(mutex_);
  return versions_.size();
}

}  // namespace playprobe
