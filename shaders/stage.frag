// The sky, and the ground with its grid. These colours are sRGB already.

in vec3 ray;
out vec4 result;

uniform vec3 eye;
uniform vec3 zenith;
uniform vec3 horizon;
uniform vec3 ground;
uniform vec3 grid;
uniform float grid_spacing;  // metres, or 0 for no ground

// The share of this pixel that the lines cover. They fade before they crowd together.
float lines(vec2 cell) {
  vec2 pixel = fwidth(cell) + 1e-6;
  float width = max(picture_size.y / 720.0, 1.0);
  vec2 cover = clamp(0.5 + 0.5 * width - abs(fract(cell + 0.5) - 0.5) / pixel, 0.0, 1.0);
  cover *= clamp(1.0 - 5.0 * width * pixel, 0.0, 1.0);
  return max(cover.x, cover.y);
}

void main() {
  vec3 direction = normalize(ray);
  vec3 sky = mix(horizon, zenith, smoothstep(0.0, 0.6, abs(direction.y)));
  bool hits = grid_spacing > 0.0 && eye.y > 0.0 && direction.y < -1e-4;
  float distance = hits ? -eye.y / direction.y : 1e6;
  vec3 point = eye + distance * direction;

  float spacing = max(grid_spacing, 1e-6);
  float reach = 45.0 * spacing + 2.0 * eye.y;
  float clearness = hits ? exp2(-distance * distance / (reach * reach)) : 0.0;
  float line = max(0.45 * lines(point.xz / spacing), lines(point.xz / (4.0 * spacing)));
  vec3 color = mix(mix(sky, horizon, float(hits)), mix(ground, grid, line * clearness), clearness);
  result = vec4(color, 1.0);
}
