#include "python/games/python_game.h"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "playprobe/envs/external/printed_text.h"
#include "python/games/fact_reader.h"
#include "python/games/taps.h"
#include "python/games/tracer.h"
#include "python/games/tracing.h"
#include "python/games/utf8.h"

namespace py = pybind11;

namespace playprobe {
namespace {

using Gil = py::gil_scoped_acquire_simple;

// Address space held back, so that a game which eats all memory leaves enough to report that.
constexpr std::size_t kReserveBytes = std::size_t{8} << 20U;

Fault out_of_memory() {
  return {.signature = "MemoryError", .summary = "MemoryError", .detail = {}};
}

// Lets go of something that holds Python objects, from code that may not hold the GIL.
struct DeleteWithGil {
  template <class T>
  void operator()(T* value) const {
    const Gil gil;
    delete value;
  }
};

// The name of a member of the game, in both languages.
struct Member {
  explicit Member(const char* text)
      : name(text), key(py::reinterpret_steal<py::object>(PyUnicode_InternFromString(text))) {}

  const char* name;
  py::object key;
  bool present = false;
};

bool is_true(py::handle value) { return py::bool_(py::reinterpret_borrow<py::object>(value)); }

bool is_mapping(py::handle value) {
  return PyDict_Check(value.ptr()) ||
         (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr()) && py::hasattr(value, "keys"));
}

// Calls `use` on each string in what `member` returned.
void for_each_name(const Member& member, py::handle names, const auto& use) {
  const auto refuse = [&](const std::string& what) {
    throw Error(std::string(member.name) + "() returned " + what + ": return a list of strings");
  };
  if (PyUnicode_Check(names.ptr()) || !py::isinstance<py::iterable>(names)) {
    refuse("a " + type_name(names));
  }
  std::string spare;
  for (const py::handle name : names) {
    if (!PyUnicode_Check(name.ptr())) refuse("a list with a " + type_name(name) + " in it");
    use(utf8(name, spare));
  }
}

// One instance of the game. Needs the GIL throughout, and lets Python's exceptions through.
class Instance {
 public:
  Instance(py::object instance, const std::shared_ptr<GameFiles>& files, Vocabulary& vocabulary)
      : vocabulary_(vocabulary), instance_(std::move(instance)), reader_(vocabulary) {
    if (files && !files->empty()) tracer_.emplace(files, vocabulary.code);
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { detach_from_interpreter(); }

  // Runs `work`, and turns a Python exception into a GameCrash or an Error.
  auto blaming(const auto& work) {
    try {
      return work();
    } catch (const py::error_already_set& error) {
      throw GameCrash(blame(error));
    } catch (const std::bad_alloc&) {
      reserve_.reset();
      throw GameCrash(out_of_memory());
    }
  }

  // Constructs the game, lists its actions and taps its code, as far as that has not been done.
  void prepare() {
    if (!game_) {
      doing_ = "Game";
      {
        const auto recording = trace_query(construction_);
        game_ = instance_.attr("construct")();
      }
      for (Member* member : {&legal_actions_, &invariants_, &tasks_}) {
        member->present = !py::getattr(game_, member->key, py::none()).is_none();
      }
      vocabulary_.free_text = is_true(instance_.attr("free_text"));
      vocabulary_.automatic_snapshots = is_true(instance_.attr("automatic_snapshots"));
      vocabulary_.check_saves = is_true(instance_.attr("check_saves"));
      returns_.present = is_true(instance_.attr("has_returns"));
      const bool is_gymnasium = is_true(instance_.attr("is_gymnasium"));
      reader_.skip_unreadable(is_gymnasium);
      element_reader_.skip_unreadable(is_gymnasium);
      few_facts_.present = is_gymnasium;
      read_parts();
      if (tracer_ && vocabulary_.comparisons && is_true(instance_.attr("keeps_its_code")))
        taps_.emplace(vocabulary_.code, vocabulary_.watched);
      take_notices();
    }
    if (taps_) taps_->refresh(*tracer_);
    if (!actions_listed_) list_actions();
  }

  void reset(Seed seed, Outcome& outcome) {
    outcome.trace.clear();
    prepare();
    loaded_ = false;
    set_text(play(reset_, py::int_(seed), outcome.trace), "opening_text", outcome.text);
    printed_.add_to(outcome.text);
    tasks_named_ = false;
    observe(outcome);
    add_lines(construction_, outcome.trace);
    add_lines(queries_, outcome.trace);
  }

  void step(ActionId action, Outcome& outcome) { step(action_name(action), outcome); }
  void step(py::handle action, Outcome& outcome) {
    outcome.trace.clear();
    set_text(play(step_, action, outcome.trace), "step_text", outcome.text);
    printed_.add_to(outcome.text);
    observe(outcome);
    add_lines(queries_, outcome.trace);
  }

  std::optional<std::string> snapshot() {
    doing_ = "snapshot";
    const py::object saved = instance_.attr("snapshot")(game_);
    if (!saved.is_none()) return std::string(py::bytes(saved));
    take_notices();
    return std::nullopt;
  }

  void restore(std::string_view snapshot, Outcome& outcome) {
    outcome.trace.clear();
    outcome.text.clear();
    prepare();
    loaded_ = false;
    doing_ = "restore";
    game_ = instance_.attr("restore")(game_, py::bytes(snapshot.data(), snapshot.size()));
    observe(outcome);
  }

  std::optional<std::string> save() {
    if (!vocabulary_.check_saves) return std::nullopt;
    doing_ = "save";
    const py::object saved = instance_.attr("save")(game_);
    return saved.is_none() ? std::nullopt : std::optional<std::string>(py::bytes(saved));
  }

  void load(std::string_view saved, Outcome& outcome) {
    outcome.trace.clear();
    outcome.text.clear();
    doing_ = "load";
    instance_.attr("load")(game_, py::bytes(saved.data(), saved.size()));
    loaded_ = true;
    observe(outcome);
  }

  void watch(const Watching& watching) { watching_ = watching; }
  void set_traces_read(bool read) { traces_read_ = read; }

  void find_origin() {
    if (origin_found_) return;
    doing_ = "origin";
    const py::object origin = instance_.attr("origin")();
    if (!origin.is_none()) vocabulary_.origin = utf8(origin);
    origin_found_ = true;
  }

 private:
  // The fault behind an exception, or an Error if it is not the game's.
  Fault blame(const py::error_already_set& error) {
    try {
      const py::object traceback = error.trace() ? error.trace() : py::none();
      const py::tuple words =
          instance_.attr("blame")(error.value(), traceback, loaded_ ? "load" : doing_);
      return {.kind = FaultKind::kCrash,
              .signature = utf8(words[0]),
              .summary = utf8(words[1]),
              .detail = utf8(words[2])};
    } catch (const py::error_already_set& verdict) {
      if (verdict.matches(PyExc_MemoryError)) return out_of_memory();
      if (verdict.matches(py::module_::import("playprobe._core").attr("CreationError")))
        throw CreationError(utf8(py::str(verdict.value())));
      throw Error(utf8(py::str(verdict.value())));
    }
  }

  void take_notices() {
    for (const py::handle notice : instance_.attr("notices")) vocabulary_.add_notice(utf8(notice));
  }

  void read_parts() {
    vocabulary_.parts = {{}, utf8(instance_.attr("after_parts"))};
    for (const py::handle part : instance_.attr("parts")) {
      vocabulary_.parts.parts.push_back({utf8(part.attr("before")), part.attr("low").cast<double>(),
                                         part.attr("high").cast<double>(),
                                         is_true(part.attr("whole"))});
    }
  }

  void list_actions() {
    doing_ = "actions";
    py::object names = instance_.attr("actions")(game_, py::arg("was_reset") = false);
    if (names.is_none()) {
      doing_ = reset_.name;
      game_.attr(reset_.key)(0);
      doing_ = "actions";
      names = instance_.attr("actions")(game_, py::arg("was_reset") = true);
    }
    const bool only_listed = vocabulary_.listed_actions == vocabulary_.actions.size();
    std::string spare;
    for (const py::handle name : names) {
      const ActionId id = vocabulary_.actions.intern(utf8(name, spare));
      if (id >= action_names_.size()) action_names_.resize(id + 1);
      action_names_[id] = py::reinterpret_borrow<py::object>(name);
    }
    if (only_listed) vocabulary_.listed_actions = vocabulary_.actions.size();
    actions_listed_ = true;
  }

  py::object action_name(ActionId action) {
    if (action < action_names_.size() && action_names_[action]) return action_names_[action];
    return py::str(vocabulary_.actions[action]);
  }

  bool traced() const { return tracer_ && watching_.details && traces_read_; }

  std::unique_ptr<Tracing> trace_query(Trace& trace) {
    trace.clear();
    if (!traced() || !vocabulary_.trace_queries) return nullptr;
    return std::make_unique<Tracing>(*tracer_, trace);
  }

  // Their calls are left out: the graph and the agents learn from what a step did.
  void add_lines(const Trace& queries, Trace& trace) const {
    if (!traced()) return;
    for (const LineId line : queries.lines) {
      if (std::ranges::find(trace.lines, line) == trace.lines.end()) trace.add_line(line);
    }
  }

  // Calls `reset` or `step`, traced.
  py::object play(const Member& member, py::handle argument, Trace& trace) {
    doing_ = member.name;
    printed_.begin();
    std::optional<Tracing> recording;
    if (traced()) recording.emplace(*tracer_, trace);
    std::optional<Taps::Listening> listening;
    if (taps_ && traced()) listening.emplace(*taps_, trace);
    py::object result =
        returned(PyObject_CallMethodOneArg(game_.ptr(), member.key.ptr(), argument.ptr()));
    listening.reset();
    recording.reset();
    if (PyList_GET_SIZE(thread_news_.ptr()) > 0) threads_.attr("settle")();
    return result;
  }

  // Calls a member, or reads it if it is a property or a plain attribute.
  py::object ask(const Member& member) {
    doing_ = member.name;
    py::object value = game_.attr(member.key);
    if (PyCallable_Check(value.ptr()) == 0) return value;
    return returned(PyObject_CallNoArgs(value.ptr()));
  }

  py::object returned(PyObject* result) {
    if (result != nullptr) return py::reinterpret_steal<py::object>(result);
    if (PyErr_ExceptionMatches(PyExc_MemoryError) != 0) reserve_.reset();
    throw py::error_already_set();
  }

  void set_text(py::object result, const char* convert, std::string& text) {
    text.clear();
    if (result.is_none()) return;
    if (!PyUnicode_Check(result.ptr())) result = values_.attr(convert)(result);
    std::string spare;
    text = utf8(result, spare);
  }

  void observe(Outcome& outcome) {
    if (!reserve_) reserve_.reset(new (std::nothrow) char[kReserveBytes]);
    const auto recording = trace_query(queries_);
    py::object facts = ask(few_facts_.present && !watching_.all_facts ? few_facts_ : facts_);
    if (returns_.present) facts = instance_.attr("with_returns")(facts, ask(returns_));
    reader_.read(facts, outcome.facts, &outcome.shapes);
    if (tasks_.present && !tasks_named_) read_tasks();
    outcome.all_legal = true;
    outcome.legal.clear();
    if (legal_actions_.present && !outcome.over()) read_legal_actions(outcome);
    outcome.broken.clear();
    if (invariants_.present) read_invariants(outcome.broken);
    read_observation(outcome.observation);
  }

  void read_observation(Observation& seen) {
    seen.kind = Observation::Kind::kNone;
    if (watching_.sense == Sense::kFacts) return;
    doing_ = watching_.sense == Sense::kFrames ? "frame" : "observation";
    const char* const how = watching_.sense == Sense::kNative ? "pickled_observation" : doing_;
    const py::object shown = instance_.attr(how)(game_);
    if (py::isinstance<py::bytes>(shown)) {
      seen.kind = Observation::Kind::kNative;
      seen.native = py::bytes(shown);
    } else if (py::isinstance<py::tuple>(shown)) {
      const py::tuple parts = shown;
      const auto pixels = parts[2].cast<std::string_view>();
      seen.kind = Observation::Kind::kFrame;
      seen.frame = {parts[0].cast<std::uint32_t>(),
                    parts[1].cast<std::uint32_t>(),
                    {pixels.begin(), pixels.end()}};
    } else if (!shown.is_none()) {
      element_reader_.read(shown, elements_);
      seen.kind = Observation::Kind::kReadings;
      vocabulary_.observed.note(elements_, element_names_.facts);
      read_facts(elements_, element_names_.facts, seen.readings);
    }
  }

  void read_tasks() {
    const py::object tasks = ask(tasks_);
    if (tasks.is_none()) return;
    if (is_mapping(tasks)) {
      reader_.read_tasks(tasks);
      return;
    }
    // Sorted, here and for invariants, because a set's order differs from process to process.
    std::vector<std::string> names;
    for_each_name(tasks_, tasks, [&](std::string_view name) { names.emplace_back(name); });
    if (PyAnySet_Check(tasks.ptr())) std::ranges::sort(names);
    for (const std::string& name : names) reader_.add_task(name);
    tasks_named_ = true;
  }

  void read_legal_actions(Outcome& outcome) {
    const py::object names = ask(legal_actions_);
    if (names.is_none()) return;
    std::vector<ActionId>& legal = outcome.legal;
    std::vector<std::string> unlisted;
    for_each_name(legal_actions_, names, [&](std::string_view name) {
      if (const auto id = vocabulary_.actions.find(name)) {
        legal.push_back(*id);
      } else {
        unlisted.emplace_back(name);
      }
    });
    std::ranges::sort(unlisted);
    if (!unlisted.empty() && !vocabulary_.free_text) {
      throw Error("legal_actions() returned '" + unlisted.front() +
                  "', which is not in `actions`: list every action there, or set free_text = True");
    }
    for (const std::string& name : unlisted) legal.push_back(vocabulary_.actions.intern(name));
    if (!std::ranges::is_sorted(legal)) std::ranges::sort(legal);
    legal.erase(std::unique(legal.begin(), legal.end()), legal.end());
    outcome.all_legal = false;
  }

  void read_invariants(std::vector<std::string>& broken) {
    try {
      const py::object answer = ask(invariants_);
      if (answer.is_none()) return;
      if (PyUnicode_Check(answer.ptr())) {
        if (is_true(answer)) broken.push_back(utf8(answer));
      } else if (is_mapping(answer)) {
        for (const auto [name, holds] : py::dict(answer)) {
          if (!is_true(holds)) broken.push_back(utf8(py::str(name)));
        }
      } else if (PyBool_Check(answer.ptr()) || type_name(answer).starts_with("numpy.bool")) {
        if (!is_true(answer)) broken.emplace_back("invariants() is true");
      } else {
        for_each_name(invariants_, answer,
                      [&](std::string_view name) { broken.emplace_back(name); });
      }
    } catch (const py::error_already_set& error) {
      if (!error.matches(PyExc_AssertionError)) throw;
      const py::object traceback = error.trace() ? error.trace() : py::none();
      broken.push_back(utf8(instance_.attr("name_assertion")(error.value(), traceback)));
    }
    std::ranges::sort(broken);
    broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
  }

  Vocabulary& vocabulary_;
  py::object instance_;
  py::object values_ = py::module_::import("playprobe.engines.python.values");
  py::object threads_ = py::module_::import("playprobe.engines.python.threads");
  py::object thread_news_ = threads_.attr("news");
  PrintedText printed_;
  FactReader reader_;
  Watching watching_;
  // An observation is read as facts are, under names that the game's vocabulary never sees.
  Vocabulary element_names_;
  FactReader element_reader_{element_names_};
  Facts elements_;
  std::optional<PythonTracer> tracer_;
  std::optional<Taps> taps_;
  bool traces_read_ = true;
  Trace construction_;
  Trace queries_;
  std::unique_ptr<char[]> reserve_;

  Member reset_{"reset"};
  Member step_{"step"};
  Member facts_{"facts"};
  Member few_facts_{"few_facts"};
  Member legal_actions_{"legal_actions"};
  Member invariants_{"invariants"};
  Member tasks_{"tasks"};
  Member returns_{"returns"};

  py::object game_;
  std::vector<py::object> action_names_;  // By ActionId.
  const char* doing_ = "Game";            // The member that an exception would have come from.
  bool actions_listed_ = false;
  bool tasks_named_ = false;  // `tasks()` gave names, so it need not be asked until the next reset.
  bool origin_found_ = false;
  bool loaded_ = false;  // In this episode. The adapter may then trip over what the save lacked.
};

// Stands between C++ callers and an Instance: takes the GIL, and lets no Python exception out.
class PythonGame final : public Game {
 public:
  PythonGame(const py::object& new_instance, const std::shared_ptr<GameFiles>& files,
             Vocabulary& vocabulary)
      : player_(new Instance(new_instance(), files, vocabulary)) {
    try {
      player_->blaming([&] { player_->prepare(); });
    } catch (const GameCrash&) {
      return;  // The first reset tries again, and there a crash is a finding like any other.
    }
  }

  void reset(Seed seed, Outcome& outcome) override {
    const Gil gil;
    const auto find_origin = [&] { player_->blaming([&] { player_->find_origin(); }); };
    try {
      player_->blaming([&] { player_->reset(seed, outcome); });
    } catch (const GameCrash&) {
      find_origin();
      throw;
    }
    find_origin();
  }

  void step(ActionId action, Outcome& outcome) override {
    const Gil gil;
    player_->blaming([&] { player_->step(action, outcome); });
  }

  void step_by_name(const std::string& action, Outcome& outcome) override {
    const Gil gil;
    player_->blaming([&] { player_->step(py::str(action), outcome); });
  }

  std::optional<std::string> snapshot() override {
    const Gil gil;
    return player_->blaming([&] { return player_->snapshot(); });
  }

  void restore(std::string_view snapshot, Outcome& outcome) override {
    const Gil gil;
    player_->blaming([&] { player_->restore(snapshot, outcome); });
  }

  std::optional<std::string> save() override {
    const Gil gil;
    return player_->blaming([&] { return player_->save(); });
  }

  void load(std::string_view saved, Outcome& outcome) override {
    const Gil gil;
    player_->blaming([&] { player_->load(saved, outcome); });
  }

  void watch(const Watching& watching) override { player_->watch(watching); }
  void foresee(std::span<const ActionId> /*actions*/, bool traces_read) override {
    player_->set_traces_read(traces_read);
  }

 private:
  std::unique_ptr<Instance, DeleteWithGil> player_;
};

}  // namespace

GameFactory python_game(py::object new_instance, std::shared_ptr<GameFiles> traced_files) {
  Taps::install();
  const std::shared_ptr<py::object> shared(new py::object(std::move(new_instance)),
                                           DeleteWithGil());
  return [shared, files = std::move(traced_files)](Vocabulary& vocabulary) {
    const Gil gil;
    try {
      return std::make_unique<PythonGame>(*shared, files, vocabulary);
    } catch (const py::error_already_set& error) {
      throw Error(error.what());
    }
  };
}

}  // namespace playprobe
