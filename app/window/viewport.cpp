#include "app/window/viewport.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "render/context.hpp"

namespace kinelab::app {

namespace {

struct Haste {
  render::Quality quality;
  float resolution;
};
constexpr Haste hastes[] = {{render::Quality::full, 1},
                            {render::Quality::medium, 1},
                            {render::Quality::low, 1},
                            {render::Quality::low, 0.7F}};

// The largest area of this shape in the middle of another.
Area fitted(const Area& area, glm::vec2 shape) {
  const glm::vec2 size = glm::floor(shape * std::min(area.size.x / shape.x, area.size.y / shape.y));
  return {area.corner + glm::floor((area.size - size) / 2.0F), size};
}

void caption(const Area& area, std::string_view text, const ImVec4& color) {
  if (text.empty()) return;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const glm::vec2 padding(scaled(7), scaled(4));
  const float wrap = area.size.x - 4 * padding.x;
  const glm::vec2 size = vec(ImGui::CalcTextSize(text.data(), text.data() + text.size(), false, wrap));
  const glm::vec2 corner(area.corner.x + 2 * padding.x, area.end().y - size.y - 3 * padding.y);
  canvas.AddRectFilled(im(corner - padding), im(corner + size + padding), ImGui::GetColorU32(colors::panel),
                       scaled(4));
  canvas.AddText(nullptr, 0, im(corner), ImGui::GetColorU32(color), text.data(), text.data() + text.size(),
                 wrap);
}

}  // namespace

Viewport::Viewport(Runner& runner) : runner_(runner), haste_(render::is_software_renderer() ? 1 : 0) {}

render::Camera Viewport::camera(const Display& display, std::size_t tile) const {
  const glm::vec2 size = tiles_[tile].area.size;
  const bool has_own_framing = display.mode == Workbench::Mode::sweep && tile < display.views.size();
  return orbit_.camera(display.views[has_own_framing ? tile : 0].framing, size.x / size.y);
}

Pointer Viewport::pointer(const Display& display, const Gesture& gesture, glm::vec2 position) const {
  const Area& area = tiles_[gesture.tile].area;
  Pointer ray = pointer_at(camera(display, gesture.tile),
                           glm::vec2(1, -1) * (2.0F * (position - area.corner) / area.size - 1.0F));
  ray.secondary = gesture.button == Input::Button::secondary;
  return ray;
}

void Viewport::report_camera() {
  runner_.post([orbit = orbit_](Session& session) { session.move_camera(orbit); });
}

void Viewport::take_mouse(const Input& input, const Display& display, bool is_over_scene) {
  mouse_ = input.position;
  std::size_t tile = 0;
  while (tile < drawn_.tiles && !tiles_[tile].area.contains(mouse_)) ++tile;
  is_over_scene = is_over_scene && tile < std::min(drawn_.tiles, display.views.size());

  if (input.kind == Input::Kind::wheel && is_over_scene) {
    orbit_.zoom_in(input.clicks);
    report_camera();
  } else if (input.kind == Input::Kind::press && is_over_scene && !gesture_) {
    const bool pans = input.button == Input::Button::pan;
    gesture_ = {tile, mouse_, input.button,
                std::make_shared<std::atomic<Claim>>(pans ? Claim::camera : Claim::waiting)};
    if (pans) return;
    runner_.post([claim = gesture_->claim, ray = pointer(display, *gesture_, mouse_)](Session& session) {
      *claim = session.apply(Grab{ray}) ? Claim::scene : Claim::camera;
    });
  } else if (input.kind == Input::Kind::move && gesture_ && *gesture_->claim != Claim::camera) {
    runner_.apply(Drag{pointer(display, *gesture_, mouse_)});
  } else if (input.kind == Input::Kind::release && gesture_) {
    // A flick may be over before the scene has answered.
    for (int waited = 0; waited < 100 && *gesture_->claim == Claim::waiting; ++waited)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    follow_gesture(display);
    if (*gesture_->claim != Claim::camera) runner_.apply(Release{});
    gesture_.reset();
  }
}

void Viewport::follow_gesture(const Display& display) {
  if (!gesture_ || *gesture_->claim != Claim::camera || gesture_->last == mouse_) return;
  const glm::vec2 move = glm::vec2(1, -1) * (mouse_ - std::exchange(gesture_->last, mouse_)) /
                         tiles_[gesture_->tile].area.size.y;
  if (gesture_->button == Input::Button::primary) {
    orbit_.turn(move, display.views[0].framing);
  } else {
    orbit_.slide(move);
  }
  report_camera();
}

bool Viewport::take_key(const std::string& key, const Display& display) {
  if (!orbit_.press_key(key, display.views[0].framing)) return false;
  report_camera();
  return true;
}

void Viewport::load_shaders(const std::string& folder) {
  for (Tile& tile : tiles_) tile.renderer.load_shaders(folder);
  shader_folder_ = folder;
  drawn_.size = {};
}

void Viewport::lay_out(const Area& area, const Display& display, std::size_t count) {
  while (tiles_.size() < count) {
    tiles_.emplace_back();
    if (!shader_folder_.empty()) tiles_.back().renderer.load_shaders(shader_folder_);
  }
  const std::size_t columns = columns_for(count);
  const glm::vec2 cells(columns, (count + columns - 1) / columns);
  const glm::vec2 pitch = glm::floor((area.size + scaled(2)) / cells);
  for (std::size_t i = 0; i < count; ++i) {
    tiles_[i].area = {area.corner + pitch * glm::vec2(i % columns, i / columns),
                      glm::max(pitch - scaled(2), 1.0F)};
  }
  if (display.has_shot) tiles_[1].area = fitted(tiles_[1].area, {display.shot.width, display.shot.height});
}

void Viewport::render(const Display& display, int haste, bool has_new_lists) {
  for (std::size_t i = 0; i < drawn_.tiles; ++i) {
    const bool is_shot = i == display.views.size();
    const glm::ivec2 pixels = glm::max(
        tiles_[i].area.size * vec(ImGui::GetIO().DisplayFramebufferScale) * hastes[haste].resolution, 1.0F);
    render::RenderOptions options{pixels.x, pixels.y, hastes[haste].quality};
    options.list_unchanged = !has_new_lists;
    if (drawn_.tiles < display.views.size()) options.ghost = &display.views[1].list;
    tiles_[i].renderer.render(is_shot ? display.shot.list : display.views[i].list,
                              is_shot ? display.shot.camera : camera(display, i), options);
  }
}

// Drawing shares the processor with the simulation on a software renderer, so it gets part of a frame only.
void Viewport::pace(double milliseconds) {
  milliseconds_ += (frames_at_haste_ < 3 ? 1 : 0.1) * (milliseconds - milliseconds_);
  if (quality_ || ++frames_at_haste_ < 20) return;
  const int wanted = haste_ + (milliseconds_ > 18 + 6 * haste_ ? 1 : milliseconds_ < 3 + 2 * haste_ ? -1 : 0);
  const int allowed = std::clamp(wanted, 0, static_cast<int>(std::size(hastes)) - 1);
  if (allowed != std::exchange(haste_, allowed)) frames_at_haste_ = 0;
}

void Viewport::draw(const Area& area, const Display& display, bool has_new_display, bool at_full_quality) {
  if (std::exchange(orbit_serial_, display.orbit_serial) != display.orbit_serial) orbit_ = display.orbit;
  follow_gesture(display);
  const bool has_ghost = display.mode == Workbench::Mode::branch && !display.splits_branch;
  Drawn wanted{area.size, orbit_, has_ghost ? 1 : display.views.size() + (display.has_shot ? 1 : 0),
               drawn_.haste};
  lay_out(area, display, wanted.tiles);

  // A picture that has been still for a moment is drawn once more, at full quality.
  const bool is_moving = has_new_display || wanted != drawn_;
  if (is_moving) last_change_ = ImGui::GetTime();
  if (is_moving) wanted.haste = haste_;
  if (at_full_quality || (display.is_paused && ImGui::GetTime() > last_change_ + 0.3)) wanted.haste = 0;
  if (quality_)
    wanted.haste = static_cast<int>(std::ranges::find(hastes, *quality_, &Haste::quality) - hastes);
  if (is_moving || wanted != drawn_) {
    const auto start = Session::Clock::now();
    const bool has_new_lists = has_new_display || wanted.tiles != drawn_.tiles;
    drawn_ = wanted;
    render(display, wanted.haste, has_new_lists);
    glFinish();  // or the time would be that of handing the work over
    if (is_moving && !at_full_quality)
      pace(std::chrono::duration<double, std::milli>(Session::Clock::now() - start).count());
  }
  show(display);
}

void Viewport::show(const Display& display) const {
  for (std::size_t i = 0; i < drawn_.tiles; ++i) {
    const Area& area = tiles_[i].area;
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    const bool is_shot = i == display.views.size();
    if (is_shot) canvas.AddRectFilled(im(area.corner), im(area.end()), IM_COL32_BLACK);
    canvas.AddImage((ImTextureID) static_cast<std::intptr_t>(tiles_[i].renderer.texture()), im(area.corner),
                    im(area.end()), {0, 1}, {1, 0});
    if (is_shot) {
      caption(area, "the script's camera", colors::text);
    } else if (drawn_.tiles < display.views.size()) {
      caption(area,
              display.views[1].failure.empty() ? "the blue ghost is the original"
                                               : "the original, in blue, has diverged",
              colors::text);
    } else if (const Display::View& view = display.views[i]; !view.label.empty()) {
      caption(area, view.failure.empty() ? view.label : view.label + ": diverged",
              !view.failure.empty()                    ? colors::error
              : display.mode == Workbench::Mode::sweep ? colors::series(i)
                                                       : colors::text);
    }
  }
}

}  // namespace kinelab::app
