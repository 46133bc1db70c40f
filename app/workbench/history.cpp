#include "app/workbench/history.hpp"

#include <algorithm>

namespace kinelab::app {

void History::add(double time, std::span<const double> probes) {
  constexpr std::size_t most_rows = 32768;
  if (!times_.empty() && time <= times_.back()) return;
  if (size() == most_rows) {
    History thinned;
    for (std::size_t row = 0; row < size(); row += row < size() / 2 ? 2 : 1) thinned.append(*this, row);
    *this = std::move(thinned);
  }
  width_ = probes.size();
  times_.push_back(time);
  values_.insert(values_.end(), probes.begin(), probes.end());
}

void History::forget_after(double time) {
  times_.erase(std::ranges::upper_bound(times_, time), times_.end());
  values_.resize(size() * width_);
}

void History::excerpt(const History& whole, double from, double to, std::size_t most) {
  times_.clear();
  values_.clear();
  const std::size_t first = whole.row_at(from);
  const std::size_t end = std::ranges::upper_bound(whole.times_, to) - whole.times_.begin();
  if (first >= end) return;
  // Rows are taken at multiples of the stride, or the curve would shimmer as it scrolls.
  const std::size_t stride = (end - first) / most + 1;
  for (std::size_t row = (first + stride - 1) / stride * stride; row + 1 < end; row += stride)
    append(whole, row);
  append(whole, end - 1);
}

std::size_t History::row_at(double time) const {
  return std::ranges::lower_bound(times_, time) - times_.begin();
}

void History::append(const History& source, std::size_t row) {
  width_ = source.width_;
  times_.push_back(source.times_[row]);
  for (std::size_t probe = 0; probe < width_; ++probe) values_.push_back(source.value(row, probe));
}

}  // namespace kinelab::app
