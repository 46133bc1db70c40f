layout(location = 0) in vec3 position;
layout(location = 1) in float radius;
layout(location = 2) in vec4 color;

uniform vec2 focal_length;  // the projection's scale along x and y

out vec2 offset;
flat out vec4 sprite_color;

void main() {
  offset = 2.0 * square_corner(gl_VertexID) - 1.0;
  gl_Position = view_projection * vec4(position, 1.0);
  // One that is smaller than a pixel would flicker, so it is drawn larger and fainter.
  float shown = max(radius, 2.4 * gl_Position.w / (focal_length.y * picture_size.y));
  gl_Position.xy += offset * shown * focal_length;
  sprite_color = color * (radius * radius) / (shown * shown);
  if (ghost.a > 0.0) sprite_color = vec4(ghost.rgb, 1.0) * ghost.a * max(sprite_color.a, sprite_color.r);
}
