// A network's arrays as Eigen sees them.
#pragma once

#include <Eigen/Core>

#include "playprobe/models/networks/layout.h"

namespace playprobe::eigen {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Rows = Eigen::Map<Matrix>;
using ConstRows = Eigen::Map<const Matrix>;
using Row = Eigen::Map<Eigen::RowVectorXf>;

inline Rows matrix(float* all, const Layer& layer) {
  return {all + layer.weights(), layer.inputs, layer.outputs};
}
inline Row bias(float* all, const Layer& layer) { return {all + layer.bias, layer.outputs}; }

// Turns the errors of some units' outputs into those of their inputs.
inline void pass_units(const float* outputs, float* errors, Eigen::Index count) {
  for (Eigen::Index k = 0; k < count; ++k) errors[k] *= outputs[k] > 0 ? 1 : kLeak;
}

}  // namespace playprobe::eigen
