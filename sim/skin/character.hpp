#pragma once

#include <cstdint>

#include "sim/io/image.hpp"
#include "sim/rig/skeleton.hpp"

namespace kinelab::sim {

// Meshes on a skeleton, with clips, as glTF 2.0 describes them. Every index in it is valid.
struct Character {
  struct Influence {
    std::uint32_t joint;  // among its skin's
    float weight;
  };
  struct Morph {
    std::vector<glm::vec3> positions, normals;  // changes; either may be empty
    std::string name{};
  };
  struct Material {
    enum class Wrap { repeat, clamp, mirror };
    glm::vec4 color{1};  // linear
    int image = -1;
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    bool is_blocky = false;
    float cutout = 0;             // the opacity below which nothing is drawn
    bool is_translucent = false;  // blended by its opacity, which otherwise only decides the cutout
    int layer = 0;                // translucent parts of a higher layer are drawn later
    bool is_double_sided = true;  // otherwise a triangle is unseen from behind
    bool is_unlit = false;
    float roughness = 0.467F;  // 0 is polished, and 1 has no highlight

    struct Texture {
      int image = -1;
      Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
      bool is_blocky = false;
    };
    glm::vec3 emission{0};  // linear; the light that it gives off, times the texture's colour
    Texture emission_texture{};
    Texture normal_texture{};  // its red tilts the normal toward +u, and its green toward -v
    float normal_scale = 1;

    std::string name{};
    float metallic = 0;
    Texture metal_roughness_texture{}, occlusion_texture{};
    float roughness_scale = 1;  // of that texture's roughness
    float occlusion_strength = 1;
  };
  // The arrays for each vertex, but positions, may be empty.
  struct Part {
    int joint = 0;  // that it moves with, if it has no skin, and whose morph weights it takes
    int skin = -1;
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
    std::vector<glm::uvec3> triangles;
    int influences_per_vertex = 0;
    std::vector<Influence> influences;  // each vertex's sum to 1, the heaviest first
    std::vector<Morph> morphs;
    Material material;
    std::vector<glm::vec2> emission_uvs{}, normal_uvs{}, metal_roughness_uvs{}, occlusion_uvs{};
  };
  struct Skin {
    std::vector<int> joints;
    std::vector<glm::dmat4> inverse_binds;
  };
  struct Track {
    enum class Path { translation, rotation, scale, weights };
    enum class Interpolation { step, linear, cubic_spline };
    int joint;
    Path path;
    Interpolation interpolation;
    std::vector<double> times;   // s, not falling
    std::vector<double> values;  // for each time; a spline has a tangent in, a value and a tangent out
  };
  struct Animation {
    std::string name;
    std::vector<Track> tracks;
    double duration = 0;
  };

  Skeleton skeleton;
  std::vector<std::vector<double>> morph_weights;  // for each joint, at rest
  std::vector<Part> parts;
  std::vector<Skin> skins;
  std::vector<Animation> animations;
  std::vector<Image> images;
  std::vector<std::string> warnings;
  bool faces_backward = false;             // toward -z, as in VRM 0; glTF's characters face +z
  std::vector<std::string> image_files{};  // the bytes of each image as it was read; there may be none
};

struct CharacterPose {
  Pose joints;
  std::vector<std::vector<double>> morph_weights;
};

// `animation` may be null for the rest pose. Before a track's first key and after its last, it holds still.
// Throws InputError for a time that is not a number, or a track that does not fit its keys or the skeleton.
CharacterPose animate(const Character& character, const Character::Animation* animation, double time);

}  // namespace kinelab::sim
