in vec2 offset;
flat in vec4 sprite_color;
out vec4 result;

void main() {
  float falloff = max(1.0 - dot(offset, offset), 0.0);
  result = sprite_color * falloff * falloff;
}
