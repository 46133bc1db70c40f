// Meshes, and the instances of spheres, boxes, rods and bones.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
#ifdef INSTANCED
layout(location = 4) in mat4x3 model;
#else
uniform mat4 model;
#endif
layout(location = 8) in vec2 emission_uv;
layout(location = 9) in vec2 normal_uv;
layout(location = 10) in vec2 metal_roughness_uv;
layout(location = 11) in vec2 occlusion_uv;

out vec3 world_position;
out vec3 world_normal;
out vec2 surface_uv;
out vec2 surface_emission_uv;
out vec2 surface_normal_uv;
out vec2 surface_metal_roughness_uv;
out vec2 surface_occlusion_uv;
out vec4 surface_color;

#ifdef CLOTH
uniform vec3 eye;
uniform float vertex_spacing;  // m

// How much its front faces the key light, times the share of that light that arrives; the eye; and the sky.
out vec3 cloth_facing;

// Cloth is matt and has many vertices, so it is lit at those, which is far cheaper than at every pixel. Its
// shadows are filtered over the distance between them, so they are soft and do not show the triangles.
vec3 facing_of_cloth() {
  const int taps = 8;
  vec3 to_key = light_places[0].xyz;
  float facing = dot(world_normal, to_key);
  vec3 sunny_side = facing < 0.0 ? -world_normal : world_normal;
  vec3 across = normalize(cross(sunny_side, to_key + vec3(1e-3, 0.0, 0.0)) + 1e-9);
  mat2x3 plane = mat2x3(across, cross(sunny_side, across));
  vec3 middle = world_position + (shadow_offset + 0.25 * vertex_spacing) * sunny_side;
  vec2 arm = vec2(1.1 * vertex_spacing, 0.0);
  float lit = 0.0;
  for (int i = 0; i < taps; ++i) {
    lit += lit_share(0, middle + plane * arm * sqrt((float(i) + 0.5) / float(taps)), 2.6);
    arm = golden_turn * arm;
  }
  return vec3(facing * lit / float(taps), dot(world_normal, normalize(eye - world_position)), world_normal.y);
}
#endif

// Turns normals as the inverse transpose does, up to their length and sign, even if the matrix is singular.
mat3 cofactors(mat3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

#ifdef SKINNED
uniform samplerBuffer influences;  // a joint and a weight
uniform samplerBuffer matrices;    // four columns for each joint
uniform samplerBuffer motions;     // a dual quaternion for each joint
uniform int influences_per_vertex;
uniform bool has_motions;

vec3 rotated(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// Kavan, Collins, Zara and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending", 2008.
void skin(inout vec3 point, inout vec3 direction) {
  mat4 matrix = mat4(0.0);
  vec4 real = vec4(0.0);
  vec4 dual = vec4(0.0);
  vec4 first = vec4(0.0);
  for (int i = 0; i < influences_per_vertex; ++i) {
    vec2 influence = texelFetch(influences, gl_VertexID * influences_per_vertex + i).xy;
    int joint = int(influence.x);
    for (int c = 0; c < 4; ++c) matrix[c] += influence.y * texelFetch(matrices, 4 * joint + c);
    if (!has_motions) continue;
    vec4 rotation = texelFetch(motions, 2 * joint);
    if (i == 0) first = rotation;
    float weight = dot(rotation, first) < 0.0 ? -influence.y : influence.y;  // the short way round
    real += weight * rotation;
    dual += weight * texelFetch(motions, 2 * joint + 1);
  }
  point = (matrix * vec4(point, 1.0)).xyz;
  direction = cofactors(mat3(matrix)) * direction;
  if (!has_motions) return;
  dual /= length(real);
  real = normalize(real);
  point = rotated(real, point) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
  direction = rotated(real, direction);
}
#endif

void main() {
  vec3 point = position;
  vec3 direction = normal;
#ifdef SKINNED
  skin(point, direction);
#endif
  world_position = (model * vec4(point, 1.0)).xyz;
  world_normal = normalize(cofactors(mat3(model)) * direction + 1e-18);
  surface_uv = uv;
  surface_emission_uv = emission_uv;
  surface_normal_uv = normal_uv;
  surface_metal_roughness_uv = metal_roughness_uv;
  surface_occlusion_uv = occlusion_uv;
  surface_color = color;
#ifdef CLOTH
  cloth_facing = facing_of_cloth();
#endif
  gl_Position = view_projection * vec4(world_position, 1.0);
}
