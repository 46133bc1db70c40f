#include "app/plot/raster.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "app/plot/font.hpp"

namespace kinelab::app::plot {

namespace {

// A shape is gathered as the share of each pixel that it covers, and then painted at once. So its edge is
// no darker where its own parts overlap.
class Canvas {
 public:
  Canvas(int width, int height) : image_(width, height, 3), coverage_(image_.bytes.size() / 3) {
    std::ranges::fill(image_.bytes, 255);
  }

  void draw(const Stroke& stroke) {
    for (const Points& line : stroke.lines) {
      cover_segment(line[0], line[0], stroke.width / 2);
      if (!stroke.dashes.empty()) {
        cover_dashes(line, stroke);
        continue;
      }
      for (std::size_t i = 1; i < line.size(); ++i) cover_segment(line[i - 1], line[i], stroke.width / 2);
    }
    paint(stroke.color);
  }

  void draw(const Patch& patch) {
    glm::dvec2 low = patch.corners[0], high = low;
    for (const glm::dvec2& corner : patch.corners) {
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
    for (int y = static_cast<int>(low.y) - 1; y <= high.y + 1; ++y) {
      for (int x = static_cast<int>(low.x) - 1; x <= high.x + 1; ++x) {
        double depth = HUGE_VAL;  // of the pixel's centre, inside the nearest side
        glm::dvec2 from = patch.corners.back();
        for (const glm::dvec2& to : patch.corners) {
          const glm::dvec2 side = glm::normalize(to - from);
          depth = std::min(depth, side.x * (y + 0.5 - from.y) - side.y * (x + 0.5 - from.x));
          from = to;
        }
        cover(x, y, depth + 0.5);
      }
    }
    paint(patch.color);
  }

  void draw(const Caption& caption) {
    const double lead = text_width(caption.text, caption.size) * static_cast<int>(caption.anchor) / 2;
    const glm::dvec2 at = caption.reads_upward ? glm::dvec2(-caption.at.y, caption.at.x) : caption.at;
    trace_text(caption.text, caption.size, at - glm::dvec2(lead, 0), [&](int x, int y, float share) {
      caption.reads_upward ? cover(y, -x - 1, share) : cover(x, y, share);
    });
    paint(caption.color);
  }

  sim::Image take() { return std::move(image_); }

 private:
  void cover(int x, int y, double share) {
    if (x < 0 || y < 0 || x >= image_.width || y >= image_.height || !(share > 1.0 / 255)) return;
    const std::size_t pixel = static_cast<std::size_t>(y) * image_.width + x;
    if (coverage_[pixel] == 0) covered_.push_back(pixel);
    coverage_[pixel] = std::max(coverage_[pixel], static_cast<std::uint8_t>(255 * std::min(share, 1.0)));
  }

  void cover_segment(glm::dvec2 a, glm::dvec2 b, double radius) {
    if (a.y > b.y) std::swap(a, b);
    const glm::dvec2 way = b - a;
    const double reach = radius + 0.5, square = std::max(glm::dot(way, way), 1e-12);
    for (int y = static_cast<int>(a.y - reach); y <= b.y + reach; ++y) {
      // Only the part of the segment that is within reach of this row can touch it.
      const auto x_at = [&](double height) {
        return a.x + way.x * std::clamp((height - a.y) / std::max(way.y, 1e-12), 0.0, 1.0);
      };
      const double above = x_at(y + 0.5 - reach), below = x_at(y + 0.5 + reach);
      for (int x = static_cast<int>(std::min(above, below) - reach); x <= std::max(above, below) + reach;
           ++x) {
        const glm::dvec2 offset = glm::dvec2(x + 0.5, y + 0.5) - a;
        cover(x, y, reach - glm::length(offset - way * std::clamp(glm::dot(offset, way) / square, 0.0, 1.0)));
      }
    }
  }

  void cover_dashes(const Points& line, const Stroke& stroke) {
    std::size_t dash = 0;
    double left = stroke.dashes[0];  // of the present dash or gap
    for (std::size_t i = 1; i < line.size(); ++i) {
      const double length = glm::distance(line[i - 1], line[i]);
      const auto at = [&](double way) { return glm::mix(line[i - 1], line[i], way / length); };
      for (double done = 0; done < length;) {
        const double step = std::min(left, length - done);
        if (dash % 2 == 0) cover_segment(at(done), at(done + step), stroke.width / 2);
        done = step < left ? length : done + step;
        left -= step;
        if (left <= 0) left = stroke.dashes[++dash % stroke.dashes.size()];
      }
    }
  }

  // It mixes sRGB values, as an SVG's viewer does.
  void paint(Rgb color) {
    for (const std::size_t pixel : covered_) {
      const unsigned share = std::exchange(coverage_[pixel], 0);
      for (int channel = 0; channel < 3; ++channel) {
        std::uint8_t& byte = image_.bytes[3 * pixel + channel];
        byte = (byte * (255 - share) + (color >> (16 - 8 * channel) & 0xff) * share + 127) / 255;
      }
    }
    covered_.clear();
  }

  sim::Image image_;
  std::vector<std::uint8_t> coverage_;
  std::vector<std::size_t> covered_;  // the pixels whose coverage is not 0
};

}  // namespace

sim::Image rasterize(const Drawing& drawing) {
  Canvas canvas(drawing.width, drawing.height);
  for (const Stroke& stroke : drawing.strokes) canvas.draw(stroke);
  for (const Patch& patch : drawing.patches) canvas.draw(patch);
  for (const Caption& caption : drawing.captions) canvas.draw(caption);
  return canvas.take();
}

}  // namespace kinelab::app::plot
