#include "playprobe/verify/workers/child_game.h"

#include <spdlog/fmt/fmt.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <utility>

#include "playprobe/runtime/bytes.h"
#include "playprobe/verify/workers/process.h"

namespace playprobe {
namespace {

enum class GameCall : std::uint8_t {
  kMake,
  kReset,
  kStep,
  kStepByName,
  kSnapshot,
  kRestore,
  kSave,
  kLoad,
  kWatch
};

// The child starts with a copy of the parent's vocabulary and only adds to it. The parent adds the
// same entries in the same order, so ids mean the same on both sides.
struct Additions {
  std::vector<std::string> actions;
  std::vector<std::string> facts;
  std::vector<std::string> tasks;
  std::vector<Function> functions;
  std::vector<CallPath> call_paths;
  std::vector<Line> lines;
  std::vector<Site> sites;
  std::vector<std::string> notices;
  std::vector<std::string> observed_names;
  std::vector<std::string> observed_texts;
  std::optional<ActionParts> parts;
  std::uint32_t listed_actions = 0;
  bool free_text = false;
  bool automatic_snapshots = false;
  bool check_saves = false;
  std::string origin;

  void serialize(auto& archive) {
    archive(actions, facts, tasks, functions, call_paths, lines, sites, notices, observed_names,
            observed_texts, parts, listed_actions, free_text, automatic_snapshots, check_saves,
            origin);
  }
};

class VocabularyReader {
 public:
  explicit VocabularyReader(const Vocabulary& vocabulary) : vocabulary_(vocabulary) { read(); }

  // What has been added since the last call.
  Additions read() {
    const Vocabulary& v = vocabulary_;
    return {rest(v.actions.all(), 0),
            rest(v.facts.all(), 1),
            rest(v.tasks.all(), 2),
            rest(v.code.functions(), 3),
            rest(v.code.call_paths(), 4),
            rest(v.code.lines(), 5),
            rest(v.code.sites(), 6),
            rest(v.notices, 7),
            rest(v.observed.names.all(), 8),
            rest(v.observed.texts.all(), 9),
            rest(v.parts.parts, 10).empty() ? std::nullopt : std::optional(v.parts),
            v.listed_actions,
            v.free_text,
            v.automatic_snapshots,
            v.check_saves,
            v.origin};
  }

 private:
  template <class T>
  std::vector<T> rest(const std::vector<T>& all, std::size_t list) {
    const auto seen = std::exchange(seen_[list], static_cast<std::ptrdiff_t>(all.size()));
    return {all.begin() + seen, all.end()};
  }

  const Vocabulary& vocabulary_;
  std::array<std::ptrdiff_t, 11> seen_{};
};

void add(Vocabulary& vocabulary, const Additions& additions) {
  for (const auto& name : additions.actions) vocabulary.actions.intern(name);
  for (const auto& name : additions.facts) vocabulary.facts.intern(name);
  for (const auto& name : additions.tasks) vocabulary.tasks.intern(name);
  for (const auto& [name, file] : additions.functions) vocabulary.code.intern_function(name, file);
  for (const auto& [caller, function] : additions.call_paths) {
    vocabulary.code.intern_call_path(caller, function);
  }
  for (const auto& [function, number] : additions.lines)
    vocabulary.code.intern_line(function, number);
  for (const Site& site : additions.sites) vocabulary.code.intern_site(site);
  for (const auto& notice : additions.notices) vocabulary.add_notice(notice);
  for (const auto& name : additions.observed_names) vocabulary.observed.names.intern(name);
  for (const auto& text : additions.observed_texts) vocabulary.observed.texts.intern(text);
  if (additions.parts) vocabulary.parts = *additions.parts;
  vocabulary.listed_actions = additions.listed_actions;
  vocabulary.free_text = additions.free_text;
  vocabulary.automatic_snapshots = additions.automatic_snapshots;
  vocabulary.check_saves = additions.check_saves;
  if (!additions.origin.empty()) vocabulary.origin = additions.origin;
}

// It travels with the next call.
struct ActionHint {
  std::vector<std::string> actions;
  bool traces_read = true;

  void serialize(auto& archive) { archive(actions, traces_read); }
};

struct Answer {
  Outcome outcome;
  std::optional<std::string> state;  // A snapshot or a save.
  std::optional<Fault> crash;
  std::optional<std::string> error;
  bool not_created = false;  // The error is a CreationError.
  Additions additions;

  void serialize(auto& archive) { archive(outcome, state, crash, error, not_created, additions); }
};

[[noreturn]] void run_child(const Host& host, Vocabulary& vocabulary, const Channel& channel) {
  VocabularyReader reader(vocabulary);
  std::unique_ptr<Game> game;
  while (auto message = channel.receive()) {
    GameCall call{};
    Seed seed = 0;
    std::string text;
    std::optional<ActionHint> hint;
    from_bytes(*std::move(message), call, seed, text, hint);
    Answer answer;
    try {
      if (hint && game) {
        std::vector<ActionId> actions;
        for (const auto& name : hint->actions) actions.push_back(vocabulary.actions.intern(name));
        game->foresee(actions, hint->traces_read);
      }
      switch (call) {
        case GameCall::kMake:
          game = host.make_game(vocabulary);
          break;
        case GameCall::kReset:
          game->reset(seed, answer.outcome);
          break;
        // By name, because the parent may have interned free text since the fork.
        case GameCall::kStep:
          game->step(vocabulary.actions.intern(text), answer.outcome);
          break;
        case GameCall::kStepByName:
          game->step_by_name(text, answer.outcome);
          break;
        case GameCall::kSnapshot:
          answer.state = game->snapshot();
          break;
        case GameCall::kRestore:
          game->restore(text, answer.outcome);
          break;
        case GameCall::kSave:
          answer.state = game->save();
          break;
        case GameCall::kLoad:
          game->load(text, answer.outcome);
          break;
        case GameCall::kWatch: {
          Watching watching;
          from_bytes(text, watching);
          game->watch(watching);
          break;
        }
      }
    } catch (const GameCrash& crash) {
      answer.crash = crash.fault();
    } catch (const std::exception& error) {
      answer.error = error.what();
      answer.not_created = dynamic_cast<const CreationError*>(&error) != nullptr;
    }
    answer.additions = reader.read();
    channel.send(to_bytes(answer));
  }
  _exit(0);
}

class ChildGame final : public Game {
 public:
  ChildGame(Host host, Vocabulary& vocabulary, Isolation isolation, const Limits& limits)
      : host_(std::move(host)), vocabulary_(vocabulary), isolation_(isolation), limits_(limits) {
    spawn();
  }

  void reset(Seed seed, Outcome& outcome) override {
    if (!child_ || (played_ && isolation_ == Isolation::kEachEpisode)) spawn();
    played_ = true;
    call(GameCall::kReset, seed, {}, outcome);
  }

  void step(ActionId action, Outcome& outcome) override {
    call(GameCall::kStep, 0, vocabulary_.actions[action], outcome);
  }

  void step_by_name(const std::string& action, Outcome& outcome) override {
    call(GameCall::kStepByName, 0, action, outcome);
  }

  std::optional<std::string> snapshot() override {
    Outcome unused;
    return call(GameCall::kSnapshot, 0, {}, unused);
  }

  void restore(std::string_view snapshot, Outcome& outcome) override {
    if (!child_ || !played_) reset(0, outcome);
    call(GameCall::kRestore, 0, snapshot, outcome);
  }

  std::optional<std::string> save() override {
    Outcome unused;
    return call(GameCall::kSave, 0, {}, unused);
  }

  void load(std::string_view saved, Outcome& outcome) override {
    call(GameCall::kLoad, 0, saved, outcome);
  }

  void watch(const Watching& watching) override {
    if (std::exchange(watching_, watching) != watching && child_) pass_on_watching();
  }

  void foresee(std::span<const ActionId> actions, bool traces_read) override {
    hint_ = {{}, traces_read};
    for (const ActionId action : actions) hint_->actions.push_back(vocabulary_.actions[action]);
  }

 private:
  void pass_on_watching() {
    Outcome unused;
    call(GameCall::kWatch, 0, to_bytes(watching_), unused);
  }

  void spawn() {
    child_.reset();
    host_.wipe();
    std::error_code ignored;
    std::filesystem::resize_file(kOwnLog, 0, ignored);
    auto [ours, theirs] = Channel::make_pair();
    const pid_t id = host_.fork();
    if (id < 0) throw Error(fmt::format("cannot fork: {}; try fewer --jobs", std::strerror(errno)));
    if (id == 0) {
      close(ours.number());
      run_child(host_, vocabulary_, theirs);
    }
    { const Channel closed = std::move(theirs); }
    child_.emplace(id, std::move(ours), kOwnLog);
    played_ = false;
    Outcome unused;
    call(GameCall::kMake, 0, {}, unused);
    if (watching_ != Watching()) pass_on_watching();
  }

  std::optional<std::string> call(GameCall call, Seed seed, std::string_view text,
                                  Outcome& outcome) {
    using Clock = std::chrono::steady_clock;
    const auto seconds = [start = Clock::now()] {
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    const bool steps = call == GameCall::kStep || call == GameCall::kStepByName;
    const double limit = steps ? patience(std::string(text)) : limits_.other_seconds;
    const auto overdue = [&] { return seconds() > limit; };
    Answer answer;
    try {
      const auto hint = call == GameCall::kMake ? std::nullopt : std::exchange(hint_, {});
      const std::string request = to_bytes(call, seed, std::string(text), hint);
      from_bytes(child_->ask(request, overdue, {limits_.memory_mb, limits_.memory_mb}), answer);
    } catch (const GameCrash& crash) {
      if (steps && crash.fault().kind == FaultKind::kHang) limits_.hanging.emplace(text);
      child_.reset();
      outcome.trace.clear();
      throw;
    }
    if (steps) {
      limits_.slowest_step_seconds = std::max(limits_.slowest_step_seconds, seconds());
    }
    add(vocabulary_, answer.additions);
    outcome = std::move(answer.outcome);
    if (answer.error && answer.not_created) throw CreationError(*answer.error);
    if (answer.error) throw Error(*answer.error);
    if (answer.crash && call == GameCall::kMake) child_.reset();
    if (answer.crash) throw GameCrash(*answer.crash);
    return std::move(answer.state);
  }

  double patience(const std::string& action) const {
    constexpr double kLeast = 0.2;
    constexpr double kMargin = 10;
    // With this many, the hang is not about the action.
    constexpr std::size_t kMany = 3;
    if (limits_.hanging.size() < kMany && !limits_.hanging.contains(action))
      return limits_.step_seconds;
    return std::min(limits_.step_seconds, std::max(kLeast, kMargin * limits_.slowest_step_seconds));
  }

  Host host_;
  Vocabulary& vocabulary_;
  Isolation isolation_;
  Limits limits_;
  std::optional<Process> child_;
  bool played_ = false;
  Watching watching_;
  std::optional<ActionHint> hint_;
};

}  // namespace

std::unique_ptr<Game> make_child_game(Host host, Vocabulary& vocabulary, Isolation isolation,
                                      const Limits& limits) {
  return std::make_unique<ChildGame>(std::move(host), vocabulary, isolation, limits);
}

}  // namespace playprobe
