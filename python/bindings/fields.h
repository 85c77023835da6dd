// Binds a struct whose fields keep their names in Python.
#pragma once

#include <pybind11/pybind11.h>

// Each gives the pybind11::class_, so that more can be defined on it.
#define READABLE(Type, ...) \
  pybind11::class_<Type>(module, #Type) PLAYPROBE_FIELDS(def_readonly, Type, __VA_ARGS__)
#define WRITABLE(Type, ...) \
  pybind11::class_<Type>(module, #Type) PLAYPROBE_FIELDS(def_readwrite, Type, __VA_ARGS__)

// A macro cannot call itself, so each field leaves a call that the next scan expands. There are
// over 48 scans.
#define PLAYPROBE_FIELDS(...) PLAYPROBE_SCAN(PLAYPROBE_FIELD(__VA_ARGS__))
#define PLAYPROBE_FIELD(def, Type, field, ...) \
  .def(#field, &Type::field) __VA_OPT__(PLAYPROBE_NEXT PLAYPROBE_CALL(def, Type, __VA_ARGS__))
#define PLAYPROBE_NEXT() PLAYPROBE_FIELD
#define PLAYPROBE_CALL ()
#define PLAYPROBE_SCAN(...) PLAYPROBE_SCAN_16(PLAYPROBE_SCAN_16(PLAYPROBE_SCAN_16(__VA_ARGS__)))
#define PLAYPROBE_SCAN_16(...) \
  PLAYPROBE_SCAN_4(PLAYPROBE_SCAN_4(PLAYPROBE_SCAN_4(PLAYPROBE_SCAN_4(__VA_ARGS__))))
#define PLAYPROBE_SCAN_4(...) \
  PLAYPROBE_SCAN_1(PLAYPROBE_SCAN_1(PLAYPROBE_SCAN_1(PLAYPROBE_SCAN_1(__VA_ARGS__))))
#define PLAYPROBE_SCAN_1(...) __VA_ARGS__
