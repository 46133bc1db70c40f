#include "app/workbench/history.hpp"

#include <utility>

namespace kinelab::app {

void History::add(double time, std::span<const double> probes) {
  constexpr std::size_t most_rows = 32768;
  if (size() > 0 && time <= this->time(size() - 1)) return;
  if (probes.size() + 1 != width_) *this = {};  // the old rows are of other probes
  if (size() == most_rows) {
    History thinned;
    for (std::size_t row = 0; row < size(); row += row < size() / 2 ? 2 : 1)
      thinned.append(this->time(row), {cells(row) + 1, width_ - 1});
    *this = std::move(thinned);
  }
  append(time, probes);
}

void History::forget_after(double time) {
  const std::size_t rows = row_after(time);
  if (rows / block_rows < full_.size()) {
    open_ = *full_[rows / block_rows];
    full_.resize(rows / block_rows);
  }
  open_.resize(rows % block_rows * width_);
}

std::size_t History::row_at(double time) const {
  std::size_t low = 0;
  for (std::size_t high = size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (this->time(middle) < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::size_t History::row_after(double time) const { return row_at(std::nextafter(time, HUGE_VAL)); }

void History::append(double time, std::span<const double> probes) {
  width_ = probes.size() + 1;
  open_.push_back(time);
  open_.insert(open_.end(), probes.begin(), probes.end());
  if (open_.size() == block_rows * width_)
    full_.push_back(std::make_shared<const Block>(std::exchange(open_, {})));
}

}  // namespace kinelab::app
