#include "render/renderer.hpp"

#include "render/lighting.hpp"
#include "render/overlay.hpp"
#include "render/target.hpp"

namespace kinelab::render {

namespace {

struct Effort {
  int samples, shadow_map_size, shadow_taps;
};
constexpr Effort efforts[] = {{0, 512, 1}, {0, 1024, 4}, {4, 1024, 16}};

// In sRGB.
struct StageColors {
  glm::vec3 zenith, horizon, ground, grid;
};
constexpr StageColors stage_colors[] = {
    {{0.70F, 0.78F, 0.88F}, {0.91F, 0.93F, 0.95F}, {0.85F, 0.86F, 0.88F}, {0.66F, 0.69F, 0.74F}},
    {{0.02F, 0.03F, 0.06F}, {0.07F, 0.09F, 0.14F}, {0.10F, 0.11F, 0.14F}, {0.19F, 0.21F, 0.27F}},
    {},
};

const Color ghost_color = faded(srgb(0x7d8cff), 0.4F);

}  // namespace

// A DrawList on the graphics card.
struct Uploaded {
  Surfaces surfaces;
  Strips lines, sprites;
  std::deque<GlTexture> pictures;

  void update(const DrawList& list) {
    surfaces.update(list);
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
    auto texture = pictures.begin();
    for (const Picture& picture : list.pictures) upload_texture(*texture++, picture.texture, GL_RGBA8);
  }
};

struct Renderer::Implementation {
  Shaders shaders;
  Target target;
  Lighting lighting;
  Overlay overlay;
  Uploaded main, ghost;
  Quads picture_quad;
  GlVertexArray no_attributes;

  // Of the picture being drawn.
  Camera camera;
  glm::vec2 size{1};
  Color tint{0};

  glm::vec3 eye() const { return glm::inverse(camera.view)[3]; }

  Program use(std::string_view vertex_file, std::string_view fragment_file, unsigned variants = 0) {
    const Program program = shaders.use(vertex_file, fragment_file, variants);
    program.set("view_projection", camera.projection * camera.view);
    program.set("eye", eye());
    program.set("picture_size", size);
    program.set("ghost", tint);
    program.set("front_color", Color(1));
    lighting.set_uniforms(program);
    return program;
  }

  struct CameraPass final : Surfaces::Pass {
    CameraPass(Implementation& owner, const DrawList& drawn) : renderer(owner), list(drawn) {}
    Program use(unsigned variants) const override {
      if (list.flat || only_wireframes) return renderer.use("surface.vert", "unlit.frag", variants & skinned);
      return renderer.use("surface.vert", "surface.frag", variants | (list.lights.empty() ? 0U : lambert));
    }
    Implementation& renderer;
    const DrawList& list;
  };

  void draw_stage(const Stage& stage, bool is_transparent) {
    const StageColors& colors = stage_colors[static_cast<int>(stage.backdrop)];
    const Program program = use("stage.vert", "stage.frag");
    program.set("clip_to_ray", glm::inverse(camera.projection * glm::mat4(glm::mat3(camera.view))));
    program.set("zenith", colors.zenith);
    program.set("horizon", colors.horizon);
    program.set("ground", colors.ground);
    program.set("grid", colors.grid);
    program.set("grid_spacing", stage.ground ? stage.grid_spacing : 0);
    program.set("opacity", is_transparent ? 0.0F : 1.0F);
    glBindVertexArray(no_attributes);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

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

  void draw_all(const DrawList& list, const RenderOptions& options) {
    CameraPass pass(*this, list);
    pass.leaves_translucent = true;
    main.surfaces.draw(list, pass);
    if (list.flat) return;
    glDepthMask(GL_FALSE);
    draw_stage(list.stage, options.transparent);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    main.surfaces.draw_translucent(list, pass, eye());
    draw_wireframes(list);
    draw_blended(list, main);
    if (options.ghost) draw_ghost(*options.ghost);
    glDisable(GL_DEPTH_TEST);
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
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDepthMask(GL_TRUE);
  if (!options.list_unchanged) {
    self.main.update(list);
    if (options.ghost) self.ghost.update(*options.ghost);
  }
  if (!list.flat)
    self.lighting.update(list, self.main.surfaces, self.shaders, effort.shadow_map_size, effort.shadow_taps);
  self.target.begin(options.width, options.height, list.flat ? 0 : effort.samples);
  self.draw_all(list, options);
  self.target.finish();
}

unsigned Renderer::texture() const { return implementation_->target.texture(); }

void Renderer::read_pixels(std::span<std::uint8_t> pixels, int channels) {
  implementation_->target.read_pixels(pixels, channels);
}

void Renderer::load_shaders(const std::string& folder) { implementation_->shaders.load(folder); }

std::vector<glm::vec3> Renderer::read_skinned_vertices(const Mesh& mesh) {
  Implementation& self = *implementation_;
  const Geometry& source = mesh.shared_geometry ? *mesh.shared_geometry : mesh.geometry;
  GpuGeometry geometry;
  geometry.update(source);
  self.target.begin(1, 1, 0);  // nothing is drawn, but there must be something to draw on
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
