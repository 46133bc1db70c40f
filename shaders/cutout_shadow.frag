// The depth, as a light sees it, of a surface that has holes or lets light through.

in vec2 surface_uv;
in vec4 surface_color;

uniform vec4 front_color;
uniform vec2 drawn_opacities;
uniform bool is_translucent;
uniform sampler2D image;

void main() {
  float opacity = surface_color.a * front_color.a;
#ifdef TEXTURED
  opacity *= texture(image, surface_uv).a;
#endif
  // A translucent surface fills its share of each 2 x 2 texels (Bayer's ordered dither), and the shadow's
  // filter blurs that into a lighter shade.
  ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
  float threshold = (float(2 * (texel.x ^ texel.y) + texel.y) + 0.5) / 4.0;
  if (opacity < (is_translucent ? threshold : drawn_opacities.x)) discard;
}
