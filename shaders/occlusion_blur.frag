// The mean of a 3 x 3 block, without the pixels that are on another surface.

out vec4 result;

uniform sampler2D image;
uniform sampler2D distances;

void main() {
  float own = texelFetch(distances, ivec2(gl_FragCoord.xy), 0).r;
  vec2 sum = vec2(0.0);
  for (int i = 0; i < 9; ++i) {
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(picture_size) - 1);
    float gap = abs(texelFetch(distances, pixel, 0).r - own);
    sum += vec2(texelFetch(image, pixel, 0).r, 1.0) * step(gap, 0.015 * abs(own));
  }
  result = vec4(sum.x / sum.y);
}
