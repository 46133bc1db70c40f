// Comes before every shader, after common.glsl.

uniform sampler2DArrayShadow shadow_maps;
uniform mat4 shadow_matrices[4];  // from the world to each map's texture coordinates and depth
uniform float shadow_texel;       // a texel's share of a map's side
uniform float shadow_offset;      // metres off the surface at which the maps are read
uniform vec4 light_places[16];    // w is 1 for a bulb's position and 0 for a sun's direction

// Taps that each turn by this from the last cover a disc evenly.
const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// The share of a light that reaches a point, filtered over a disc of `radius` texels (Reeves, Salesin and
// Cook, "Rendering Antialiased Shadows with Depth Maps", 1987).
float lit_share(int map, vec3 point, float radius) {
  vec4 projected = shadow_matrices[map] * vec4(point, 1.0);
  vec3 at = projected.xyz / projected.w;
  bool is_covered = projected.w > 0.0 && all(lessThan(abs(at.xy - 0.5), vec2(0.5)));
  vec4 middle = vec4(at.xy, float(map), min(at.z, 0.9999));
#ifdef HARD_SHADOWS
  float lit = texture(shadow_maps, middle);
#else
  // Each tap is itself the mean of four texels. A grid that is turned against theirs shows the fewest steps.
  vec2 arm = radius * shadow_texel * vec2(0.67, 0.22);
  float lit = 0.0;
  for (int i = 0; i < 4; ++i) {
    lit += 0.25 * texture(shadow_maps, middle + vec4(arm, 0.0, 0.0));
    arm = vec2(-arm.y, arm.x);
  }
#endif
  return is_covered ? lit : 1.0;
}
