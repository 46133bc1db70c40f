#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <vector>

namespace kinelab::app {

// The probes over time, for plots. A copy is cheap, so the window is given a whole one with each display.
class History {
 public:
  // Times must rise. When it is full, every second row of the older half is dropped.
  void add(double time, std::span<const double> probes);
  void forget_after(double time);

  std::size_t size() const { return full_.size() * block_rows + open_.size() / width_; }
  double time(std::size_t row) const { return cells(row)[0]; }
  // NaN for a probe that it does not have.
  double value(std::size_t row, std::size_t probe) const {
    return probe + 1 < width_ ? cells(row)[probe + 1] : NAN;
  }
  // The first row at or after this time, or size().
  std::size_t row_at(double time) const;
  // The first row after this time, or size().
  std::size_t row_after(double time) const;

 private:
  using Block = std::vector<double>;  // rows of a time and the probes
  static constexpr std::size_t block_rows = 256;

  const double* cells(std::size_t row) const {
    const Block& block = row / block_rows < full_.size() ? *full_[row / block_rows] : open_;
    return &block[row % block_rows * width_];
  }
  void append(double time, std::span<const double> probes);

  std::size_t width_ = 1;
  std::vector<std::shared_ptr<const Block>> full_;  // which never change, so copies and threads share them
  Block open_;
};

}  // namespace kinelab::app
