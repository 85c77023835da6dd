// Records the operands of a Python game's comparisons.
//
// engines/python/tapping.py wraps each operand in a call that hands it back untouched. The
// comparison itself is still the interpreter's, so play is the same with taps and without.
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <string>
#include <unordered_map>

#include "playprobe/instrumentation/trace/comparison_writer.h"
#include "python/games/tracer.h"

namespace playprobe {

// Everything here needs the GIL.
class Taps {
 public:
  // While one exists, taps write into `trace`.
  class Listening {
   public:
    Listening(Taps& taps, Trace& trace);
    Listening(const Listening&) = delete;
    Listening& operator=(const Listening&) = delete;
    ~Listening();
  };

  // Makes the two calls built-in. Every process needs them, as a snapshot may hold tapped code.
  static void install();

  // Taps on `watched` lines stay for good.
  Taps(CodeMap& code, const SourceLines& watched);
  // Taps the functions that have run for the first time, and now and then takes out the taps that
  // cost much and have nothing more to tell. It may take longer than a step is allowed to.
  void refresh(PythonTracer& tracer);

  void hold(std::int64_t key, PyObject* left);
  void meet(std::int64_t key, PyObject* right);

 private:
  enum class Kind : std::uint8_t {
    kEquality,
    kOrdering,
    kMembership,
    kIdentity,
    kTruth,
    kAll,
    kAny
  };
  struct Tap {
    SiteId site = 0;
    Kind kind = Kind::kTruth;
    pybind11::object held;
  };

  void add(const pybind11::tuple& found, GameFiles& files);
  void compare(const Tap& tap, PyObject* left, PyObject* right);
  pybind11::set spent() const;

  CodeMap& code_;
  const SourceLines& watched_;
  pybind11::object tapper_;
  ComparisonWriter writer_;
  std::unordered_map<std::int64_t, Tap> taps_;
  std::uint64_t next_review_;
  std::string left_text_;
  std::string right_text_;
};

}  // namespace playprobe
