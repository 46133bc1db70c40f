// One direction of a Gaussian blur whose width differs from layer to layer.

in vec2 uv;
out vec4 result;

uniform sampler2D image;
uniform vec2 direction;
uniform vec4 taps[5];  // a weight for each layer, and how far to either side

void main() {
  vec3 sum = taps[0].rgb * texture(image, uv).rgb;
  for (int i = 1; i < 5; ++i) {
    vec2 offset = taps[i].a * direction;
    sum += taps[i].rgb * (texture(image, uv + offset).rgb + texture(image, uv - offset).rgb);
  }
  result = vec4(sum, 1.0);
}
