// The share of the surroundings that a pixel's surface can see, from the depths round it, after McGuire, Mara
// and Luebke, "Scalable Ambient Obscurance", 2012. Each pixel of a 3 x 3 block turns its taps another way.

out vec4 result;

uniform sampler2D distances;
uniform mat4 projection;

const int tap_count = 8;
const float radius = 0.055;  // of the picture's height

// In the camera's frame, with z away from it.
vec3 point_at(vec2 place) {
  vec2 pixel = clamp(floor(place), vec2(0.0), picture_size - 1.0);
  float distance = texelFetch(distances, ivec2(pixel), 0).r;
  float w = projection[3][3] - projection[2][3] * distance;
  return vec3(((pixel + 0.5) / picture_size * 2.0 - 1.0) * w / vec2(projection[0][0], projection[1][1]), distance);
}

// To the neighbour that is likelier to be on the same surface.
vec3 tangent(vec3 point, vec2 step) {
  vec3 ahead = point_at(gl_FragCoord.xy + step) - point, behind = point - point_at(gl_FragCoord.xy - step);
  return (abs(ahead.z) < abs(behind.z) && ahead != vec3(0.0)) || behind == vec3(0.0) ? ahead : behind;
}

void main() {
  vec3 point = point_at(gl_FragCoord.xy);
  vec3 normal = normalize(cross(normalize(tangent(point, vec2(0.0, 1.0)) + 1e-12),
                                normalize(tangent(point, vec2(1.0, 0.0)) + 1e-12)) + 1e-12);
  float metres = 2.0 * radius * (projection[3][3] - projection[2][3] * point.z) / projection[1][1];
  vec2 cell = floor(mod(gl_FragCoord.xy, 3.0));
  float turn = (cell.x * 3.0 + cell.y + 0.5) / 9.0;
  vec2 arm = radius * picture_size.y * vec2(cos(6.2832 * turn), sin(6.2832 * turn));
  float hidden = 0.0;
  for (int i = 0; i < tap_count; ++i) {
    float share = (float(i) + 0.5 + fract(4.0 * turn)) / (float(tap_count) + 0.5);
    vec3 to_other = point_at(gl_FragCoord.xy + arm * share * (0.3 + 0.7 * share)) - point;
    float squared = dot(to_other, to_other) + 1e-20;
    // What is far in front hides nothing, and nor do the corners between a surface's own triangles.
    float nearness = max(1.0 - squared / (3.0 * metres * metres), 0.0);
    hidden += nearness * max(dot(to_other, normal) * inversesqrt(squared) - 0.1, 0.0);
    arm = golden_turn * arm;
  }
  result = vec4(max(1.0 - 3.0 * hidden / float(tap_count), 0.0));
}
