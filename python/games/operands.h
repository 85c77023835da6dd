// Measures how far apart two Python values are, without running any of the game's code.
#pragma once

#include <Python.h>

#include <optional>
#include <string>

namespace playprobe {

// Each gives nothing for values whose comparison is the game's own code, or a library's.
std::optional<double> number_of(PyObject* value);
// Zero if it is false.
std::optional<double> truth_of(PyObject* value);
// Zero if they are equal, and otherwise from 1 to 2 for each part that differs.
std::optional<double> distance_between(PyObject* left, PyObject* right);
// How many members of one set the other lacks.
std::optional<double> missing_from(PyObject* whole, PyObject* part);
// How many members of a collection have this truth.
std::optional<double> count_of(PyObject* collection, bool truth);

struct NearestMember {
  double distance = 0;
  PyObject* member = nullptr;  // Borrowed, and null if there is none to show.
};
std::optional<NearestMember> nearest_member(PyObject* value, PyObject* collection);

// Appends a text, a whole number, or those in a collection with spaces between. It cuts long ones.
void spell_operand(PyObject* value, std::string& text);

}  // namespace playprobe
