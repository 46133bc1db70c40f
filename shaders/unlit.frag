// Colours as they are: flat pictures and wireframes. It also serves where only depth is drawn.

in vec4 surface_color;
out vec4 result;

uniform vec4 front_color;

void main() { result = surface_color * front_color; }
