// Passes text between Python and C++ without ever failing on what a game put in it.
#pragma once

#include <pybind11/pytypes.h>

#include <string>
#include <string_view>

namespace playprobe {

// The text of a str, with lone surrogates escaped. It lives as long as `text` and `spare` do.
inline std::string_view utf8(pybind11::handle text, std::string& spare) {
  Py_ssize_t size = 0;
  if (const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size)) {
    return {bytes, static_cast<std::size_t>(size)};
  }
  PyErr_Clear();
  PyObject* escaped = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "backslashreplace");
  if (escaped == nullptr) throw pybind11::error_already_set();
  spare = pybind11::reinterpret_steal<pybind11::bytes>(escaped);
  return spare;
}

inline std::string utf8(pybind11::handle text) {
  std::string spare;
  return std::string(utf8(text, spare));
}

inline std::string type_name(pybind11::handle value) { return Py_TYPE(value.ptr())->tp_name; }

}  // namespace playprobe
