// The mean of a pixel's samples.

out vec4 result;

uniform sampler2DMS samples;
uniform vec2 part_corner;  // pixels: where in the picture they start

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy - part_corner);
  result = vec4(0.0);
  for (int i = 0; i < 4; ++i) result += 0.25 * texelFetch(samples, pixel, i);
}
