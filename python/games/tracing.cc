// Each Python release gets the hook under which code that is not the game's runs at full speed.
#include "python/games/tracing.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "python/games/paused_stack.h"

#if PY_VERSION_HEX < 0x030C0000
#include <internal/pycore_frame.h>
#else
#include <pybind11/pybind11.h>

#include "playprobe/runtime/error.h"
#endif

namespace playprobe {
namespace {

PythonTracer* active_tracer = nullptr;
PyThreadState* active_thread = nullptr;

// The code of each frame on the present stack, innermost first. The frames keep it alive.
std::vector<PyCodeObject*> running_code() {
  std::vector<PyCodeObject*> codes;
  for (PyFrameObject* frame = PyThreadState_GetFrame(active_thread); frame != nullptr;) {
    codes.push_back(PyFrame_GetCode(frame));
    Py_DECREF(codes.back());
    PyFrameObject* const inner = std::exchange(frame, PyFrame_GetBack(frame));
    Py_DECREF(inner);
  }
  return codes;
}

// While one exists, the recording in progress hears nothing.
class Silence {
 public:
  Silence() = default;
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { active_thread = thread_; }

 private:
  PyThreadState* thread_ = std::exchange(active_thread, nullptr);
};

}  // namespace

#if PY_VERSION_HEX < 0x030C0000

// Python 3.11 has only the trace function, which slows every instruction of every frame. A frame
// evaluator therefore turns tracing off for the frames that are not the game's.
namespace {

// Under a frame evaluator each Python call takes C stack, so deep recursion must do without.
constexpr int kMaxRecursionLimit = 5000;

// A debugger's or a coverage tool's, put back after each recording.
Py_tracefunc outer_function = nullptr;
PyObject* outer_argument = nullptr;

int on_event(PyObject* /*argument*/, PyFrameObject* frame, int event, PyObject* /*value*/) {
  if (active_thread == nullptr) return 0;
  PyCodeObject* code = frame->f_frame->f_code;
  if (event == PyTrace_LINE) {
    active_tracer->line(code, frame->f_lineno);
  } else if (event == PyTrace_CALL) {
    if (!active_tracer->enter(code)) frame->f_trace_lines = 0;
  } else if (event == PyTrace_RETURN) {
    active_tracer->leave(code);
  }
  return 0;
}

PyObject* evaluate(PyThreadState* thread, _PyInterpreterFrame* frame, int throwing) {
  if (thread != active_thread || thread->c_tracefunc != on_event || thread->tracing != 0) {
    return _PyEval_EvalFrameDefault(thread, frame, throwing);
  }
  _PyCFrame* caller = thread->cframe;
  const std::uint8_t callers_tracing = caller->use_tracing;
  PyCodeObject* const code = frame->f_code;
  const bool own = active_tracer->owns(code);
  // Most of a step's time goes to small functions that are called over and over.
  const bool known = own && active_tracer->has_all_lines(code);
  if (known) active_tracer->enter(code);
  caller->use_tracing = own && !known ? UINT8_MAX : 0;
  PyObject* result = _PyEval_EvalFrameDefault(thread, frame, throwing);
  if (known && active_tracer != nullptr) active_tracer->leave(code);
  caller->use_tracing = callers_tracing;
  return result;
}

void replace_evaluator(_PyFrameEvalFunction from, _PyFrameEvalFunction to) {
  PyInterpreterState* interpreter = active_thread->interp;
  if (_PyInterpreterState_GetEvalFrameFunc(interpreter) == from) {
    _PyInterpreterState_SetEvalFrameFunc(interpreter, to);
  }
}

// Frames that began outside a recording have tracing off. A frame hands this flag to its caller as
// it returns, which switches it on for them.
void listen_to_running_frames() { active_thread->cframe->use_tracing = UINT8_MAX; }

}  // namespace

Tracing::Tracing(PythonTracer& tracer, Trace& trace) {
  tracer.begin(trace);
  active_tracer = &tracer;
  active_thread = PyThreadState_Get();
  outer_function = active_thread->c_tracefunc;
  outer_argument = Py_XNewRef(active_thread->c_traceobj);
  PyEval_SetTrace(on_event, nullptr);
  if (Py_GetRecursionLimit() <= kMaxRecursionLimit) {
    replace_evaluator(_PyEval_EvalFrameDefault, evaluate);
  }
}

Tracing::~Tracing() {
  replace_evaluator(evaluate, _PyEval_EvalFrameDefault);
  PyEval_SetTrace(outer_function, outer_argument);
  Py_CLEAR(outer_argument);
  active_tracer = nullptr;
  active_thread = nullptr;
}

void detach_from_interpreter() {}

#else

// From Python 3.12, sys.monitoring lets a callback switch itself off at each place that is not the
// game's. Turning events on or off rewrites all running code, so they stay on between recordings.
namespace {

namespace py = pybind11;

constexpr int kToolIds = 6;

int tool = -1;
PyObject* disable = nullptr;
// Whose code has its events left on.
std::shared_ptr<GameFiles> watched_files;
// Turning events on rewrites the code that is running, but not that on a paused stack.
bool paused_code_is_stale = false;

enum class Event : std::uint8_t { kEnter, kLeave, kLine };

template <Event kEvent, bool kCanDisable>
PyObject* on_event(PyObject* /*self*/, PyObject* const* arguments, Py_ssize_t /*count*/) {
  auto* code = reinterpret_cast<PyCodeObject*>(arguments[0]);
  bool own = false;
  if (active_thread != PyThreadState_Get()) {
    own = watched_files && watched_files->name(file_of(code));
  } else if constexpr (kEvent == Event::kEnter) {
    own = active_tracer->enter(code);
  } else if constexpr (kEvent == Event::kLeave) {
    own = active_tracer->leave(code);
  } else {
    own = active_tracer->line(code, static_cast<int>(PyLong_AsLong(arguments[1])));
  }
  return Py_NewRef(own || !kCanDisable ? Py_None : disable);
}

// Has `name` reported from now on, and returns its bit in a set of events.
template <Event kEvent, bool kCanDisable = true>
int listen(const py::object& monitoring, const char* name) {
  static PyMethodDef definition{
      "playprobe_tracer",
      reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(on_event<kEvent, kCanDisable>)),
      METH_FASTCALL, nullptr};
  const py::object event = monitoring.attr("events").attr(name);
  const auto callback = py::reinterpret_steal<py::object>(PyCFunction_New(&definition, nullptr));
  monitoring.attr("register_callback")(tool, event, callback);
  return event.cast<int>();
}

py::object monitoring_module() { return py::module_::import("sys").attr("monitoring"); }

void watch(const std::shared_ptr<GameFiles>& files) {
  const py::object monitoring = monitoring_module();
  // From the top: the low ids are by custom those of debuggers, coverage tools and profilers.
  for (int id = kToolIds - 1; tool < 0; --id) {
    if (id < 0) throw Error("every sys.monitoring tool id is taken: run without other tracers");
    if (!monitoring.attr("get_tool")(id).is_none()) continue;
    monitoring.attr("use_tool_id")(id, "playprobe");
    disable = py::object(monitoring.attr("DISABLE")).release().ptr();
    tool = id;
  }
  watched_files = files;
  const int events = listen<Event::kEnter>(monitoring, "PY_START") |
                     listen<Event::kEnter>(monitoring, "PY_RESUME") |
                     listen<Event::kEnter, false>(monitoring, "PY_THROW") |
                     listen<Event::kLeave>(monitoring, "PY_RETURN") |
                     listen<Event::kLeave>(monitoring, "PY_YIELD") |
                     listen<Event::kLeave, false>(monitoring, "PY_UNWIND") |
                     listen<Event::kLine>(monitoring, "LINE");
  monitoring.attr("set_events")(tool, events);
  monitoring.attr("restart_events")();
  paused_code_is_stale = true;
}

void listen_to_running_frames() {
  if (std::exchange(paused_code_is_stale, false)) monitoring_module().attr("restart_events")();
}

}  // namespace

Tracing::Tracing(PythonTracer& tracer, Trace& trace) {
  if (watched_files != tracer.files()) watch(tracer.files());
  tracer.begin(trace);
  active_tracer = &tracer;
  active_thread = PyThreadState_Get();
}

Tracing::~Tracing() {
  active_tracer = nullptr;
  active_thread = nullptr;
}

void detach_from_interpreter() {
  if (!watched_files || active_tracer != nullptr) return;
  try {
    monitoring_module().attr("set_events")(tool, 0);
    watched_files.reset();
  } catch (const py::error_already_set&) {
    return;  // The interpreter is shutting down, and takes the events with it.
  }
}

#endif

void resume_stack() {
  if (active_thread != PyThreadState_Get()) return;
  for (auto codes = running_code(); !codes.empty(); codes.pop_back()) {
    active_tracer->enter(codes.back());
  }
  listen_to_running_frames();
}

void suspend_stack() {
  if (active_thread != PyThreadState_Get()) return;
  for (PyCodeObject* code : running_code()) active_tracer->leave(code);
}

void unrecorded(const std::function<void()>& work) {
  const Silence silence;
  work();
}

}  // namespace playprobe
