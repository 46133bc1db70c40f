// Comes before every fragment shader, after common.glsl.

uniform sampler2DArrayShadow shadow_maps;
uniform mat4 shadow_matrices[4];  // from the world to each map's texture coordinates and depth
uniform float shadow_texel;       // a texel's share of a map's side
uniform int shadow_taps;

// The share of a light that reaches a point, filtered over a disc of `radius` texels whose taps lie on a
// golden-angle spiral (Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987).
float lit_share(int map, vec3 point, float radius) {
  vec4 projected = shadow_matrices[map] * vec4(point, 1.0);
  vec3 at = projected.xyz / projected.w;
  bool is_covered = projected.w > 0.0 && all(lessThan(abs(at.xy - 0.5), vec2(0.5)));
  int taps = is_covered ? shadow_taps : 0;
  vec2 arm = vec2(radius * shadow_texel * inversesqrt(float(shadow_taps)), 0.0);
  float shaded = 0.0;
  // From the rim inward. Most points are wholly in or out of the shadow, which the first few taps show.
  for (int i = 0; i < taps; ++i) {
    float ring = i == 3 ? 0.0 : sqrt(float(i < 3 ? taps - 1 - i : taps - i));
    shaded += 1.0 - texture(shadow_maps, vec4(at.xy + arm * ring, float(map), min(at.z, 0.9999)));
    arm = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * arm;
    if (i == 3 && (shaded == 0.0 || shaded == 4.0)) taps = 4;
  }
  return 1.0 - shaded / float(max(taps, 1));
}
