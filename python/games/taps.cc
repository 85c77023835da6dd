#include "python/games/taps.h"

#include <array>
#include <map>
#include <utility>

#include "python/games/operands.h"
#include "python/games/utf8.h"

namespace py = pybind11;

namespace playprobe {
namespace {

constexpr std::uint64_t kStepsToFirstReview = 128;
// A tap that runs this many times a step is in a loop over the world, not in a rule of the
// player's.
constexpr std::uint64_t kBusyTap = 3;

Taps* listening_taps = nullptr;
PyThreadState* listening_thread = nullptr;

template <void (Taps::*kHandler)(std::int64_t, PyObject*)>
PyObject* on_tap(PyObject* /*self*/, PyObject* const* arguments, Py_ssize_t count) {
  if (count != 2) return PyErr_Format(PyExc_TypeError, "a tap takes a key and a value");
  if (listening_thread == PyThreadState_Get()) {
    try {
      (listening_taps->*kHandler)(PyLong_AsLongLong(arguments[0]), arguments[1]);
    } catch (const std::bad_alloc&) {
      return PyErr_NoMemory();
    }
  }
  return Py_NewRef(arguments[1]);
}

template <void (Taps::*kHandler)(std::int64_t, PyObject*)>
void install_tap(const char* name) {
  static PyMethodDef definition{
      name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(on_tap<kHandler>)),
      METH_FASTCALL, nullptr};
  py::module_::import("builtins").attr(name) =
      py::reinterpret_steal<py::object>(PyCFunction_New(&definition, nullptr));
}

}  // namespace

Taps::Listening::Listening(Taps& taps, Trace& trace) {
  taps.writer_.begin(trace);
  listening_taps = &taps;
  listening_thread = PyThreadState_Get();
}

Taps::Listening::~Listening() { listening_thread = nullptr; }

void Taps::install() {
  install_tap<&Taps::hold>("__playprobe_hold__");
  install_tap<&Taps::meet>("__playprobe_meet__");
}

Taps::Taps(CodeMap& code, const SourceLines& watched)
    : code_(code),
      watched_(watched),
      tapper_(py::module_::import("playprobe.engines.python.tapping").attr("Tapper")()),
      next_review_(kStepsToFirstReview) {}

void Taps::refresh(PythonTracer& tracer) {
  if (const py::list codes = tracer.take_new_code(); !codes.empty()) {
    for (const py::handle found : tapper_.attr("tap")(codes))
      add(py::reinterpret_borrow<py::tuple>(found), *tracer.files());
  }
  if (writer_.steps() < next_review_) return;
  next_review_ = 4 * writer_.steps();
  tapper_.attr("remove")(spent());
}

void Taps::add(const py::tuple& found, GameFiles& files) {
  constexpr Orders kLess = bit_of(kBelow);
  constexpr Orders kSame = bit_of(kEqual);
  constexpr Orders kMore = bit_of(kAbove);
  static const std::map<std::string, std::pair<Kind, Orders>> by_sign{
      {"==", {Kind::kEquality, kSame}},    {"!=", {Kind::kEquality, kLess | kMore}},
      {"<", {Kind::kOrdering, kLess}},     {"<=", {Kind::kOrdering, kLess | kSame}},
      {">", {Kind::kOrdering, kMore}},     {">=", {Kind::kOrdering, kMore | kSame}},
      {"in", {Kind::kMembership, kSame}},  {"not in", {Kind::kMembership, kMore}},
      {"is", {Kind::kIdentity, kSame}},    {"is not", {Kind::kIdentity, kMore}},
      {"", {Kind::kTruth, kLess | kMore}}, {"all", {Kind::kAll, kSame}},
      {"any", {Kind::kAny, kMore}}};
  const auto& file = files.name(std::string(py::bytes(found[1])));
  if (!file) return;
  const std::string sign = utf8(found[5]);
  const auto [kind, true_if] = by_sign.at(sign);
  const bool alone = kind == Kind::kAll || kind == Kind::kAny;
  const SiteId site =
      code_.intern_site({*file, found[2].cast<std::uint32_t>(), found[3].cast<std::uint64_t>(),
                         true_if, utf8(found[4]), alone ? "" : sign, utf8(found[6])});
  taps_[found[0].cast<std::int64_t>()] = {site, kind, {}};
}

py::set Taps::spent() const {
  py::set keys;
  for (const auto& [key, tap] : taps_) {
    const Site& site = code_.sites()[tap.site];
    const auto [count, seen] = writer_.totals(tap.site);
    if (count < kBusyTap * writer_.steps() || has_line(watched_, site.file, site.line)) continue;
    if (site.is_settled(seen) || count > kBusyTap * kBusyTap * writer_.steps()) keys.add(key);
  }
  return keys;
}

void Taps::hold(std::int64_t key, PyObject* left) {
  if (const auto tap = taps_.find(key); tap != taps_.end())
    tap->second.held = py::reinterpret_borrow<py::object>(left);
}

void Taps::meet(std::int64_t key, PyObject* right) {
  const auto found = taps_.find(key);
  if (found == taps_.end()) return;
  Tap& tap = found->second;
  if (const py::object left = std::move(tap.held)) return compare(tap, left.ptr(), right);
  std::optional<double> amount;
  if (tap.kind == Kind::kTruth) amount = truth_of(right);
  if (tap.kind == Kind::kAll || tap.kind == Kind::kAny)
    amount = count_of(right, tap.kind == Kind::kAny);
  if (amount) writer_.add(tap.site, *amount, 0.0);
}

void Taps::compare(const Tap& tap, PyObject* left, PyObject* right) {
  if (tap.kind == Kind::kIdentity) return writer_.add(tap.site, left == right ? 0 : 1, "", "");
  std::optional<double> gap;
  if (tap.kind == Kind::kMembership) {
    const auto nearest = nearest_member(left, right);
    if (!nearest) return;
    gap = nearest->distance;
    right = nearest->member;
  } else if (const auto a = number_of(left), b = number_of(right); a && b) {
    return writer_.add(tap.site, *a, *b);
  } else if (tap.kind == Kind::kEquality) {
    gap = distance_between(left, right);
  } else if (const std::string& sign = code_.sites()[tap.site].sign; sign == "<=") {
    gap = missing_from(right, left);
  } else if (const auto missing = sign == ">=" ? missing_from(left, right) : std::nullopt) {
    gap = -*missing;
  }
  if (!gap) return;
  left_text_.clear();
  right_text_.clear();
  if (*gap != 0) {
    spell_operand(left, left_text_);
    spell_operand(right, right_text_);
  }
  writer_.add(tap.site, *gap, left_text_, right_text_);
}

}  // namespace playprobe
