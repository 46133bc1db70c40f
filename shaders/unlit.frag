// Colours as they are: flat pictures and wireframes.

in vec4 surface_color;
out vec4 result;

uniform vec4 front_color;

void main() { result = surface_color * front_color; }
