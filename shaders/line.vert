// Each line is a strip of a fixed width on the screen, since core OpenGL has no wide lines.

layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 color;
layout(location = 3) in float width;
layout(location = 4) in float on_top;

uniform vec3 eye;

out vec4 surface_color;

// A little nearer than the point, so that a line on a surface shows.
vec4 projected(vec3 point) { return view_projection * vec4(mix(point, eye, 0.002), 1.0); }

// Where the line from `end` to `other` comes in front of the near plane.
vec4 clipped(vec4 end, vec4 other) {
  float before = end.z + end.w;
  return before < 0.0 ? mix(end, other, min(before / (before - other.z - other.w), 1.0)) : end;
}

void main() {
  vec4 a = clipped(projected(from), projected(to));
  vec4 b = clipped(projected(to), projected(from));
  vec2 along = normalize((b.xy / b.w - a.xy / a.w) * picture_size + 1e-9);
  vec2 corner = square_corner(gl_VertexID);
  float pixels = max(width * picture_size.y / 720.0, 1.0);
  gl_Position = mix(a, b, corner.x);
  gl_Position.xy += vec2(-along.y, along.x) * (2.0 * corner.y - 1.0) * pixels / picture_size * gl_Position.w;
  if (on_top > 0.0) gl_Position.z = -0.999 * abs(gl_Position.w);
  vec4 shown = ghost.a > 0.0 ? vec4(ghost.rgb, ghost.a * color.a) : color;
  surface_color = vec4(to_srgb(shown.rgb), 1.0) * shown.a;
}
