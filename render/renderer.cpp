#include "render/renderer.hpp"

#include "render/ground_shade.hpp"
#include "render/lighting.hpp"
#include "render/occlusion.hpp"
#include "render/overlay.hpp"
#include "render/scenery.hpp"
#include "render/target.hpp"

namespace kinelab::render {

namespace {

struct Effort {
  int shadow_map_size, ground_map_size;
  bool has_soft_shadows, has_occlusion, has_smooth_edges;
};
constexpr Effort efforts[] = {
    {512, 96, false, false, false}, {1024, 128, true, false, false}, {1024, 176, true, true, true}};

// Occlusion draws every triangle twice more. So many are a crowd of small things, which gains little by it.
constexpr std::size_t most_occluding_triangles = 400'000;

const Color ghost_color = faded(srgb(0x7d8cff), 0.4F);

}  // namespace

// A DrawList on the graphics card.
struct Uploaded {
  Surfaces surfaces;
  Strips lines, sprites;
  std::deque<GlTexture> pictures;
  Extent extent;
  float widest_line = 0;  // as Line::width

  void update(const DrawList& list) {
    extent.clear();
    surfaces.update(list, extent);
    lines.fill(list.lines);
    instance_attribute<Line>(0, 3, offsetof(Line, from));
    instance_attribute<Line>(1, 3, offsetof(Line, to));
    instance_attribute<Line>(2, 4, offsetof(Line, color));
    instance_attribute<Line>(3, 1, offsetof(Line, width));
    instance_attribute<Line>(4, 1, offsetof(Line, on_top), GL_UNSIGNED_BYTE);
    sprites.fill(list.sprites);
    instance_attribute<Sprite>(0, 3, offsetof(Sprite, position));
    instance_attribute<Sprite>(1, 1, offsetof(Sprite, radius));
    instance_attribute<Sprite>(2, 4, offsetof(Sprite, color), GL_UNSIGNED_BYTE);
    pictures.resize(list.pictures.size());
    measure(list);
    auto texture = pictures.begin();
    for (const Picture& picture : list.pictures) upload_texture(*texture++, picture.texture, GL_RGBA8);
  }

  void measure(const DrawList& list) {
    Bounds box;
    widest_line = 0;
    for (const Line& line : list.lines) {
      for (const glm::vec3& end : {line.from, line.to}) box.add(end);
      widest_line = std::max(widest_line, line.width);
    }
    for (const Sprite& sprite : list.sprites) box.add(sprite.position, 1.5F * std::abs(sprite.radius));
    for (const Picture& picture : list.pictures) {
      for (const glm::vec2 corner : {picture.lower_left, picture.upper_right}) box.add({corner, 0});
    }
    extent.add(box);
  }
};

struct Renderer::Implementation {
  Shaders shaders;
  Target target;
  Lighting lighting;
  Occlusion occlusion;
  Scenery scenery;
  GroundShade ground_shade;
  Overlay overlay;
  Uploaded main, ghost;
  Quads picture_quad;

  // Of the picture being drawn.
  Camera camera;
  glm::vec2 size{1};
  Color tint{0};
  unsigned light_variants = 0;
  float ground_nearness = 0;  // see surface.frag

  glm::vec3 eye() const { return glm::inverse(camera.view)[3]; }

  Program use(std::string_view vertex_file, std::string_view fragment_file, unsigned variants = 0) {
    const Program program = shaders.use(vertex_file, fragment_file, variants);
    program.set("view_projection", camera.projection * camera.view);
    program.set("eye", eye());
    program.set("picture_size", size);
    program.set("part_corner", target.shapes_corner());
    program.set("pixel_size", 1.0F / size);
    program.set("ghost", tint);
    program.set("front_color", Color(1));
    program.set("ground_nearness", ground_nearness);
    lighting.set_uniforms(program);
    return program;
  }

  struct CameraPass final : Surfaces::Pass {
    CameraPass(Implementation& owner, const DrawList& drawn) : renderer(owner), list(drawn) {}
    Program use(unsigned variants) const override {
      if (list.flat || only_wireframes) return renderer.use("surface.vert", "unlit.frag", variants & skinned);
      return renderer.use("surface.vert", "surface.frag",
                          variants | renderer.light_variants | (renderer.tint.a > 0 ? ghostly : 0U));
    }
    Implementation& renderer;
    const DrawList& list;
  };

  void draw_wireframes(const DrawList& list) {
    CameraPass pass(*this, list);
    pass.only_wireframes = true;
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_POLYGON_OFFSET_LINE);
    glPolygonOffset(-1, -4);
    main.surfaces.draw(list, pass);
    glDisable(GL_POLYGON_OFFSET_LINE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  }

  void draw_blended(const DrawList& list, const Uploaded& uploaded) {
    auto texture = uploaded.pictures.begin();
    for (const Picture& picture : list.pictures) {
      use("quad.vert", "quad.frag");
      bind_texture(image_unit, GL_TEXTURE_2D, *texture++);
      const Quad quad{
          {picture.lower_left, picture.upper_right}, {0, 1, 1, 0}, Color(1, 1, 1, tint.a > 0 ? tint.a : 1)};
      picture_quad.draw({&quad, 1});
    }
    if (!uploaded.lines.empty()) {
      use("line.vert", "unlit.frag");
      uploaded.lines.draw();
    }
    if (!uploaded.sprites.empty()) {
      use("sprite.vert", "sprite.frag")
          .set("focal_length", glm::vec2(camera.projection[0][0], camera.projection[1][1]));
      uploaded.sprites.draw();
    }
  }

  // Depth comes first, so that only the ghost's nearest layer is blended. It is pushed back a little, and
  // so is hidden wherever the two runs agree.
  void draw_ghost(const DrawList& list) {
    tint = ghost_color;
    draw_blended(list, ghost);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 8);
    for (const bool is_depth_pass : {true, false}) {
      glDepthMask(is_depth_pass);
      glColorMask(!is_depth_pass, !is_depth_pass, !is_depth_pass, !is_depth_pass);
      ghost.surfaces.draw(list, CameraPass(*this, list));
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    tint = Color(0);
  }

  // The light and shade that the picture will need, and then all that is behind the shapes.
  void draw_stage(const DrawList& list, const RenderOptions& options, const Effort& effort) {
    lighting.update(list, main.surfaces, shaders, effort.shadow_map_size);
    const bool is_studio = list.lights.empty();
    const bool has_occlusion = effort.has_occlusion && is_studio && main.surfaces.triangles() > 0 &&
                               main.surfaces.triangles() <= most_occluding_triangles;
    const bool has_shade = is_studio && list.stage.ground && eye().y > 0;
    light_variants = (is_studio ? 0U : lambert) | (effort.has_soft_shadows ? 0U : hard_shadows) |
                     (has_occlusion ? occluded : 0U);
    ground_nearness = list.stage.ground ? 2.5F / std::max(main.surfaces.bounds().radius(), 1e-3F) : 0;
    if (has_occlusion) occlusion.update(list, main.surfaces, shaders, camera, size);
    if (has_shade)
      ground_shade.update(list, main.surfaces, shaders, lighting, effort.ground_map_size, has_occlusion);
    target.begin(options.transparent ? 0 : scenery.draw(list.stage, camera, size, shaders));
    if (!has_shade) return;
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    ground_shade.draw(shaders, camera.projection * camera.view,
                      options.transparent ? glm::vec3(0) : Scenery::shade_color(list.stage));
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
  }

  void draw_shapes(const DrawList& list, const RenderOptions& options) {
    const float margin = 2 + main.widest_line * size.y / 720;  // pixels
    target.begin_shapes(options.ghost ? PicturePart{{0, 0}, size}
                                      : main.extent.part(camera.projection * camera.view, size, margin));
    CameraPass pass(*this, list);
    pass.leaves_translucent = true;
    main.surfaces.draw(list, pass);
    if (list.flat) return;
    light_variants &= ~occluded;  // which is that of the solid surfaces
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    main.surfaces.draw_translucent(list, pass, eye());
    draw_wireframes(list);
    draw_blended(list, main);
    if (options.ghost) draw_ghost(*options.ghost);
    glDisable(GL_DEPTH_TEST);
    target.end_shapes(shaders);
    overlay.draw(list, camera.projection * camera.view, size, shaders);
  }
};

Renderer::Renderer() : implementation_(std::make_unique<Implementation>()) {}
Renderer::~Renderer() = default;

void Renderer::render(const DrawList& list, const Camera& camera, const RenderOptions& options) {
  Implementation& self = *implementation_;
  const Effort& effort = efforts[static_cast<int>(options.quality)];
  self.camera = camera;
  self.size = {options.width, options.height};
  glDisable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDepthMask(GL_TRUE);
  if (!options.list_unchanged) {
    self.main.update(list);
    if (options.ghost) self.ghost.update(*options.ghost);
  }
  self.main.surfaces.fit_spheres(camera, self.size.y);
  if (options.ghost) self.ghost.surfaces.fit_spheres(camera, self.size.y);
  // Sprites and pictures have no edges to smooth.
  const bool has_edges =
      self.main.surfaces.triangles() > 0 || !list.lines.empty() || options.ghost != nullptr;
  self.target.resize(self.size, effort.has_smooth_edges && has_edges && !list.flat);
  if (list.flat) {
    self.target.begin(0);
  } else {
    self.draw_stage(list, options, effort);
  }
  self.draw_shapes(list, options);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glFlush();  // so that the drawing goes on while the caller does other work
}

unsigned Renderer::texture() const { return implementation_->target.texture(); }

void Renderer::read_pixels(std::span<std::uint8_t> pixels, int channels) {
  implementation_->target.read_pixels(pixels, channels);
}

void Renderer::load_shaders(const std::string& folder) {
  implementation_->shaders.load(folder);
  implementation_->scenery.forget();
}

std::vector<glm::vec3> Renderer::read_skinned_vertices(const Mesh& mesh) {
  Implementation& self = *implementation_;
  const Geometry& source = mesh.shared_geometry ? *mesh.shared_geometry : mesh.geometry;
  GpuGeometry geometry;
  geometry.update(source);
  self.target.resize({1, 1}, false);  // nothing is drawn, but there must be something to draw on
  self.target.begin(0);
  const Program program = self.shaders.use("surface.vert", "unlit.frag", skinned);
  program.set("model", mesh.transform);
  self.main.surfaces.set_joints(mesh, geometry, program);

  std::vector<glm::vec3> vertices(source.positions.size());
  const GlBuffer captured;
  upload(GL_TRANSFORM_FEEDBACK_BUFFER, captured, vertices);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
  geometry.bind();
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(vertices.size()));
  glEndTransformFeedback();
  glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     static_cast<GLsizeiptr>(vertices.size() * sizeof(glm::vec3)), vertices.data());
  return vertices;
}

}  // namespace kinelab::render
