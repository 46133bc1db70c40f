#pragma once

#include <span>
#include <vector>

namespace kinelab::app {

// The probes over time, for plots.
class History {
 public:
  // Times must rise. When it is full, every second row of the older half is dropped.
  void add(double time, std::span<const double> probes);
  void forget_after(double time);
  // Becomes the rows of `whole` between two times, thinned to about `most`.
  void excerpt(const History& whole, double from, double to, std::size_t most);

  std::size_t size() const { return times_.size(); }
  double time(std::size_t row) const { return times_[row]; }
  double value(std::size_t row, std::size_t probe) const { return values_[row * width_ + probe]; }
  // The first row at or after this time, or size().
  std::size_t row_at(double time) const;

 private:
  void append(const History& source, std::size_t row);

  std::size_t width_ = 0;
  std::vector<double> times_, values_;
};

}  // namespace kinelab::app
