// Turns the interpreter's call and line events in a game's own code into a Trace.
//
// Everything here needs the GIL. How the events are obtained depends on the Python release; see
// tracing.cc.
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/trace/trace_writer.h"
#include "python/games/game_files.h"

namespace playprobe {

class PythonTracer {
 public:
  PythonTracer(std::shared_ptr<GameFiles> files, CodeMap& map);
  PythonTracer(const PythonTracer&) = delete;
  PythonTracer& operator=(const PythonTracer&) = delete;
  ~PythonTracer();

  const std::shared_ptr<GameFiles>& files() const { return files_; }
  bool owns(PyCodeObject* object) { return code_of(object).own; }

  // Whether every line of it is in the present trace already, so that only its calls are news.
  bool has_all_lines(PyCodeObject* object) {
    const Code& code = code_of(object);
    return code.trace == traces_ && code.lines_in_trace >= code.line_count;
  }

  // The game's code objects that have begun to run since the last call.
  pybind11::list take_new_code();

  // Events from here on make up `trace`, as if nothing were on the stack.
  void begin(Trace& trace);

  // A frame starts or resumes, ends or yields, or comes to a line. False if it is not the game's.
  bool enter(PyCodeObject* object);
  bool leave(PyCodeObject* object);
  bool line(PyCodeObject* object, int number);

 private:
  // What is known of one code object.
  struct Code {
    bool own = false;
    bool inlined = false;  // A comprehension: its lines count as those of the function around it.
    FunctionId function = 0;
    std::uint32_t frames = 0;            // How many of its frames are on the stack.
    CallPathId path = kNoCaller;         // That of the innermost of them.
    CallPathId last_caller = kNoCaller;  // Most functions are called from one place over and over.
    CallPathId last_path = kNoCaller;
    // By distance from its first line: its id, and the last trace that it was in.
    std::vector<std::pair<LineId, std::uint64_t>> lines;
    std::size_t line_count = 0;
    std::uint64_t trace = 0;  // The last that had any.
    std::size_t lines_in_trace = 0;
  };

  struct Frame {
    Code* code = nullptr;
    CallPathId path = kNoCaller;
    CallPathId outer_path = kNoCaller;  // `code->path` before this frame.
  };

  Code& code_of(PyCodeObject* object) {
    return object == recent_object_ ? *recent_code_ : look_up(object);
  }
  Code& look_up(PyCodeObject* object);
  CallPathId path_into(Code& code);
  void pop();
  void forget_code();

  std::shared_ptr<GameFiles> files_;
  CodeMap& map_;
  // Holds a reference to each key, so that its address is not reused.
  std::unordered_map<PyCodeObject*, Code> codes_;
  std::vector<PyCodeObject*> new_code_;
  PyCodeObject* recent_object_ = nullptr;
  Code* recent_code_ = nullptr;

  TraceWriter writer_;
  std::uint64_t traces_ = 1;  // Counts them.
  std::vector<Frame> stack_;
};

// The name of a code object's file, as GameFiles takes it.
std::string file_of(PyCodeObject* object);

}  // namespace playprobe
