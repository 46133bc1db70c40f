#pragma once

#include "app/plot/pen.hpp"

namespace kinelab::app::plot {

// A list of labels, each beside a sample of its curve. To fit, it takes smaller type and more columns, then
// shortens the labels, and at last counts those that it leaves out.
class Legend {
 public:
  struct Entry {
    std::u32string label;
    Pen pen;
    bool has_marker;
  };

  // `room` is the most that it may take, and `em` the largest size of its type, in pixels.
  Legend(std::vector<Entry> entries, glm::dvec2 room, double em);

  double width() const { return static_cast<double>(columns_) * column_width_; }
  double height() const;
  double type_size() const { return size_; }
  void draw(glm::dvec2 corner, Drawing& drawing) const;

 private:
  std::vector<Entry> entries_;
  std::size_t left_out_ = 0, rows_ = 1, columns_ = 0;
  double size_ = 0, column_width_ = 0;  // pixels
};

}  // namespace kinelab::app::plot
