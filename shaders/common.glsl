// Comes before every shader, after the #version and the defines that choose its variant.
// Lighting is done in linear RGB, and each fragment shader encodes its result as sRGB.

uniform mat4 view_projection;
uniform vec2 picture_size;  // pixels

// A ghost is drawn in this colour and opacity. Anything else has an opacity of 0 here.
uniform vec4 ghost;

// The curve is a least-squares fit to sRGB's, since pow() is slow on a software renderer. It is within a third
// of one step of 255.
vec3 to_srgb(vec3 linear) {
  linear = clamp(linear, 0.0, 1.0);
  vec3 root = sqrt(linear);
  vec3 curve = 0.81016 * root + 0.31725 * sqrt(root) - 0.04654 * linear - 0.08088;
  return min(12.92 * linear, max(curve, 0.04045));
}

// Corner i of a triangle strip that covers the unit square.
vec2 square_corner(int i) { return vec2(i & 1, i >> 1); }
