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

out vec3 world_position;
out vec3 world_normal;
out vec2 surface_uv;
out vec2 surface_emission_uv;
out vec2 surface_normal_uv;
out vec4 surface_color;

// Turns normals as the inverse transpose does, up to their length and sign, even if the matrix is singular.
mat3 cofactors(mat3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

#ifdef SKINNED
uniform samplerBuffer influences;  // a joint and a weight
uniform samplerBuffer matrices;    // four columns for each joint
uniform samplerBuffer motions;     // a dual quaternion for each joint
uniform int influences_per_vertex;
uniform bool has_motions;

vec3 rotated(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// Kavan, Collins, Žára and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending", 2008.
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
  world_normal = normalize(cofactors(mat3(model)) * direction + 1e-30);
  surface_uv = uv;
  surface_emission_uv = emission_uv;
  surface_normal_uv = normal_uv;
  surface_color = color;
  gl_Position = view_projection * vec4(world_position, 1.0);
}
