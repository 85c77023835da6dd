#include "playprobe/verify/workers/worker_pool.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>
#include <utility>

namespace playprobe {
namespace {

constexpr std::size_t kMaxCrashesKept = 16;
constexpr std::uint64_t kSnapshotBytesInAll = std::uint64_t{320} << 20U;
constexpr std::uint64_t kSnapshotBytesAtLeast = std::uint64_t{64} << 20U;

}  // namespace

WorkerPool::WorkerPool(std::vector<Version> versions, JobOptions options)
    : options_(std::move(options)) {
  sides_ = versions.size() == 2 ? std::vector{kOld, kNew} : std::vector{kNew};
  lanes_ = std::max(1U, options_.jobs);
  for (std::size_t i = 0; i < sides_.size(); ++i) {
    versions_[sides_[i]] = std::move(versions[i]);
    run_modes_[sides_[i]].limits = options_.limits;
    slots_[sides_[i]].resize(lanes_);
  }
}

void WorkerPool::dismiss() {
  for (auto& slots : slots_) {
    for (WorkerSlot& slot : slots) slot.worker.reset();
  }
}

WorkerOptions WorkerPool::worker_options(Side side) const {
  WorkerOptions options;
  options.side = side;
  options.agent = options_.agent;
  options.setup = options_.setup;
  options.max_episode_steps = options_.max_episode_steps;
  options.snapshot_bytes =
      std::max(kSnapshotBytesAtLeast, kSnapshotBytesInAll / (lanes_ + sides_.size() - 1));
  // The cache counts against the game's memory.
  options.snapshot_bytes = std::min(options.snapshot_bytes, (options_.limits.memory_mb << 20U) / 4);
  options.limits = run_modes_[side].limits;
  options.masks = options_.masks;
  options.shapes = options_.shapes;
  options.lone_actions = options_.lone_actions;
  options.recorded_actions = options_.recorded_actions;
  if (side == kNew) options.edits = options_.edits;
  if (side == kOld || !comparing()) options.renames = options_.renames;
  return options;
}

void WorkerPool::named(Side side, const std::function<void()>& work) const {
  try {
    work();
  } catch (const CreationError& error) {
    throw CreationError(fmt::format("version {}: {}", name(side), error.what()), error.cause());
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("version ")) throw;
    throw Error(fmt::format("version {}: {}", name(side), error.what()));
  }
}

Error WorkerPool::unshelterable(Side side, const WorkerDied& death) const {
  return Error(fmt::format("version {} ends playprobe's worker even from a process of its own: {}",
                           name(side), death.fault.summary));
}

void WorkerPool::use(Side side, std::uint32_t lane, const std::function<void(Worker&)>& work) {
  WorkerSlot& slot = slots_[side][lane];
  try {
    named(side, [&] {
      if (!slot.worker) {
        WorkerOptions options = worker_options(side);
        options.seed = mix(mix(mix(options_.seed, side), lane), ++slot.hired);
        options.isolation = std::max(run_modes_[side].isolation,
                                     slot.sheltered ? Isolation::kChild : Isolation::kNone);
        options.limits.hanging = slot.hanging;
        options.mining = !options_.measuring;
        options.aims = options_.aims;
        if (options.aims && side == kOld) {
          options.aims->changed_lines.clear();
          options.aims->deepest.clear();
          options.aims->targets = options.aims->old_targets;
        }
        if (side == kNew) options.guides = options_.guides;
        std::unique_ptr<Worker> worker = versions_[side].make_worker();
        worker->start(options);
        slot.worker = std::move(worker);
      }
      work(*slot.worker);
    });
  } catch (const WorkerDied& death) {
    spdlog::debug("worker {} of version {} died: {}", lane, name(side), death.fault.summary);
    slot.worker.reset();
    slot.sheltered = true;
    if (death.fault.kind == FaultKind::kHang && death.in_step && death.script)
      slot.hanging.insert(death.script->actions.back());
    throw;
  }
}

void WorkerPool::shelter(Side side, const std::set<std::string>& hanging) {
  WorkerSlot& slot = slots_[side][0];
  const bool knows = std::ranges::includes(slot.hanging, hanging);
  if (!std::exchange(slot.sheltered, true) || !knows) slot.worker.reset();
  slot.hanging.insert(hanging.begin(), hanging.end());
}

std::uint64_t WorkerPool::tenure(Side side, std::uint32_t lane) const {
  const WorkerSlot& slot = slots_[side][lane];
  return slot.worker ? slot.hired : 0;
}

void WorkerPool::use_surely(Side side, const std::function<void(Worker&)>& work) {
  try {
    use(side, 0, work);
  } catch (const WorkerDied&) {
    try {
      use(side, 0, work);
    } catch (const WorkerDied& death) {
      throw unshelterable(side, death);
    }
  }
}

Played WorkerPool::play(Side side, const PlayRequest& request) {
  Played played;
  use_surely(side, [&](Worker& worker) { played = worker.play(request); });
  if (played.episode.crash && request.is_from_reset() && crashes_[side].size() < kMaxCrashesKept) {
    crashes_[side].push_back(
        {{.kind = Symptom::Kind::kFault, .side = side, .fault = *played.episode.crash},
         script_of(played.episode),
         1});
  }
  return played;
}

Played WorkerPool::play_fresh(Side side, const PlayRequest& request, GameInfo* info) {
  WorkerOptions options = worker_options(side);
  Played played;
  const auto attempt = [&](const PlayRequest& what) {
    named(side, [&] {
      const auto worker = versions_[side].make_worker();
      worker->start(options);
      played = worker->play(what);
      if (info != nullptr) *info = worker->info();
    });
  };
  try {
    attempt(request);
  } catch (const WorkerDied& death) {
    if (request.saved || request.reload_after) {  // Then a death's steps do not say where it was.
      options.isolation = Isolation::kChild;
      attempt(request);
      return played;
    }
    if (!death.in_step &&
        !request.save_after.empty()) {  // Such a game is played without snapshots.
      PlayRequest unsaved = request;
      unsaved.save_after.clear();
      return play_fresh(side, unsaved, info);
    }
    // The steps before the fatal one died with the worker. Play those again.
    Step last;
    if (death.steps > 0) {
      PlayRequest survived = request;
      survived.script = prefix(request.script, death.steps - 1);
      options.isolation = Isolation::kChild;
      try {
        attempt(survived);
      } catch (const WorkerDied& again) {
        throw unshelterable(side, again);
      }
      if (played.episode.crash || played.episode.length() + 1 != death.steps) return played;
      last = played.episode.steps.back();
      last.action = request.script.actions[death.steps - 1];
      last.text.clear();
      last.trace.clear();
    }
    played.episode.seed = request.script.seed;
    played.episode.steps.push_back(std::move(last));
    played.episode.crash = death.fault;
  }
  return played;
}

GameInfo WorkerPool::info(Side side) {
  GameInfo info;
  if (tenure(side, 0) == 0) play(side, {});
  use(side, 0, [&](Worker& worker) { info = worker.info(); });
  return info;
}

void WorkerPool::together(std::size_t count, const std::function<void(std::size_t)>& task) const {
  std::vector<std::future<void>> tasks;
  tasks.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool here = options_.jobs == 1 || i == 0;
    tasks.push_back(std::async(here ? std::launch::deferred : std::launch::async, task, i));
  }
  for (auto& running : tasks) running.get();
}

void WorkerPool::each_side(const std::function<void(Side)>& task) const {
  together(sides_.size(), [&](std::size_t i) { task(sides_[i]); });
}

}  // namespace playprobe
