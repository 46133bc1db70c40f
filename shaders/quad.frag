in vec2 uv;
flat in vec4 quad_color;
out vec4 result;

uniform sampler2D image;

void main() { result = quad_color * texture(image, uv); }
