#include "playprobe/verify/workers/process_worker.h"

#include <fcntl.h>
#include <spawn.h>
#include <spdlog/fmt/fmt.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <utility>

#include "playprobe/runtime/bytes.h"
#include "playprobe/verify/workers/process.h"

namespace playprobe {
namespace {

// The descriptors that a worker is born with.
constexpr int kChannel = 3;
constexpr int kJournal = 4;
constexpr int kLifeline = 5;

// A request is its Call, then its bytes. An answer is kAnswered and bytes, or another Status and
// a message.
enum Call : char {
  kStart,
  kInfo,
  kPlay,
  kExplore,
  kReplay,
  kMatches,
  kWeigh,
  kMinedRules,
  kBooks,
  kSearchTasks,
  kTrain
};
enum Status : char { kAnswered, kFailed, kNotCreated };

// Importing a game may compile it, and an engine may take long to start.
constexpr double kLoadSeconds = 120;

struct Unmap {
  void operator()(Journal* journal) const { munmap(journal, sizeof(Journal)); }
};
using SharedJournal = std::unique_ptr<Journal, Unmap>;

SharedJournal map_journal(int descriptor) {
  void* memory = mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) throw Error("a worker can only be started by playprobe itself");
  return SharedJournal(static_cast<Journal*>(memory));
}

std::vector<char*> pointers(std::vector<std::string>& strings) {
  std::vector<char*> list;
  list.reserve(strings.size() + 1);
  for (std::string& text : strings) list.push_back(text.data());
  list.push_back(nullptr);
  return list;
}

// In a session of its own, so that the terminal's Ctrl-C reaches the job alone.
pid_t spawn(Launch launch, std::initializer_list<std::pair<int, int>> inherited) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, launch.log.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
  std::vector<Descriptor> clear_of_targets;
  for (const auto& [ours, theirs] : inherited) {
    clear_of_targets.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, kLifeline + 1));
    posix_spawn_file_actions_adddup2(&actions, clear_of_targets.back().number(), theirs);
  }
  posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t id = 0;
  const int error =
      posix_spawn(&id, launch.arguments.front().c_str(), &actions, &attributes,
                  pointers(launch.arguments).data(), pointers(launch.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Error(fmt::format("cannot start {}: {}", launch.arguments.front(), std::strerror(error)));
  }
  return id;
}

class ProcessWorker final : public Worker {
 public:
  ProcessWorker(const Launch& launch, const std::atomic<bool>& abort)
      : abort_(abort), discard_(launch.discard) {
    const Descriptor memory(memfd_create("journal", MFD_CLOEXEC));
    if (ftruncate(memory.number(), sizeof(Journal)) != 0) throw Error("out of memory for a worker");
    journal_ = map_journal(memory.number());
    Pipe lifeline;
    lifeline_ = std::move(lifeline.write_end);
    auto [ours, theirs] = Channel::make_pair();
    const pid_t id = spawn(launch, {{theirs.number(), kChannel},
                                    {memory.number(), kJournal},
                                    {lifeline.read_end.number(), kLifeline}});
    process_ = std::make_unique<Process>(id, std::move(ours), launch.log);
  }

  ~ProcessWorker() override {
    process_.reset();
    discard_();
  }

  void start(const WorkerOptions& options) override {
    limits_ = options.limits;
    memory_limits_.own_mb = limits_.memory_mb;
    // A worker that keeps its game in a child weighs that child itself, and outlives it.
    if (options.isolation == Isolation::kNone) memory_limits_.descendants_mb = limits_.memory_mb;
    try {
      ask(kStart, to_bytes(options));
    } catch (const WorkerDied& death) {
      throw CreationError(
          fmt::format("the game did not load: {}\n{}", death.fault.summary, death.fault.detail));
    }
  }

  GameInfo info() override {
    auto info = call<GameInfo>(kInfo, 0);
    actions_ = info.actions;
    return info;
  }
  Played play(const PlayRequest& request) override { return call<Played>(kPlay, request); }
  Round explore(const ExploreRequest& request) override { return call<Round>(kExplore, request); }
  Replayed replay(const ReplayRequest& request) override {
    return call<Replayed>(kReplay, request);
  }
  Block play_matches(const BlockRequest& request) override {
    return call<Block>(kMatches, request);
  }
  Weights weigh(const WeighRequest& request) override { return call<Weights>(kWeigh, request); }
  MinedRules mined() override { return call<MinedRules>(kMinedRules, 0); }
  Books books() override { return call<Books>(kBooks, 0); }
  TaskSearch task_search(const TaskSearchRequest& request) override {
    return call<TaskSearch>(kSearchTasks, request);
  }
  TrainUpdate train(const TrainRequest& request) override {
    memory_limits_.descendants_mb = MemoryLimits::kAny;  // From now on its children are many games.
    return call<TrainUpdate>(kTrain, request);
  }

 private:
  template <class Result>
  Result call(Call kind, const auto& request) {
    Result result;
    from_bytes(ask(kind, to_bytes(request)), result);
    return result;
  }

  std::string ask(Call kind, const std::string& request) {
    using Clock = std::chrono::steady_clock;
    std::uint64_t calls = journal_->calls;
    auto since = Clock::now();
    const auto overdue = [&] {
      if (abort_) throw Aborted();
      const Journal::Call call = journal_->call;
      if (std::exchange(calls, journal_->calls) != calls) since = Clock::now();
      const double seconds = std::chrono::duration<double>(Clock::now() - since).count();
      if (kind == kStart) return seconds > kLoadSeconds;
      if (call == Journal::Call::kNone) return false;
      return seconds >
             (call == Journal::Call::kStep ? limits_.step_seconds : limits_.other_seconds);
    };

    // The limit is for games. In training, each of those has a process of its own.
    const MemoryLimits memory_limits = kind == kTrain ? MemoryLimits() : memory_limits_;
    const std::uint64_t steps = journal_->steps;
    std::string answer;
    try {
      if (abort_) throw Aborted();
      answer = process_->ask(static_cast<char>(kind) + request, overdue, memory_limits);
    } catch (const GameCrash& crash) {
      throw WorkerDied(crash.fault(), playing(), journal_->call == Journal::Call::kStep,
                       journal_->steps - steps);
    }
    if (answer.front() == kNotCreated) throw CreationError(answer.substr(1));
    if (answer.front() == kFailed) throw Error(answer.substr(1));
    return answer.substr(1);
  }

  std::optional<Script> playing() const {
    if (journal_->call == Journal::Call::kNone) return std::nullopt;
    Script script{journal_->seed, {}};
    // The dying process may have written anywhere.
    for (std::uint32_t i = 0; i < std::min(journal_->length, kMaxEpisodeSteps); ++i) {
      if (journal_->actions[i] >= actions_.size()) return std::nullopt;
      script.actions.push_back(actions_[journal_->actions[i]]);
    }
    return script;
  }

  const std::atomic<bool>& abort_;
  std::function<void()> discard_;
  Limits limits_;
  MemoryLimits memory_limits_;
  SharedJournal journal_;
  Descriptor lifeline_;
  std::unique_ptr<Process> process_;
  std::vector<std::string> actions_;
};

template <class Request>
Request parse(const std::string& message) {
  Request request;
  from_bytes(message.substr(1), request);
  return request;
}

std::string answer(Worker& worker, const std::string& message) {
  switch (static_cast<Call>(message.front())) {
    case kStart:
      worker.start(parse<WorkerOptions>(message));
      return {};
    case kInfo:
      return to_bytes(worker.info());
    case kPlay:
      return to_bytes(worker.play(parse<PlayRequest>(message)));
    case kExplore:
      return to_bytes(worker.explore(parse<ExploreRequest>(message)));
    case kReplay:
      return to_bytes(worker.replay(parse<ReplayRequest>(message)));
    case kMatches:
      return to_bytes(worker.play_matches(parse<BlockRequest>(message)));
    case kWeigh:
      return to_bytes(worker.weigh(parse<WeighRequest>(message)));
    case kMinedRules:
      return to_bytes(worker.mined());
    case kBooks:
      return to_bytes(worker.books());
    case kSearchTasks:
      return to_bytes(worker.task_search(parse<TaskSearchRequest>(message)));
    case kTrain:
      return to_bytes(worker.train(parse<TrainRequest>(message)));
  }
  return {};
}

// Has the kernel kill this process's group when the other end of the lifeline closes. That needs
// no thread, and works while the game spins.
void hold_lifeline() {
  fcntl(kLifeline, F_SETOWN, -getpid());
  fcntl(kLifeline, F_SETSIG, SIGKILL);
  fcntl(kLifeline, F_SETFL, O_ASYNC);
}

}  // namespace

std::unique_ptr<Worker> make_process_worker(const Launch& launch, const std::atomic<bool>& abort) {
  return std::make_unique<ProcessWorker>(launch, abort);
}

void serve(const std::function<std::unique_ptr<Worker>(Journal*)>& make_worker) {
  const SharedJournal journal = map_journal(kJournal);
  for (const int inherited : {kChannel, kJournal, kLifeline}) fcntl(inherited, F_SETFD, FD_CLOEXEC);
  hold_lifeline();
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);

  const Channel channel{Descriptor(kChannel)};
  const auto worker = make_worker(journal.get());
  while (const auto message = channel.receive()) {
    std::error_code ignored;
    std::filesystem::resize_file(kOwnLog, 0, ignored);
    try {
      channel.send(static_cast<char>(kAnswered) + answer(*worker, *message));
    } catch (const CreationError& error) {
      channel.send(static_cast<char>(kNotCreated) + std::string(error.what()));
    } catch (const std::exception& error) {
      channel.send(static_cast<char>(kFailed) + std::string(error.what()));
    }
  }
  // The other end may have gone before the lifeline was held, and the game may have started
  // helpers.
  kill(-getpid(), SIGKILL);
}

}  // namespace playprobe
