// One square behind everything, with the ray through each corner.

uniform mat4 clip_to_ray;

out vec3 ray;

void main() {
  gl_Position = vec4(2.0 * square_corner(gl_VertexID) - 1.0, 1.0, 1.0);
  ray = (clip_to_ray * gl_Position).xyz;
}
