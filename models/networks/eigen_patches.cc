#include "playprobe/models/networks/eigen_patches.h"

#include <algorithm>
#include <bit>

#include "playprobe/models/compute/lanes.h"
#include "playprobe/models/networks/network_kernels.h"

namespace playprobe::eigen {

PatchLayers::PatchLayers(const NetworkShape& shape, float* weights)
    : shape_(shape), layers_(lay_out_layers(shape)), weights_(weights) {
  constexpr Eigen::Index kPatchesAtOnce = 256;  // They stay in the cache.
  pixels_.resize(kPatchesAtOnce, layers_[0].inputs);
}

void PatchLayers::list_patches(std::uint32_t place) {
  constexpr std::uint32_t kFree = ~0U;
  table_.assign(std::bit_ceil(2 * inputs_.count), kFree);
  keys_.clear();
  counts_.clear();
  const Eigen::Index first = std::ssize(patches_);
  const std::size_t patches = shape_.patches();
  const std::size_t mask = table_.size() - 1;
  for (std::uint32_t i = 0; i < inputs_.count; ++i) {
    const std::uint64_t key =
        inputs_.patch_keys == nullptr ? i : inputs_.patch_keys[inputs_.row(i) * patches + place];
    std::size_t at = key & mask;
    while (table_[at] != kFree && keys_[table_[at]] != key) at = (at + 1) & mask;
    if (table_[at] == kFree) {
      table_[at] = static_cast<std::uint32_t>(keys_.size());
      keys_.push_back(key);
      counts_.push_back(0);
      patches_.push_back({i, place});
    }
    ++counts_[table_[at]];
    shown_[std::size_t{place} * inputs_.count + i] = table_[at];
  }
  const auto usual = std::ranges::max_element(counts_) - counts_.begin();
  places_.push_back({first, std::ssize(keys_), static_cast<std::uint32_t>(usual)});
}

void PatchLayers::for_pixels(const auto& use) {
  const CutPatches cutter(inputs_, shape_, pixels_.data());
  for (Eigen::Index first = 0; first < std::ssize(patches_); first += pixels_.rows()) {
    const Eigen::Index count = std::min(pixels_.rows(), std::ssize(patches_) - first);
    for (Eigen::Index i = 0; i < count; ++i) {
      cutter.cut<OneLane>(patches_[first + i].input, patches_[first + i].place, i);
    }
    use(ConstRows(pixels_.data(), count, pixels_.cols()), first);
  }
}

Rows PatchLayers::rows_of(std::vector<float>& all, Eigen::Index first, Eigen::Index count) const {
  return {all.data() + first * layers_[0].outputs, count, layers_[0].outputs};
}

Rows PatchLayers::weights_at(float* all, std::uint32_t place) const {
  const std::size_t size = std::size_t{layers_[0].outputs} * layers_[1].outputs;
  return {all + layers_[1].weights() + place * size, layers_[0].outputs, layers_[1].outputs};
}

void PatchLayers::forward(const Inputs& inputs, Rows sums) {
  inputs_ = inputs;
  patches_.clear();
  places_.clear();
  shown_.resize(std::size_t{shape_.patches()} * inputs.count);
  for (std::uint32_t place = 0; place < shape_.patches(); ++place) list_patches(place);
  codes_.resize(patches_.size() * layers_[0].outputs);
  for_pixels([&](const ConstRows& pixels, Eigen::Index first) {
    Rows codes = rows_of(codes_, first, pixels.rows());
    codes.rowwise() = bias(weights_, layers_[0]);
    codes.noalias() += pixels * matrix(weights_, layers_[0]);
    codes = codes.cwiseMax(kLeak * codes);
  });

  if (shares_.rows() < inputs.count) shares_.resize(inputs.count, sums.cols());
  Eigen::RowVectorXf common = bias(weights_, layers_[1]);
  Eigen::RowVectorXf base;
  sums.setZero();
  for (std::uint32_t place = 0; place < places_.size(); ++place) {
    const auto [first, count, usual] = places_[place];
    Rows shares(shares_.data(), count, sums.cols());
    shares.noalias() = rows_of(codes_, first, count) * weights_at(weights_, place);
    common += base = shares.row(usual);
    shares.rowwise() -= base;
    const std::uint32_t* const shown = &shown_[std::size_t{place} * inputs.count];
    for (std::uint32_t i = 0; i < inputs.count; ++i) {
      if (shown[i] != usual) sums.row(i) += shares.row(shown[i]);
    }
  }
  sums.rowwise() += common;
}

void PatchLayers::backward(const ConstRows& errors, float* gradients) {
  Row total = bias(gradients, layers_[1]);
  total.setZero();
  for (Eigen::Index i = 0; i < errors.rows(); ++i) total += errors.row(i);
  code_errors_.resize(codes_.size());
  for (std::uint32_t place = 0; place < places_.size(); ++place) {
    const auto [first, count, usual] = places_[place];
    Rows shares(shares_.data(), count, errors.cols());
    shares.setZero();
    const std::uint32_t* const shown = &shown_[std::size_t{place} * inputs_.count];
    for (std::uint32_t i = 0; i < inputs_.count; ++i) {
      if (shown[i] != usual) shares.row(shown[i]) += errors.row(i);
    }
    shares.row(usual) = total;
    for (Eigen::Index other = 0; other < count; ++other) {
      if (other != usual) shares.row(usual) -= shares.row(other);
    }
    weights_at(gradients, place).noalias() = rows_of(codes_, first, count).transpose() * shares;
    rows_of(code_errors_, first, count).noalias() =
        shares * weights_at(weights_, place).transpose();
  }
  pass_units(codes_.data(), code_errors_.data(), std::ssize(codes_));
  for_pixels([&](const ConstRows& pixels, Eigen::Index first) {
    const Rows some = rows_of(code_errors_, first, pixels.rows());
    for (Eigen::Index i = 0; i < some.rows(); ++i) bias(gradients, layers_[0]) += some.row(i);
    matrix(gradients, layers_[0]).noalias() += pixels.transpose() * some;
  });
}

}  // namespace playprobe::eigen
