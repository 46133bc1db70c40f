// Comes before every shader, after the #version and the defines that choose its variant.
// Lighting is done in linear RGB, and each fragment shader encodes its result as sRGB.

uniform mat4 view_projection;
uniform vec2 picture_size;  // pixels

// A ghost is drawn in this colour and opacity. Anything else has an opacity of 0 here.
uniform vec4 ghost;

vec3 to_srgb(vec3 linear) {
  linear = clamp(linear, 0.0, 1.0);
  vec3 curve = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
  return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// Corner i of a triangle strip that covers the unit square.
vec2 square_corner(int i) { return vec2(i & 1, i >> 1); }
