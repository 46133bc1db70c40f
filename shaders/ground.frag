in vec2 uv;
out vec4 result;

uniform sampler2D image;
uniform vec3 tint;  // sRGB

void main() { result = vec4(tint, 1.0) * dot(texture(image, uv).rgb, vec3(1.0)); }
