#pragma once

#include "app/export/painter.hpp"
#include "app/plot/drawing.hpp"

namespace kinelab::app {

// Composes several runs into one picture for a slide: a title and the time, over a grid of labelled cells.
// All of its lettering grows with the picture. It belongs to the thread that made it.
class Collage {
 public:
  struct Cell {
    const Simulation* simulation;
    Framing framing;
    std::string label;
    std::string note;  // at the foot of the cell, such as how the run ended
    bool has_diverged = false;
    const Simulation* ghost = nullptr;  // drawn translucent over it
  };

  // Throws sim::InputError if the cells do not fit.
  Collage(std::string_view title, std::size_t cells, std::size_t columns, glm::ivec2 size, bool transparent,
          render::Quality quality);

  sim::Image compose(std::span<const Cell> cells, const Orbit& orbit, double time);

 private:
  render::Camera camera_of(const Cell& cell, const Orbit& orbit) const;
  void make_room(const Cell& cell, const render::DrawList& list, const Orbit& orbit);
  void draw_scene(const Cell& cell, const render::DrawList& list, const Orbit& orbit);
  void add_note(const Cell& cell);
  void add_heading(sim::Image& image, double time) const;

  std::u32string title_;
  int columns_;
  render::Quality quality_;
  glm::ivec2 size_, pitch_{0};
  int margin_ = 0, heading_height_ = 0, label_height_ = 0;  // pixels
  // Each of these two changes one way only, so that a video does not flicker.
  double label_size_ = 0;
  float widening_ = 1;
  sim::Image tile_;
  std::vector<render::DrawList> lists_;
  render::DrawList ghost_list_;
  std::optional<Painter> painter_;  // made once the cells are known to fit
};

}  // namespace kinelab::app
