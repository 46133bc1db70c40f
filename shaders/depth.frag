// How far a surface is in front of a light or the camera. It may have holes, or let light through.

in vec3 world_position;
in vec2 surface_uv;
in vec4 surface_color;
out vec4 result;

uniform mat4 view;
uniform vec4 front_color;
uniform vec2 drawn_opacities;
uniform bool is_translucent;
uniform sampler2D image;

void main() {
  result = vec4(-(view * vec4(world_position, 1.0)).z);
#ifdef CUTOUT
  float opacity = surface_color.a * front_color.a;
#ifdef TEXTURED
  opacity *= texture(image, surface_uv).a;
#endif
  // A translucent surface fills its share of each 2 x 2 texels (Bayer's ordered dither), and the shadow's
  // filter blurs that into a lighter shade.
  ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
  float threshold = (float(2 * (texel.x ^ texel.y) + texel.y) + 0.5) / 4.0;
  if (opacity < (is_translucent ? threshold : drawn_opacities.x)) discard;
#endif
}
