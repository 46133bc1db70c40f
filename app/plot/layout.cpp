#include "app/plot/layout.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <set>

#include "app/plot/font.hpp"
#include "app/plot/frame.hpp"
#include "app/plot/legend.hpp"
#include "app/plot/range.hpp"

namespace kinelab::app::plot {

namespace {

using Anchor = Caption::Anchor;

// In ems.
constexpr double page_margin = 1.2, legend_size = 0.92, tick_size = 0.86, tick_gap = 0.45;
constexpr double tick_row = 1.5, label_row = 1.5;  // what the ticks' labels and an axis's label take
constexpr double panel_gap = 1.1;

// 22 pixels on a slide of 1280 x 720, and less where the panels would otherwise be mostly type.
double type_size(const Chart& chart) {
  const double width = chart.width, height = chart.height;
  const auto panels = static_cast<double>(std::max<std::size_t>(chart.panels.size(), 1));
  const double across = chart.is_side_by_side ? panels : 1, down = panels / across;
  return std::min({std::sqrt(width * height) / 44, width / (22 + 16 * across), height / (11 + 7 * down)});
}

std::vector<std::string> labels_of(std::span<const Panel> panels) {
  std::vector<std::string> labels;
  for (const Panel& panel : panels) {
    for (const Curve& curve : panel.curves) {
      if (std::ranges::count(labels, curve.label) == 0) labels.push_back(curve.label);
    }
  }
  return labels;
}

// 240 frames end at 3.98 s, and their axis reads better if it ends at 4.
Range reaching_near_tick(Range range) {
  const Scale longer{{range.low, range.high + 0.02 * (range.high - range.low)}};
  for (const Tick& tick : longer.ticks(1, [](const std::string&) { return 0.0; }))
    range.high = std::max(range.high, tick.value);
  return range;
}

// A panel on its way to the drawing.
struct Placed {
  const Panel* panel;
  Frame frame;
  std::vector<Tick> y_ticks;
};

class Layout {
 public:
  explicit Layout(const Chart& chart)
      : chart_(chart),
        em_(type_size(chart)),
        labels_(labels_of(chart.panels)),
        drawing_{chart.width, chart.height},
        free_{glm::dvec2(page_margin * em_), glm::dvec2(chart.width, chart.height) - 2 * page_margin * em_} {}

  Drawing take() {
    add_heading(chart_.title, 1.45 * em_, ink);
    add_heading(chart_.subtitle, 0.92 * em_, faint_ink);
    if (chart_.panels.empty()) return std::move(drawing_);
    take_from_top(0.6 * em_);
    choose_scales();
    const bool has_legend_above = chart_.is_side_by_side && add_legend_above();
    place_vertically();
    if (!has_legend_above) add_legends_beside();
    place_horizontally();
    for (const Placed& placed : placed_) {
      add_axes(placed);
      add_curves(*placed.panel, placed.frame);
    }
    return std::move(drawing_);
  }

 private:
  void take_from_top(double height) {
    free_.corner.y += height;
    free_.size.y -= height;
  }

  // Smaller, and then shorter, if it is wider than `width`.
  void add_fitted(std::string_view text, double width, Caption caption) {
    if (text.empty()) return;
    caption.text = letters_of(text);
    caption.size = std::clamp(width / text_width(caption.text, 1), 0.65 * caption.size, caption.size);
    caption.text = shortened(caption.text, caption.size, width);
    drawing_.captions.push_back(std::move(caption));
  }

  void add_heading(const std::string& text, double size, Rgb color) {
    if (text.empty()) return;
    add_fitted(text, free_.size.x,
               {.at = free_.corner + glm::dvec2(0, 0.8 * size), .size = size, .color = color});
    take_from_top(1.3 * size);
  }

  // Stacked panels with the same horizontal axis show it once.
  void choose_scales() {
    const Axis& first = chart_.panels[0].x;
    shares_x_ = !chart_.is_side_by_side && std::ranges::all_of(chart_.panels, [&](const Panel& panel) {
      return panel.x.label == first.label && panel.x.is_logarithmic == first.is_logarithmic && !panel.x.range;
    });
    Range shared{HUGE_VAL, -HUGE_VAL};
    for (const Panel& panel : chart_.panels) {
      const auto& [x, y, curves] = panel;
      const double margin = std::ranges::any_of(curves, &Curve::has_markers) ? 0.05 : 0;
      Range across = x.range ? *x.range : whole_range(curves, &Curve::x, x.is_logarithmic, margin);
      if (!x.range && !x.is_logarithmic) across = reaching_near_tick(across);
      const Range up = y.range ? *y.range : steady_range(curves, &Curve::y, y.is_logarithmic);
      placed_.push_back({&panel, {.x = {across, x.is_logarithmic}, .y = {up, y.is_logarithmic}}});
      if (!curves.empty()) shared = {std::min(shared.low, across.low), std::max(shared.high, across.high)};
    }
    if (!shares_x_ || shared.low > shared.high) return;
    for (Placed& placed : placed_) placed.frame.x.range = shared;
  }

  void place_vertically() {
    const double axis = (tick_row + label_row) * em_;
    const double between = panel_gap * em_ + (shares_x_ ? 0 : axis);
    const double rows = chart_.is_side_by_side ? 1 : static_cast<double>(placed_.size());
    const double height = (free_.size.y - axis - (rows - 1) * between) / rows;
    double top = free_.corner.y;
    for (auto& [panel, frame, y_ticks] : placed_) {
      frame.box = {{0, top}, {0, height}};
      y_ticks = frame.y.ticks(height, [&](const std::string&) { return std::min(2 * em_, height / 4.5); });
      if (!chart_.is_side_by_side) top += height + between;
    }
  }

  Pen pen_of(const std::string& label) const {
    return {static_cast<std::size_t>(std::ranges::find(labels_, label) - labels_.begin()), em_};
  }

  std::vector<Legend::Entry> entries_of(std::span<const Panel> panels) const {
    std::set<std::string> marked;
    for (const Panel& panel : panels) {
      for (const Curve& curve : panel.curves) {
        if (curve.has_markers) marked.insert(curve.label);
      }
    }
    std::vector<Legend::Entry> entries;
    for (const std::string& label : labels_of(panels)) {
      if (!label.empty()) entries.push_back({letters_of(label), pen_of(label), marked.contains(label)});
    }
    return entries;
  }

  // It leaves the whole width to panels that are side by side. False if it would take more than a few rows.
  bool add_legend_above() {
    for (const int rows : {1, 2, 3}) {
      const Legend legend(entries_of(chart_.panels), {free_.size.x, rows * 1.3 * em_}, legend_size * em_);
      if (legend.type_size() < 0.8 * em_) continue;
      legend.draw(free_.corner + glm::dvec2((free_.size.x - legend.width()) / 2, -0.3 * em_), drawing_);
      take_from_top(legend.height() + 0.4 * em_);
      return true;
    }
    return false;
  }

  Legend legend_beside(std::span<const Panel> panels, double height) const {
    std::vector<Legend::Entry> entries = entries_of(panels);
    const double share = chart_.is_side_by_side ? 0.28 : entries.size() > 12 ? 0.42 : 0.34;
    return {std::move(entries), {share * free_.size.x, height}, legend_size * em_};
  }

  // Stacked panels that have no label in common each have a legend of their own.
  void add_legends_beside() {
    std::size_t entries = 0;
    for (const Panel& panel : chart_.panels) entries += labels_of({&panel, 1}).size();
    std::vector<Legend> legends;
    if (chart_.is_side_by_side || placed_.size() == 1 || entries > labels_.size()) {
      legends.push_back(legend_beside(chart_.panels, placed_.back().frame.box.end().y - free_.corner.y));
    } else {
      for (const Placed& placed : placed_)
        legends.push_back(legend_beside({placed.panel, 1}, placed.frame.box.size.y));
    }
    free_.size.x -= std::ranges::max_element(legends, {}, &Legend::width)->width();
    for (std::size_t i = 0; i < legends.size(); ++i)
      legends[i].draw({free_.end().x, placed_[i].frame.box.corner.y}, drawing_);
  }

  double tick_width(const std::string& label) const { return text_width(letters_of(label), tick_size * em_); }

  void place_horizontally() {
    std::vector<double> gutters;  // to the left of each frame
    for (const Placed& placed : placed_) {
      double widest = 0;
      for (const Tick& tick : placed.y_ticks) widest = std::max(widest, tick_width(tick.label));
      gutters.push_back(widest + (tick_gap + label_row) * em_);
    }
    const double columns = chart_.is_side_by_side ? static_cast<double>(placed_.size()) : 1;
    const double width = (free_.size.x - (columns - 1) * panel_gap * em_) / columns;
    double left = free_.corner.x;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      const double gutter = chart_.is_side_by_side ? gutters[i] : std::ranges::max(gutters);
      Box& box = placed_[i].frame.box;
      box.corner.x = left + gutter;
      box.size.x = std::max(width - gutter, em_);
      add_fitted(placed_[i].panel->y.label, box.size.y + 0.5 * em_,
                 {.at = {left + 0.8 * em_, box.corner.y + box.size.y / 2},
                  .size = em_,
                  .anchor = Anchor::middle,
                  .reads_upward = true});
      if (chart_.is_side_by_side) left += width + panel_gap * em_;
    }
  }

  void add_axes(const Placed& placed) {
    const auto& [panel, frame, y_ticks] = placed;
    const double thin = std::max(std::round(em_ / 22), 1.0);
    // A thin line is sharp only if it covers whole pixels.
    const auto sharp = [&](double x, double y) { return glm::round(glm::dvec2(x, y) - thin / 2) + thin / 2; };
    const glm::dvec2 start = frame.box.corner, end = frame.box.end();
    const double size = tick_size * em_;
    const bool shows_x = !shares_x_ || &placed == &placed_.back();
    Stroke minor{{}, 0xf1f3f6, thin}, major{{}, 0xdce0e6, thin};
    const auto room = [&](const std::string& label) { return tick_width(label) + 1.4 * em_; };
    for (const auto& [value, label] : frame.x.ticks(frame.box.size.x, room)) {
      const double x = start.x + frame.box.size.x * frame.x.share(value);
      (label.empty() ? minor : major).lines.push_back({sharp(x, start.y), sharp(x, end.y)});
      // A label at the end may reach into the gap or the margin beyond, but no further.
      const double middle = std::min(x, end.x + 0.9 * em_ - tick_width(label) / 2);
      if (shows_x && !label.empty())
        drawing_.captions.push_back(
            {letters_of(label), {middle, end.y + (tick_row - 0.25) * em_}, size, Anchor::middle, faint_ink});
    }
    for (const auto& [value, label] : y_ticks) {
      const double y = end.y - frame.box.size.y * frame.y.share(value);
      (label.empty() ? minor : major).lines.push_back({sharp(start.x, y), sharp(end.x, y)});
      if (!label.empty())
        drawing_.captions.push_back({letters_of(label),
                                     {start.x - tick_gap * em_, y + baseline_drop * size},
                                     size,
                                     Anchor::end,
                                     faint_ink});
    }
    const Stroke axes{
        {{sharp(start.x, start.y), sharp(start.x, end.y), sharp(end.x, end.y)}}, faint_ink, thin};
    drawing_.strokes.insert(drawing_.strokes.end(), {minor, major, axes});
    if (!shows_x) return;
    add_fitted(panel->x.label, frame.box.size.x,
               {.at = {(start.x + end.x) / 2, end.y + (tick_row + label_row - 0.2) * em_},
                .size = em_,
                .anchor = Anchor::middle});
  }

  void add_markers(const Curve& curve, const Frame& frame, const Pen& pen) {
    std::set<std::pair<double, double>> taken;  // cells so small that a second marker in one would not show
    for (std::size_t i = 0; i < std::min(curve.x.size(), curve.y.size()); ++i) {
      const glm::dvec2 at = frame.place(curve.x[i], curve.y[i]), cell = glm::floor(at / (0.25 * em_));
      if (frame.contains(at) && taken.emplace(cell.x, cell.y).second)
        drawing_.patches.push_back(pen.marker(at));
    }
  }

  // Those that have diverged go underneath, since they may swing across the whole panel.
  void add_curves(const Panel& panel, const Frame& frame) {
    std::vector<Stroke> crosses;
    for (const bool is_underneath : {true, false}) {
      for (const Curve& curve : panel.curves) {
        if (curve.has_diverged != is_underneath) continue;
        const Pen pen = pen_of(curve.label);
        std::vector<Points> lines = frame.trace(curve);
        if (lines.empty()) continue;
        if (curve.has_diverged) crosses.push_back(pen.cross(lines.back().back()));
        drawing_.strokes.push_back(pen.stroke(std::move(lines)));
        if (curve.has_markers) add_markers(curve, frame, pen);
      }
    }
    std::ranges::move(crosses, std::back_inserter(drawing_.strokes));
  }

  const Chart& chart_;
  double em_;  // the size of the type, in pixels
  std::vector<std::string> labels_;
  Drawing drawing_;
  Box free_;  // what is left for the panels
  std::vector<Placed> placed_;
  bool shares_x_ = false;
};

}  // namespace

Drawing lay_out(const Chart& chart) { return Layout(chart).take(); }

}  // namespace kinelab::app::plot
