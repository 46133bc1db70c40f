#include "app/window/plot_panel.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kinelab::app {

namespace {

struct Axis {
  double low = 1e300, high = -1e300;

  void include(double value) {
    if (!(std::abs(value) < 1e290)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  void pad() {
    if (low > high) low = high = 0;
    const double margin = std::max({0.06 * (high - low), 1e-3 * std::abs(high), 1e-9});
    low -= high == low && low == 0 ? 1 : margin;
    high += low == -1 && high == 0 ? 1 : margin;
  }
  float share(double value) const {
    return static_cast<float>(std::clamp((value - low) / (high - low), -1.0, 2.0));
  }
  // Calls mark(value, text) at round values, about this many times.
  template <class Mark>
  void each_tick(float count, const Mark& mark) const {
    const double rough = (high - low) / std::max(count, 2.0F);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough < 1.5 * decade   ? 1
                                  : rough < 3.5 * decade ? 2
                                  : rough < 7.5 * decade ? 5
                                                         : 10);
    for (double i = std::ceil(low / step); i * step <= high; ++i)
      mark(i * step, fmt::format("{:.5g}", i * step + 0.0));
  }
};

struct Curve {
  const History* history;
  std::size_t probe;
  ImVec4 color;
  std::string_view name;  // empty for a branch's original, which shares its probe's entry in the legend
};

// One plot's curves, and where they go.
class LiveChart {
 public:
  LiveChart(const Plot& plot, const Display& display)
      : display_(display), probes_(display.settings->declaration().probes) {
    if (!plot.against.empty()) against_ = index_of(plot.against);
    const bool is_sweep = display.mode == Workbench::Mode::sweep;
    for (std::size_t i = is_sweep && !plot.probes.empty() ? plot.probes.size() - 1 : 0;
         i < plot.probes.size(); ++i) {
      for (std::size_t run = 0; run < display.views.size(); ++run) {
        const Display::View& view = display.views[run];
        curves_.push_back({&view.history, index_of(plot.probes[i]),
                           is_sweep ? colors::series(run) : colors::series(i, run == 0 ? 1 : 0.4F),
                           is_sweep   ? view.label
                           : run == 0 ? plot.probes[i]
                                      : std::string_view()});
      }
    }
    for (const Curve& curve : curves_) {
      for (std::size_t row = 0; row < curve.history->size(); ++row) {
        x_.include(x_of(curve, row));
        y_.include(curve.history->value(row, curve.probe));
      }
    }
    y_.pad();
    if (against_) {
      x_.pad();
    } else {
      x_.low = std::max(display.time - display.restart_time - Display::plotted_seconds, 0.0);
      x_.high = x_.low + Display::plotted_seconds;
    }
  }

  // Such as "J against time (s)".
  std::string axes() const {
    const auto with_unit = [](const Probe& probe) {
      return probe.unit.empty() ? probe.name : fmt::format("{} ({})", probe.name, probe.unit);
    };
    if (curves_.empty()) return "";
    const Probe& first = probes_[curves_[0].probe];
    const bool is_one = std::ranges::count(curves_, curves_[0].probe, &Curve::probe) == std::ssize(curves_);
    const bool share_unit = std::ranges::all_of(
        curves_, [&](const Curve& curve) { return probes_[curve.probe].unit == first.unit; });
    const std::string y = is_one ? with_unit(first) : share_unit ? first.unit : "mixed units";
    return fmt::format("{}{}against {}", y, y.empty() ? "" : " ",
                       against_ ? with_unit(probes_[*against_]) : "time (s)");
  }

  void draw(const Area& area) {
    float legend_width = 0;
    for (const Curve& curve : curves_)
      legend_width = std::max(
          legend_width, ImGui::CalcTextSize(curve.name.data(), curve.name.data() + curve.name.size()).x);
    const bool has_legend = area.size.x > legend_width + scaled(200);
    frame_ = {area.corner + glm::vec2(scaled(48), 0),
              area.size - glm::vec2(scaled(56) + (has_legend ? legend_width : 0), scaled(17))};
    if (frame_.size.x < 10 || frame_.size.y < 10) return;
    draw_axes();
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.PushClipRect(im(frame_.corner), im(frame_.end()), true);
    for (auto curve = curves_.rbegin(); curve != curves_.rend(); ++curve) {
      glm::vec2 last(-1e9F);
      for (std::size_t row = 0; row < curve->history->size(); ++row) {
        const glm::vec2 at = point(*curve, row);
        if (glm::distance(at, last) > scaled(2) || row + 1 == curve->history->size())
          canvas.PathLineTo(im(last = at));
      }
      canvas.PathStroke(ImGui::GetColorU32(curve->color), 0, std::max(1.5F, scaled(3) / 2));
    }
    canvas.PopClipRect();
    glm::vec2 pen(frame_.end().x + scaled(8), frame_.corner.y);
    for (const Curve& curve : curves_) {
      if (!has_legend || curve.name.empty()) continue;
      canvas.AddText(im(pen), ImGui::GetColorU32(curve.color), curve.name.data(),
                     curve.name.data() + curve.name.size());
      pen.y += ImGui::GetFontSize();
    }
    if (ImGui::IsWindowHovered() && frame_.contains(vec(ImGui::GetMousePos()))) show_values();
  }

 private:
  std::size_t index_of(const std::string& name) const {
    return std::ranges::find(probes_, name, &Probe::name) - probes_.begin();
  }
  double x_of(const Curve& curve, std::size_t row) const {
    return against_ ? curve.history->value(row, *against_) : curve.history->time(row) - display_.restart_time;
  }
  glm::vec2 point(double x, double y) const {
    return frame_.corner + frame_.size * glm::vec2(x_.share(x), 1 - y_.share(y));
  }
  glm::vec2 point(const Curve& curve, std::size_t row) const {
    return point(x_of(curve, row), curve.history->value(row, curve.probe));
  }

  void draw_axes() const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const auto mark = [&](glm::vec2 from, glm::vec2 to, const std::string& text, glm::vec2 anchor) {
      constexpr float small = 0.85F;
      const glm::vec2 size = small * vec(ImGui::CalcTextSize(text.c_str())) + glm::vec2(scaled(5), 0);
      canvas.AddLine(im(glm::floor(from)), im(glm::floor(to)), ImGui::GetColorU32(colors::field));
      canvas.AddText(nullptr, small * ImGui::GetFontSize(), im(from - anchor * size),
                     ImGui::GetColorU32(colors::muted), text.c_str());
    };
    canvas.AddRect(im(frame_.corner), im(frame_.end()), ImGui::GetColorU32(colors::field));
    x_.each_tick(frame_.size.x / scaled(60), [&](double x, const std::string& text) {
      mark(point(x, y_.low), point(x, y_.high), text, {0.3F, -0.2F});
    });
    y_.each_tick(frame_.size.y / scaled(32), [&](double y, const std::string& text) {
      mark(point(x_.low, y), point(x_.high, y), text, {1, 0.5F});
    });
  }

  void show_values() const {
    ImGui::BeginTooltip();
    const glm::vec2 mouse = vec(ImGui::GetMousePos());
    for (const Curve& curve : curves_) {
      if (curve.history->size() == 0) continue;
      const auto distance = [&](std::size_t row) {
        return glm::length((point(curve, row) - mouse) * glm::vec2(1, against_ ? 1 : 0));
      };
      std::size_t nearest = 0;
      for (std::size_t row = 1; row < curve.history->size(); ++row)
        nearest = distance(row) < distance(nearest) ? row : nearest;
      ImGui::GetForegroundDrawList()->AddCircleFilled(im(point(curve, nearest)), scaled(3),
                                                      ImGui::GetColorU32(curve.color));
      if (&curve == curves_.data())
        ImGui::Text("%s = %.5g", against_ ? probes_[*against_].name.c_str() : "time", x_of(curve, nearest));
      ImGui::TextColored(curve.color, "%s: %.6g %s",
                         curve.name.empty() ? "   original" : std::string(curve.name).c_str(),
                         curve.history->value(nearest, curve.probe), probes_[curve.probe].unit.c_str());
    }
    ImGui::EndTooltip();
  }

  const Display& display_;
  const std::vector<Probe>& probes_;
  std::optional<std::size_t> against_;
  std::vector<Curve> curves_;
  Axis x_, y_;
  Area frame_;
};

void choose_probes(Plot& plot, const std::vector<Probe>& probes) {
  if (!ImGui::BeginPopup("probes")) return;
  for (const Probe& probe : probes) {
    bool is_shown = std::ranges::count(plot.probes, probe.name) > 0;
    if (ImGui::Checkbox(probe.name.c_str(), &is_shown)) {
      if (std::erase(plot.probes, probe.name) == 0) plot.probes.push_back(probe.name);
      plot.title = "Probes";
    }
    tooltip(probe.help);
  }
  if (ImGui::BeginCombo("against", plot.against.empty() ? "time" : plot.against.c_str())) {
    if (ImGui::Selectable("time")) plot.against.clear();
    for (const Probe& probe : probes) {
      if (ImGui::Selectable(probe.name.c_str())) plot.against = probe.name;
    }
    ImGui::EndCombo();
  }
  ImGui::EndPopup();
}

}  // namespace

void PlotPanel::draw(const Area& area, const Display& display) {
  const Declaration& scene = display.settings->declaration();
  if (scene.name != scene_) {
    scene_ = scene.name;
    plots_ = scene.plots.empty() ? std::vector<Plot>{{"Probes", {scene.probes[0].name}}} : scene.plots;
  }
  begin_panel("plots", area);
  const float width = (area.size.x - scaled(12)) / static_cast<float>(plots_.size());
  for (std::size_t i = 0; i < plots_.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    const glm::vec2 corner = area.corner + glm::vec2(scaled(8) + width * static_cast<float>(i), scaled(6));
    ImGui::SetCursorScreenPos(im(corner));
    if (ImGui::SmallButton((plots_[i].title + "…###choose").c_str())) ImGui::OpenPopup("probes");
    tooltip("Choose the probes and the horizontal axis");
    choose_probes(plots_[i], scene.probes);
    LiveChart chart(plots_[i], display);
    ImGui::SameLine();
    ImGui::PushClipRect(im(corner), im(corner + glm::vec2(width - scaled(8), area.size.y)), true);
    ImGui::TextDisabled("%s", chart.axes().c_str());
    chart.draw({corner + glm::vec2(0, scaled(25)), {width - scaled(12), area.size.y - scaled(33)}});
    ImGui::PopClipRect();
    ImGui::PopID();
  }
  ImGui::End();
}

}  // namespace kinelab::app
