#include "app/plot/legend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/plot/font.hpp"

namespace kinelab::app::plot {

namespace {

// In ems of the legend's type. A column is a gap, a sample, a smaller gap and a label.
constexpr double row_height = 1.4, sample_start = 1, sample_end = 2.7, label_start = 3.15;

}  // namespace

Legend::Legend(std::vector<Entry> entries, glm::dvec2 room, double em) : entries_(std::move(entries)) {
  if (entries_.empty()) return;
  double widest = 0;
  for (const Entry& entry : entries_) widest = std::max(widest, text_width(entry.label, 1));
  for (int percent = 100; percent >= 60; percent -= 5) {
    size_ = em * percent / 100;
    rows_ = static_cast<std::size_t>(std::max(room.y / (row_height * size_), 1.0));
    columns_ = (entries_.size() + rows_ - 1) / rows_;
    column_width_ = (label_start + widest) * size_;
    if (width() <= room.x) break;
  }
  if (width() > room.x) {
    constexpr double least_label = 14;  // ems, of a label that has to be shortened
    const double most_columns = room.x / ((label_start + std::min(widest, least_label)) * size_);
    columns_ = std::min(columns_, static_cast<std::size_t>(std::max(most_columns, 1.0)));
    column_width_ = room.x / static_cast<double>(columns_);
  }
  if (rows_ * columns_ < entries_.size()) {
    left_out_ = entries_.size() - (rows_ * columns_ - 1);
    entries_.resize(entries_.size() - left_out_);
  } else {
    rows_ = (entries_.size() + columns_ - 1) / columns_;
  }
}

double Legend::height() const { return static_cast<double>(rows_) * row_height * size_; }

void Legend::draw(glm::dvec2 corner, Drawing& drawing) const {
  const auto place = [&](std::size_t i, double indent) {
    const std::size_t column = i / rows_, row = i % rows_;
    return corner + glm::dvec2(static_cast<double>(column) * column_width_ + indent * size_,
                               (static_cast<double>(row) + 0.5) * row_height * size_);
  };
  const auto write = [&](std::size_t i, const std::u32string& text, Rgb color) {
    drawing.captions.push_back({.text = shortened(text, size_, column_width_ - label_start * size_),
                                .at = place(i, label_start) + glm::dvec2(0, baseline_drop * size_),
                                .size = size_,
                                .color = color});
  };
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const auto& [label, pen, has_marker] = entries_[i];
    drawing.strokes.push_back(pen.stroke({{place(i, sample_start), place(i, sample_end)}}));
    if (has_marker) drawing.patches.push_back(pen.marker(place(i, (sample_start + sample_end) / 2)));
    write(i, label, ink);
  }
  if (left_out_ > 0) write(entries_.size(), letters_of(fmt::format("and {} more", left_out_)), faint_ink);
}

}  // namespace kinelab::app::plot
