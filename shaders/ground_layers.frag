// How dark a point of the ground is, shared between three layers that are then blurred by different amounts.
// The higher a caster is, the more goes to the softer layers.

in vec2 uv;
out vec4 result;

uniform vec3 square_on_ground;
uniform float reach;  // m
uniform sampler2DArray caster_depths;
uniform float shadow_depth;  // m, from the near plane of the key light's map to the far one
uniform sampler2D image;     // the depth of the lowest surface, seen from below
uniform vec2 underside_heights;

const float key_darkness = 0.33;

void main() {
  vec2 place = square_on_ground.xy + uv * square_on_ground.z;
  vec3 at = (shadow_matrices[0] * vec4(place.x, 0.0, place.y, 1.0)).xyz;
  vec3 layers = vec3(0.0);
  // The taps are an odd number of texels apart, so they meet all four of a translucent caster's dither.
  ivec2 first = ivec2(at.xy / shadow_texel - 1.0);
  for (int i = 0; i < 4; ++i) {
    ivec2 texel = clamp(first + 3 * ivec2(square_corner(i)), ivec2(0), ivec2(1.0 / shadow_texel - 0.5));
    float depth = texelFetch(caster_depths, ivec3(texel, 0), 0).r;
    float gap = (at.z - depth) * shadow_depth / reach;
    vec2 softer = clamp(vec2(gap / 0.25, (gap - 0.25) / 1.2), 0.0, 1.0);
    if (depth < 1.0 && gap > 0.0) layers += vec3(1.0 - softer.x, softer.x - softer.y, softer.y);
  }
  layers *= key_darkness / 4.0;

  float lowest = texture(image, uv).r;
  float height = max(mix(underside_heights.x, underside_heights.y, lowest), 0.0) / reach;
  layers.gb += vec2(0.2 * exp2(-height / 0.02), 0.22 * (1.0 - lowest) * exp2(-height / 0.2)) * step(lowest, 0.999);
  result = vec4(layers, 1.0);
}
