#include "python/games/operands.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace playprobe {
namespace {

// These bound the time that one comparison can take.
constexpr Py_ssize_t kMostMembers = 128;
constexpr int kDeepestNesting = 3;
constexpr std::size_t kLongestSpelling = 120;

bool is_sequence(PyObject* value) { return PyList_CheckExact(value) || PyTuple_CheckExact(value); }

bool is_dict_values(PyObject* value) { return Py_IS_TYPE(value, &PyDictValues_Type); }

bool is_collection(PyObject* value) {
  return is_sequence(value) || PyAnySet_CheckExact(value) || PyDict_CheckExact(value) ||
         Py_IS_TYPE(value, &PyDictKeys_Type) || is_dict_values(value);
}

// Its equality and its hash are the interpreter's own.
bool is_plain(PyObject* value, int depth = 0) {
  if (PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || PyFloat_CheckExact(value) ||
      PyBool_Check(value) || value == Py_None) {
    return true;
  }
  if (!PyTuple_CheckExact(value) || depth == kDeepestNesting) return false;
  PyObject** items = PySequence_Fast_ITEMS(value);
  return std::all_of(items, items + PyTuple_GET_SIZE(value),
                     [&](PyObject* item) { return is_plain(item, depth + 1); });
}

bool is_only_itself(PyObject* value) {
  return value == Py_None || Py_TYPE(value)->tp_richcompare == PyBaseObject_Type.tp_richcompare;
}

// False if it is no small collection, or if `visit` gave false.
bool each_member(PyObject* collection, const auto& visit) {
  if (!is_collection(collection) || PyObject_Size(collection) > kMostMembers) return false;
  if (is_sequence(collection)) {
    PyObject** items = PySequence_Fast_ITEMS(collection);
    return std::all_of(items, items + Py_SIZE(collection), visit);
  }
  PyObject* members = PyObject_GetIter(collection);
  bool whole = members != nullptr;
  while (PyObject* member = whole ? PyIter_Next(members) : nullptr) {
    whole = visit(member);
    Py_DECREF(member);
  }
  Py_XDECREF(members);
  PyErr_Clear();
  return whole;
}

double text_distance(PyObject* left, PyObject* right) {
  const Py_ssize_t shared = std::min(PyUnicode_GET_LENGTH(left), PyUnicode_GET_LENGTH(right));
  if (shared > kMostMembers) return PyUnicode_Compare(left, right) == 0 ? 0 : kMostMembers;
  Py_ssize_t differing = std::abs(PyUnicode_GET_LENGTH(left) - PyUnicode_GET_LENGTH(right));
  for (Py_ssize_t i = 0; i < shared; ++i)
    differing += PyUnicode_READ_CHAR(left, i) == PyUnicode_READ_CHAR(right, i) ? 0 : 1;
  return static_cast<double>(differing);
}

std::optional<double> nested_distance(PyObject* left, PyObject* right, int depth);

// A part that is absent is as far off as any can be.
constexpr double kAbsentPart = 2;

std::optional<double> sequence_distance(PyObject* left, PyObject* right, int depth) {
  const Py_ssize_t shared = std::min(Py_SIZE(left), Py_SIZE(right));
  if (shared > kMostMembers) return std::nullopt;
  double total = kAbsentPart * static_cast<double>(std::abs(Py_SIZE(left) - Py_SIZE(right)));
  for (Py_ssize_t i = 0; i < shared; ++i) {
    const auto part = nested_distance(PySequence_Fast_GET_ITEM(left, i),
                                      PySequence_Fast_GET_ITEM(right, i), depth + 1);
    if (!part) return std::nullopt;
    total += *part;
  }
  return total;
}

std::optional<double> dict_distance(PyObject* left, PyObject* right, int depth) {
  double total = kAbsentPart * static_cast<double>(PyDict_GET_SIZE(left) + PyDict_GET_SIZE(right));
  const bool whole = each_member(left, [&](PyObject* key) {
    if (!is_plain(key)) return false;
    PyObject* const theirs = PyDict_GetItem(right, key);
    if (theirs == nullptr) return true;
    const auto part = nested_distance(PyDict_GetItem(left, key), theirs, depth + 1);
    total += part.value_or(0) - 2 * kAbsentPart;
    return part.has_value();
  });
  return whole ? std::optional(total) : std::nullopt;
}

std::optional<double> nested_distance(PyObject* left, PyObject* right, int depth) {
  constexpr double kHalfway = 16;
  if (left == right) return 0;
  if (PyUnicode_Check(left) && PyUnicode_Check(right)) {
    // As part of a collection a word is right or wrong, and a similar one is no nearer.
    return depth == 0 ? text_distance(left, right) : PyUnicode_Compare(left, right) == 0 ? 0 : 1;
  }
  if (const auto a = number_of(left), b = number_of(right); a && b) {
    const double gap = std::abs(*a - *b);
    return gap == 0 ? 0 : 1 + gap / (gap + kHalfway);
  }
  if (depth < kDeepestNesting && is_sequence(left) && Py_IS_TYPE(right, Py_TYPE(left)))
    return sequence_distance(left, right, depth);
  if (depth < kDeepestNesting && PyDict_CheckExact(left) && PyDict_CheckExact(right))
    return dict_distance(left, right, depth);
  if (const auto a = missing_from(left, right), b = missing_from(right, left); a && b)
    return *a + *b;
  const auto is_known = [](PyObject* value) { return is_plain(value) || is_only_itself(value); };
  return is_known(left) && is_known(right) ? std::optional(1.0) : std::nullopt;
}

}  // namespace

std::optional<double> number_of(PyObject* value) {
  if (PyFloat_Check(value)) return PyFloat_AS_DOUBLE(value);
  const bool whole = PyLong_Check(value);
  if (!whole) {
    const std::string_view type = Py_TYPE(value)->tp_name;
    const auto is_type = [&](std::string_view start) { return type.starts_with(start); };
    if (!is_type("numpy.") || !(is_type("numpy.int") || is_type("numpy.uint") ||
                                is_type("numpy.float") || is_type("numpy.bool"))) {
      return std::nullopt;
    }
  }
  const double number = whole ? PyLong_AsDouble(value) : PyFloat_AsDouble(value);
  if (number != -1 || PyErr_Occurred() == nullptr) return number;
  PyErr_Clear();
  return std::nullopt;
}

std::optional<double> truth_of(PyObject* value) {
  if (value == Py_None) return 0;
  if (const auto number = number_of(value)) return number;
  if (PyUnicode_CheckExact(value) || is_collection(value))
    return static_cast<double>(PyObject_Size(value));
  const PyTypeObject* type = Py_TYPE(value);
  const bool decides =
      (type->tp_as_number != nullptr && type->tp_as_number->nb_bool != nullptr) ||
      (type->tp_as_mapping != nullptr && type->tp_as_mapping->mp_length != nullptr) ||
      (type->tp_as_sequence != nullptr && type->tp_as_sequence->sq_length != nullptr);
  return decides ? std::nullopt : std::optional(1.0);
}

std::optional<double> distance_between(PyObject* left, PyObject* right) {
  return nested_distance(left, right, 0);
}

std::optional<double> missing_from(PyObject* whole, PyObject* part) {
  if (!PyAnySet_CheckExact(whole) || !PyAnySet_CheckExact(part)) return std::nullopt;
  double missing = 0;
  const bool counted = each_member(part, [&](PyObject* member) {
    if (!is_plain(member)) return false;
    missing += PySet_Contains(whole, member) == 1 ? 0 : 1;
    return true;
  });
  return counted ? std::optional(missing) : std::nullopt;
}

std::optional<double> count_of(PyObject* collection, bool truth) {
  double count = 0;
  const bool counted = each_member(collection, [&](PyObject* member) {
    const auto own = truth_of(member);
    count += own && (*own != 0) == truth ? 1 : 0;
    return own.has_value();
  });
  return counted ? std::optional(count) : std::nullopt;
}

std::optional<NearestMember> nearest_member(PyObject* value, PyObject* collection) {
  if (PyUnicode_CheckExact(collection) && PyUnicode_CheckExact(value))
    return NearestMember{PyUnicode_Contains(collection, value) == 1 ? 0.0 : 1.0, collection};
  if ((PyAnySet_CheckExact(collection) || PyDict_CheckExact(collection)) && is_plain(value)) {
    const int has = PySequence_Contains(collection, value);
    PyErr_Clear();
    if (has == 1) return NearestMember{0, value};
    if (PyObject_Size(collection) > kMostMembers) return NearestMember{kMostMembers};
  }
  NearestMember nearest{kMostMembers};
  const bool whole = each_member(collection, [&](PyObject* member) {
    const auto distance = distance_between(value, member);
    if (distance && *distance < nearest.distance) nearest = {*distance, member};
    return distance.has_value();
  });
  return whole ? std::optional(nearest) : std::nullopt;
}

void spell_operand(PyObject* value, std::string& text) {
  if (value == nullptr || text.size() >= kLongestSpelling) return;
  if (PyUnicode_Check(value)) {
    Py_ssize_t size = 0;
    const char* start = PyUnicode_AsUTF8AndSize(value, &size);
    if (start == nullptr) return PyErr_Clear();
    text.append(start, std::min(static_cast<std::size_t>(size), kLongestSpelling));
  } else if (PyLong_Check(value)) {
    int overflow = 0;
    text += std::to_string(PyLong_AsLongLongAndOverflow(value, &overflow));
  } else {
    each_member(value, [&](PyObject* member) {
      if (!is_plain(member)) return false;
      if (!text.empty()) text += ' ';
      spell_operand(member, text);
      return text.size() < kLongestSpelling;
    });
  }
}

}  // namespace playprobe
