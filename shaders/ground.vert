// The part of the ground that can be shaded.

uniform vec3 square_on_ground;  // its least x and z, and its side

out vec2 uv;

void main() {
  uv = square_corner(gl_VertexID);
  vec2 place = square_on_ground.xy + uv * square_on_ground.z;
  gl_Position = view_projection * vec4(place.x, 0.0, place.y, 1.0);
}
