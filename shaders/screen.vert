// One square over the whole target, at the far plane.

out vec2 uv;

void main() {
  uv = square_corner(gl_VertexID);
  gl_Position = vec4(2.0 * uv - 1.0, 1.0, 1.0);
}
