#include "python/games/tracer.h"

#include <pybind11/pytypes.h>

#include <limits>
#include <set>
#include <string_view>
#include <utility>

namespace playprobe {
namespace {

constexpr LineId kNoLine = std::numeric_limits<LineId>::max();
// A game that compiles code as it plays would otherwise fill memory with what we hold on to.
constexpr std::size_t kMaxCodeObjects = 20'000;
// Deeper recursion reuses the call path that it has, so that the number of paths stays bounded.
constexpr std::uint32_t kMaxRecursion = 2;

// Takes over the reference to `bytes`.
std::string take_bytes(PyObject* bytes) {
  if (bytes == nullptr) {
    PyErr_Clear();
    return {};
  }
  std::string text(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes));
  Py_DECREF(bytes);
  return text;
}

// "outer.inner" for "outer.<locals>.inner".
std::string function_name(PyCodeObject* object) {
  constexpr std::string_view kLocals = ".<locals>";
  std::string name =
      take_bytes(PyUnicode_AsEncodedString(object->co_qualname, "utf-8", "backslashreplace"));
  for (std::size_t at = 0; (at = name.find(kLocals)) != std::string::npos;) {
    name.erase(at, kLocals.size());
  }
  return name;
}

// Those after its first, which is mostly the `def` alone.
std::size_t count_lines(PyCodeObject* object) {
  std::set<int> numbers;
  for (const pybind11::handle range :
       pybind11::handle(reinterpret_cast<PyObject*>(object)).attr("co_lines")()) {
    const pybind11::object number = range[pybind11::int_(2)];
    if (!number.is_none() && number.cast<int>() > object->co_firstlineno)
      numbers.insert(number.cast<int>());
  }
  return numbers.size();
}

// Python 3.12 stopped giving most comprehensions a frame. Dropping all of them makes traces alike
// in every release, and keeps each resumption of a generator expression out of the call list.
bool drop_comprehensions(std::string& name) {
  for (const std::string_view part : {".<listcomp>", ".<setcomp>", ".<dictcomp>", ".<genexpr>"}) {
    if (name.ends_with(part)) {
      name.resize(name.size() - part.size());
      drop_comprehensions(name);
      return true;
    }
  }
  return false;
}

}  // namespace

std::string file_of(PyCodeObject* object) {
  return take_bytes(PyUnicode_EncodeFSDefault(object->co_filename));
}

PythonTracer::PythonTracer(std::shared_ptr<GameFiles> files, CodeMap& map)
    : files_(std::move(files)), map_(map), writer_(map) {}

PythonTracer::~PythonTracer() { forget_code(); }

void PythonTracer::forget_code() {
  for (const auto& entry : codes_) Py_DECREF(entry.first);
  codes_.clear();
  new_code_.clear();
  recent_object_ = nullptr;
}

pybind11::list PythonTracer::take_new_code() {
  pybind11::list codes;
  for (PyCodeObject* object : std::exchange(new_code_, {}))
    codes.append(pybind11::handle(reinterpret_cast<PyObject*>(object)));
  return codes;
}

void PythonTracer::begin(Trace& trace) {
  while (!stack_.empty()) pop();
  if (codes_.size() > kMaxCodeObjects) forget_code();
  writer_.begin(trace);
  ++traces_;
}

PythonTracer::Code& PythonTracer::look_up(PyCodeObject* object) {
  const auto [entry, added] = codes_.try_emplace(object);
  Code& code = entry->second;
  if (added) {
    // A generator may be entered with an exception on its way into it.
    const pybind11::error_scope pending_exception;
    Py_INCREF(object);
    if (const auto& file = files_->name(file_of(object))) {
      std::string name = function_name(object);
      code.own = true;
      new_code_.push_back(object);
      code.line_count = count_lines(object);
      code.inlined = drop_comprehensions(name);
      code.function = map_.intern_function(name, *file);
    }
  }
  recent_object_ = object;
  recent_code_ = &code;
  return code;
}

CallPathId PythonTracer::path_into(Code& code) {
  if (code.frames >= kMaxRecursion) return code.path;
  const CallPathId caller = stack_.empty() ? kNoCaller : stack_.back().path;
  if (code.last_path == kNoCaller || code.last_caller != caller) {
    code.last_caller = caller;
    code.last_path = map_.intern_call_path(caller, code.function);
  }
  return code.last_path;
}

bool PythonTracer::enter(PyCodeObject* object) {
  Code& code = code_of(object);
  if (code.own && !code.inlined) {
    const CallPathId path = path_into(code);
    stack_.push_back({&code, path, code.path});
    code.path = path;
    ++code.frames;
    writer_.repeatable_call(path);
  }
  return code.own;
}

bool PythonTracer::leave(PyCodeObject* object) {
  const Code& code = code_of(object);
  // Frames can end that were never seen to start, for instance at the recursion limit.
  if (!stack_.empty() && stack_.back().code == &code) pop();
  return code.own;
}

void PythonTracer::pop() {
  const Frame& frame = stack_.back();
  frame.code->path = frame.outer_path;
  --frame.code->frames;
  stack_.pop_back();
}

bool PythonTracer::line(PyCodeObject* object, int number) {
  Code& code = code_of(object);
  if (!code.own || number < object->co_firstlineno) return code.own;
  const auto offset = static_cast<std::size_t>(number - object->co_firstlineno);
  if (offset >= code.lines.size()) code.lines.resize(offset + 1, {kNoLine, 0});
  auto& [id, trace] = code.lines[offset];
  if (std::exchange(trace, traces_) == traces_) return true;
  if (std::exchange(code.trace, traces_) != traces_) code.lines_in_trace = 0;
  code.lines_in_trace += offset > 0 ? 1 : 0;
  if (id == kNoLine) id = map_.intern_line(code.function, static_cast<std::uint32_t>(number));
  writer_.line(id);
  return true;
}

}  // namespace playprobe
