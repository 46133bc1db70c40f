#include "app/plot/svg.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kinelab::app::plot {

namespace {

// As ASCII, which no reader takes for another encoding.
std::string xml_escaped(std::u32string_view text) {
  std::string escaped;
  for (const char32_t letter : text) {
    escaped += letter == '<'   ? "&lt;"
               : letter == '>' ? "&gt;"
               : letter == '&' ? "&amp;"
               : letter < 0x80 ? std::string{static_cast<char>(letter)}
                               : fmt::format("&#{};", static_cast<std::uint32_t>(letter));
  }
  return escaped;
}

std::string svg_points(const Points& points) {
  std::string text;
  for (const glm::dvec2& point : points)
    text += fmt::format("{}{:.2f},{:.2f}", text.empty() ? "" : " ", point.x, point.y);
  return text;
}

std::string svg_element(const Stroke& stroke) {
  if (stroke.lines.empty()) return "";
  std::string path;
  for (const Points& line : stroke.lines) path += "M" + svg_points(line) + (line.size() == 1 ? "h0" : "");
  const std::string dashes =
      stroke.dashes.empty() ? ""
                            : fmt::format(R"( stroke-dasharray="{:.2f}")", fmt::join(stroke.dashes, " "));
  return fmt::format("<path fill=\"none\" stroke=\"#{:06x}\" stroke-width=\"{:.2f}\"{} d=\"{}\"/>\n",
                     stroke.color, stroke.width, dashes, path);
}

std::string svg_element(const Patch& patch) {
  return fmt::format("<polygon fill=\"#{:06x}\" points=\"{}\"/>\n", patch.color, svg_points(patch.corners));
}

std::string svg_element(const Caption& caption) {
  constexpr const char* anchors[] = {"start", "middle", "end"};
  const std::string turn =
      caption.reads_upward ? fmt::format(" transform=\"rotate(-90 {})\"", svg_points({caption.at})) : "";
  return fmt::format(
      "<text x=\"{:.2f}\" y=\"{:.2f}\" font-size=\"{:.2f}\" text-anchor=\"{}\" "
      "fill=\"#{:06x}\"{}>{}</text>\n",
      caption.at.x, caption.at.y, caption.size, anchors[static_cast<int>(caption.anchor)], caption.color,
      turn, xml_escaped(caption.text));
}

}  // namespace

// The fonts that stand in for Inter are narrower than it, so the text still fits.
std::string svg_text(const Drawing& drawing) {
  std::string text = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"Inter, Helvetica, Arial, sans-serif\" font-weight=\"500\" stroke-linecap=\"round\" "
      "stroke-linejoin=\"round\">\n<rect width=\"{0}\" height=\"{1}\" fill=\"#ffffff\"/>\n",
      drawing.width, drawing.height);
  for (const Stroke& stroke : drawing.strokes) text += svg_element(stroke);
  for (const Patch& patch : drawing.patches) text += svg_element(patch);
  for (const Caption& caption : drawing.captions) text += svg_element(caption);
  return text + "</svg>\n";
}

}  // namespace kinelab::app::plot
