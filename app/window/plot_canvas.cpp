#include "app/window/plot_canvas.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "app/plot/frame.hpp"

namespace kinelab::app {

namespace {

constexpr float tick_type = 0.85F;  // of the panels' type

glm::vec2 tick_extent(const std::string& text) { return tick_type * vec(ImGui::CalcTextSize(text.c_str())); }

ImVec4 color_of(const LivePlot::Source& source) {
  return colors::series(source.color, source.is_original ? 0.4F : 1);
}

class PlotCanvas {
 public:
  PlotCanvas(const Area& area, const LivePlot::Contents& contents)
      : area_(area),
        panel_(contents.panel),
        sources_(contents.sources),
        frame_{.x = {*panel_.x.range}, .y = {*panel_.y.range}} {
    const float top = scaled(4), height = area.size.y - top - scaled(17);
    const float row = std::clamp(height / 6, scaled(20), scaled(40));
    y_ticks_ = frame_.y.ticks(height, [&](const std::string&) { return row; });
    // It widens in steps, or the plot would twitch as its labels change.
    float left = scaled(44);
    for (const plot::Tick& tick : y_ticks_) {
      while (left < tick_extent(tick.label).x + scaled(6)) left += scaled(14);
    }
    float legend = tick_extent(panel_.x.label).x + scaled(8);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (!sources_[i].is_original)
        legend = std::max(legend, ImGui::CalcTextSize(panel_.curves[i].label.c_str()).x);
    }
    has_legend_ = area.size.x > left + legend + scaled(150);
    frame_.box = {area.corner + glm::vec2(left, top),
                  {area.size.x - left - scaled(10) - (has_legend_ ? legend : 0), height}};
  }

  bool has_room() const { return frame_.box.size.x >= 10 && frame_.box.size.y >= 10; }

  void draw() const {
    draw_axes();
    // The first curve goes on top, but one that has diverged may swing across all the others.
    for (const bool is_underneath : {true, false}) {
      for (std::size_t i = sources_.size(); i-- > 0;) {
        if (panel_.curves[i].has_diverged == is_underneath) draw_curve(i);
      }
    }
    if (has_legend_) draw_legend();
  }

  // Over an axis's numbers, the mouse acts on that axis alone.
  void follow_mouse(LivePlot& plot, const Display& display) const {
    ImGui::SetCursorScreenPos(im(area_.corner));
    ImGui::InvisibleButton("canvas", {static_cast<float>(frame_.box.end().x) - area_.corner.x, area_.size.y});
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_held = ImGui::IsItemActive();
    if (!is_held && !ImGui::IsItemHovered()) return;
    const glm::dvec2 mouse = vec(is_held ? io.MouseClickedPos[0] : io.MousePos);
    const glm::dvec2 share = (mouse - frame_.box.corner) / frame_.box.size;
    const bool moves_x = share.x >= 0, moves_y = share.y <= 1;
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
      plot.reset_zoom();
    } else if (io.MouseWheel != 0) {
      const double factor = std::pow(0.8, io.MouseWheel);
      if (moves_x) plot.x = zoomed(frame_.x.range, share.x, factor);
      if (moves_y) plot.y = zoomed(frame_.y.range, 1 - share.y, factor);
    } else if (is_held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, scaled(3))) {
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
      // A drag along time leaves the values fitted, though the hand wavers.
      const bool is_level =
          !plot.y && std::abs(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0).y) < scaled(12);
      if (moves_x) plot.x = slid(frame_.x.range, -io.MouseDelta.x / frame_.box.size.x);
      if (moves_y && !is_level) plot.y = slid(frame_.y.range, io.MouseDelta.y / frame_.box.size.y);
    }
    if (is_held) return;
    ImGui::BeginTooltip();
    if (moves_x && moves_y) list_values(mouse, plot.plot.against, display);
    ImGui::TextDisabled(moves_x && moves_y ? "Wheel to zoom, drag to slide,\ndouble-click to reset."
                                           : "Here the wheel zooms this axis alone.");
    ImGui::EndTooltip();
  }

 private:
  static void write_small(glm::vec2 corner, const std::string& text) {
    ImGui::GetWindowDrawList()->AddText(nullptr, tick_type * ImGui::GetFontSize(), im(corner),
                                        ImGui::GetColorU32(colors::muted), text.c_str());
  }

  void draw_axes() const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImU32 grid = ImGui::GetColorU32(colors::field);
    const glm::vec2 start = frame_.box.corner, end = frame_.box.end();
    canvas.AddRect(im(start), im(end), grid);
    const auto room = [](const std::string& label) { return tick_extent(label).x + scaled(22); };
    for (const auto& [value, label] : frame_.x.ticks(frame_.box.size.x, room)) {
      const auto x = static_cast<float>(std::floor(frame_.place(value, 0).x));
      const float width = tick_extent(label).x;
      canvas.AddLine({x, start.y}, {x, end.y}, grid);
      write_small({std::min(x - width / 2, end.x + scaled(9) - width), end.y + scaled(3)}, label);
    }
    for (const auto& [value, label] : y_ticks_) {
      const auto y = static_cast<float>(std::floor(frame_.place(0, value).y));
      canvas.AddLine({start.x, y}, {end.x, y}, grid);
      write_small(glm::vec2(start.x - scaled(5), y) - tick_extent(label) * glm::vec2(1, 0.5F), label);
    }
  }

  void draw_curve(std::size_t index) const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImU32 color = ImGui::GetColorU32(color_of(sources_[index]));
    const float width = std::max(1.5F, scaled(3) / 2);
    const std::vector<plot::Points> lines = frame_.trace(panel_.curves[index]);
    for (const plot::Points& line : lines) {
      constexpr std::size_t most_at_once = 4000;  // ImGui counts the vertices of a stroke in 16 bits
      for (std::size_t first = 0; first + 1 < line.size(); first += most_at_once) {
        const std::size_t last = std::min(first + most_at_once, line.size() - 1);
        glm::dvec2 pen(-HUGE_VAL);
        for (std::size_t i = first; i <= last; ++i) {
          if (glm::distance(line[i], pen) > 1 || i == last) canvas.PathLineTo(im(pen = line[i]));
        }
        canvas.PathStroke(color, 0, width);
      }
    }
    if (lines.empty() || !panel_.curves[index].has_diverged) return;
    const glm::vec2 last_seen = lines.back().back();
    for (const glm::vec2 arm : {glm::vec2(scaled(4)), glm::vec2(scaled(4), -scaled(4))})
      canvas.AddLine(im(last_seen - arm), im(last_seen + arm), color, 1.3F * width);
  }

  // A branch's original shares its probe's entry.
  void draw_legend() const {
    const glm::vec2 end = frame_.box.end();
    const auto rows = static_cast<float>(std::ranges::count(sources_, false, &LivePlot::Source::is_original));
    const float size = std::min(ImGui::GetFontSize(), static_cast<float>(frame_.box.size.y) / rows);
    glm::vec2 pen(end.x + scaled(10), frame_.box.corner.y);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (sources_[i].is_original) continue;
      ImGui::GetWindowDrawList()->AddText(nullptr, size, im(pen), ImGui::GetColorU32(color_of(sources_[i])),
                                          panel_.curves[i].label.c_str());
      pen.y += size;
    }
    write_small(end + glm::vec2(scaled(18), scaled(3)), panel_.x.label);
  }

  // Of each curve's point that is nearest to the mouse.
  void list_values(glm::dvec2 mouse, const std::string& against, const Display& display) const {
    const std::vector<Probe>& probes = display.settings->declaration().probes;
    const double x = std::lerp(frame_.x.range.low, frame_.x.range.high,
                               (mouse.x - frame_.box.corner.x) / frame_.box.size.x);
    std::optional<double> listed_x;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Curve& curve = panel_.curves[i];
      const ImVec4 color = colors::series(sources_[i].color, sources_[i].is_original ? 0.7F : 1);
      if (curve.has_diverged && against.empty() && (curve.x.empty() || x > curve.x.back())) {
        ImGui::TextColored(color, "%s: diverged", curve.label.c_str());
        continue;
      }
      if (curve.x.empty()) continue;
      const auto place = [&](std::size_t point) { return frame_.place(curve.x[point], curve.y[point]); };
      const auto distance = [&](std::size_t point) {
        return glm::length((place(point) - mouse) * glm::dvec2(1, against.empty() ? 0 : 1));
      };
      std::size_t nearest = 0;
      for (std::size_t point = 1; point < curve.x.size(); ++point)
        nearest = distance(point) < distance(nearest) ? point : nearest;
      if (frame_.contains(place(nearest)))
        ImGui::GetForegroundDrawList()->AddCircleFilled(im(place(nearest)), scaled(3),
                                                        ImGui::GetColorU32(color));
      ImGui::TextColored(color, "%s: %.6g %s", curve.label.c_str(), curve.y[nearest],
                         probes[sources_[i].probe].unit.c_str());
      if (!listed_x) listed_x = curve.x[nearest];
    }
    if (listed_x) ImGui::Text("%s: %.5g", panel_.x.label.c_str(), *listed_x);
  }

  Area area_;
  const Panel& panel_;
  const std::vector<LivePlot::Source>& sources_;
  plot::Frame frame_;
  std::vector<plot::Tick> y_ticks_;
  bool has_legend_;
};

}  // namespace

void draw_plot(const Area& area, LivePlot& plot, const LivePlot::Contents& contents, const Display& display) {
  const PlotCanvas canvas(area, contents);
  if (!canvas.has_room()) return;
  canvas.draw();
  canvas.follow_mouse(plot, display);
}

}  // namespace kinelab::app
