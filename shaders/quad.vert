// Rectangles in the plane z = 0: pictures, letters and swatches.

layout(location = 0) in vec4 corners;  // x and y of one, then of the opposite one
layout(location = 1) in vec4 uv_corners;
layout(location = 2) in vec4 color;

out vec2 uv;
flat out vec4 quad_color;

void main() {
  vec2 corner = square_corner(gl_VertexID);
  uv = mix(uv_corners.xy, uv_corners.zw, corner);
  quad_color = vec4(to_srgb(color.rgb), 1.0) * color.a;
  gl_Position = view_projection * vec4(mix(corners.xy, corners.zw, corner), 0.0, 1.0);
}
