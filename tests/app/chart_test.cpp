// Ticks, ranges, and what ends up where in a chart's file.
#include "app/plot/chart.hpp"

#include <fmt/core.h>

#include "app/plot/font.hpp"
#include "app/plot/frame.hpp"
#include "app/plot/layout.hpp"
#include "app/plot/range.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;

// Each label takes 50 pixels.
std::vector<std::string> tick_labels(Range range, bool is_logarithmic, double length) {
  std::vector<std::string> labels;
  for (const plot::Tick& tick :
       plot::Scale{range, is_logarithmic}.ticks(length, [](const std::string&) { return 50.0; })) {
    if (!tick.label.empty()) labels.push_back(tick.label);
  }
  return labels;
}

// From 0 to 4 s.
Curve sampled_curve(std::string label, const std::function<double(double)>& value, int points = 241) {
  Curve curve{std::move(label)};
  for (int i = 0; i < points; ++i) curve.y.push_back(value(curve.x.emplace_back(4.0 * i / (points - 1))));
  return curve;
}

Range range_beside_a_sine(const Curve& curve) {
  const Curve curves[] = {curve, sampled_curve("", [](double t) { return std::sin(5 * t); })};
  return plot::steady_range(curves, &Curve::y, false);
}

TEST(Ticks, AreRoundAndAsManyAsFit) {
  EXPECT_THAT(tick_labels({-0.13, 0.3}, false, 300), ElementsAre("−0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(tick_labels({-0.13, 0.3}, false, 150), ElementsAre("0", "0.2"));
  EXPECT_THAT(tick_labels({9.8099, 9.8121}, false, 150), ElementsAre("9.810", "9.811", "9.812"));
  EXPECT_THAT(tick_labels({0, 4e-12}, false, 120), ElementsAre("0", "2×10⁻¹²", "4×10⁻¹²"));
  EXPECT_THAT(tick_labels({0, 1e200}, false, 120), ElementsAre("0", "0.5×10²⁰⁰", "1.0×10²⁰⁰"));
}

TEST(Ticks, OfALogarithmicAxisArePowersOfTen) {
  EXPECT_THAT(tick_labels({1e-3, 2}, true, 400), ElementsAre("10⁻³", "10⁻²", "10⁻¹", "10⁰"));
  EXPECT_THAT(tick_labels({1e-12, 1}, true, 180), ElementsAre("10⁻¹⁰", "10⁻⁵", "10⁰"));
  EXPECT_THAT(tick_labels({0.015, 0.6}, true, 400), ElementsAre("0.02", "0.05", "0.1", "0.2", "0.5"));
}

TEST(PlotRange, IsNotFlattenedByARunThatDiverges) {
  Curve diverged = sampled_curve("", [](double t) { return t < 1 ? 0 : t < 2 ? -300 : NAN; });
  diverged.has_diverged = true;
  for (const Curve& curve :
       {diverged, sampled_curve("growing", [](double t) { return 1e-3 * std::exp(3 * t); }),
        sampled_curve("exploded", [](double t) { return t < 1 ? 0 : 1e9; })}) {
    EXPECT_THAT(range_beside_a_sine(curve).low, AllOf(testing::Gt(-2.3), testing::Lt(-1))) << curve.label;
    EXPECT_THAT(range_beside_a_sine(curve).high, AllOf(testing::Gt(1), testing::Lt(2.3))) << curve.label;
  }
}

TEST(PlotRange, HoldsACurveThatIsMerelyLarge) {
  for (const Curve& curve : {sampled_curve("falling", [](double t) { return 100 * t * t; }),
                             sampled_curve("pushed", [](double t) { return t < 3 ? 0.0 : 500; }),
                             sampled_curve("just pushed", [](double t) { return t < 4 ? 0.0 : 500; }),
                             sampled_curve("heavy", [](double t) { return 1e7 + 1e-3 * std::exp(3 * t); })})
    EXPECT_GT(range_beside_a_sine(curve).high, curve.y.back()) << curve.label;
}

TEST(PlotRange, GivesAConstantRoomAndIgnoresWhatCannotBeDrawn) {
  const auto range_of = [](std::vector<double> values, bool is_logarithmic) {
    const Curve curves[] = {{.y = std::move(values)}};
    const Range range = plot::whole_range(curves, &Curve::y, is_logarithmic, 0);
    return std::vector{range.low, range.high};
  };
  EXPECT_THAT(range_of({10, 10, NAN, HUGE_VAL}, false), ElementsAre(9, 11));
  EXPECT_THAT(range_of({0}, false), ElementsAre(-1, 1));
  EXPECT_THAT(range_of({-5, 0, 1, 100}, true), ElementsAre(1, 100));
}

TEST(PlotFrame, CutsACurveAtItsEdgesAndAtGaps) {
  const plot::Frame frame{{{0, 0}, {100, 100}}, {{0, 100}}, {{0, 100}}};
  const Curve curve{"", {0, 50, 75, 80, 90}, {50, 150, 50, NAN, 0}};
  EXPECT_THAT(frame.trace(curve), ElementsAre(plot::Points{{0, 50}, {25, 0}},
                                              plot::Points{{62.5, 0}, {75, 50}}, plot::Points{{90, 100}}));
}

TEST(PlotFrame, ThinsAMillionPointsAndKeepsAPeak) {
  Curve curve = sampled_curve(
      "", [](double t) { return 0.1 * std::sin(1e4 * t); }, 1'000'000);
  curve.y[345'678] = 1;
  const plot::Points line = plot::Frame{{{0, 0}, {1000, 100}}, {{0, 4}}, {{-1, 1}}}.trace(curve).at(0);
  EXPECT_LT(line.size(), 8100);
  EXPECT_EQ(std::ranges::min(line, {}, [](glm::dvec2 point) { return point.y; }).y, 0);
}

// The labels of the ticks are the witnesses of where a value belongs.
TEST(ChartFile, PutsAPointLevelWithItsTicksInBothFormats) {
  const Chart chart{
      .panels = {{{"x", false, Range{0, 10}}, {"y", true, Range{1, 1e4}}, {{"", {3, 7}, {1e3, 10}}}}}};
  const auto label = [drawing = plot::lay_out(chart)](const std::u32string& text) {
    return *std::ranges::find(drawing.captions, text, &plot::Caption::text);
  };
  const auto place = [&](const std::u32string& x, const std::u32string& y) {
    return glm::dvec2(label(x).at.x, label(y).at.y - plot::baseline_drop * label(y).size);
  };
  const glm::dvec2 from = place(U"3", U"10³"), to = place(U"7", U"10¹");
  EXPECT_LT(from.x, to.x);
  EXPECT_LT(from.y, to.y);
  EXPECT_THAT(chart_file(chart, "a.svg"),
              HasSubstr(fmt::format("d=\"M{:.2f},{:.2f} {:.2f},{:.2f}\"", from.x, from.y, to.x, to.y)));

  const sim::Image image = sim::decode_image(chart_file(chart, "a.PNG"), "a.png");
  ASSERT_EQ(image.width, 1280);
  const auto color_at = [&](glm::ivec2 pixel) {
    const std::uint8_t* bytes = &image.bytes[image.offset(pixel.x, pixel.y)];
    return bytes[0] << 16 | bytes[1] << 8 | bytes[2];
  };
  for (const double share : {0.0, 0.3, 1.0})
    EXPECT_EQ(color_at(glm::mix(from, to, share)), 0x0072b2) << share;
  EXPECT_NE(color_at(glm::mix(from, to, 1.02)), 0x0072b2);
  EXPECT_NE(color_at(glm::mix(from, to, 0.3) + glm::dvec2(0, 4)), 0x0072b2);
}

TEST(ChartFile, KeepsAUsersTextAsTextInAnSvg) {
  const std::string svg = chart_file({.title = "</text><b> & \x01 é \xe9 \xff"}, "a.svg");
  EXPECT_THAT(svg, HasSubstr(">&lt;/text&gt;&lt;b&gt; &amp;   &#233; &#65533; &#65533;</text>"));
}

TEST(ChartLayout, CurvesOfOneLabelShareAColourAndAnEntry) {
  const Curve euler{"euler", {0, 1}, {0, 1}, true}, rk4{"rk4", {0, 1}, {1, 0}, true};
  const plot::Drawing drawing =
      plot::lay_out({.panels = {{.curves = {euler, rk4}}, {.curves = {rk4}}}, .is_side_by_side = true});
  EXPECT_EQ(std::ranges::count(drawing.captions, U"rk4", &plot::Caption::text), 1);
  EXPECT_EQ(std::ranges::count(drawing.patches, 0x0072b2U, &plot::Patch::color), 2 + 1);
  EXPECT_EQ(std::ranges::count(drawing.patches, 0xd55e00U, &plot::Patch::color), 4 + 1);
}

plot::Box box_of(const plot::Caption& caption) {
  const double width = plot::text_width(caption.text, caption.size);
  const glm::dvec2 corner(-width * static_cast<int>(caption.anchor) / 2, -0.75 * caption.size);
  if (!caption.reads_upward) return {caption.at + corner, {width, 0.95 * caption.size}};
  return {caption.at + glm::dvec2(corner.y, -corner.x - width), {0.95 * caption.size, width}};
}

void expect_text_apart_and_inside(const Chart& chart) {
  std::vector<plot::Box> boxes;
  for (const plot::Caption& caption : plot::lay_out(chart).captions) {
    const plot::Box box = box_of(caption);
    ASSERT_TRUE(box.corner.x >= 0 && box.corner.y >= 0 && box.end().x <= chart.width &&
                box.end().y <= chart.height)
        << "caption " << boxes.size();
    for (const plot::Box& other : boxes) {
      const glm::dvec2 overlap = glm::min(box.end(), other.end()) - glm::max(box.corner, other.corner);
      ASSERT_FALSE(overlap.x > 0 && overlap.y > 0) << "at " << box.corner.x << ", " << box.corner.y;
    }
    boxes.push_back(box);
  }
}

TEST(ChartLayout, NoTextIsCutOffOrOverlapsAnother) {
  const std::string long_text(200, 'W');
  for (const glm::ivec2 size : {glm::ivec2(1280, 720), {400, 900}, {3000, 500}, {16, 9}}) {
    for (const int curves : {0, 3, 30, 200}) {
      for (const bool is_side_by_side : {false, true}) {
        Chart chart{long_text, long_text, {}, is_side_by_side, size.x, size.y};
        for (const double scale : {1.0, -1e-200, 1e308}) {
          Panel& panel = chart.panels.emplace_back(Panel{{long_text}, {long_text}});
          for (int i = 0; i < curves; ++i)
            panel.curves.push_back({std::string(3 * i, 'w'), {0, 1e7}, {scale, scale / (i + 1)}});
        }
        SCOPED_TRACE(
            fmt::format("{} x {}, {} curves, side by side: {}", size.x, size.y, curves, is_side_by_side));
        expect_text_apart_and_inside(chart);
      }
    }
  }
}

}  // namespace
}  // namespace kinelab::app
