in vec3 world_position;
in vec3 world_normal;
in vec2 surface_uv;
in vec4 surface_color;
out vec4 result;

uniform vec4 front_color;
uniform vec4 back_color;
uniform float cutout;
uniform sampler2D image;
uniform vec3 eye;
uniform float shadow_offset;  // metres off the surface at which the shadow maps are read

uniform int light_count;
uniform vec4 light_places[16];  // w is 1 for a bulb's position and 0 for a sun's direction
uniform vec3 light_colors[16];

// A gingham check: bands of dyed thread cross in both directions, and each thread shows from near by.
vec3 woven(vec3 dye) {
  vec2 blur = fwidth(surface_uv) + 1e-5;
  vec2 band = clamp((abs(fract(surface_uv) - 0.5) - 0.25) / blur + 0.5, 0.0, 1.0);
  band = mix(band, vec2(0.5), clamp(2.0 * blur - 0.5, 0.0, 1.0));
  vec2 thread = abs(fract(surface_uv * 14.0) - 0.5) * 4.0 - 1.0;
  float weave = thread.x * thread.y * clamp(1.0 - 30.0 * max(blur.x, blur.y), 0.0, 1.0);
  float dyed = (band.x + band.y) / 2.0;
  return mix(mix(dye, vec3(0.9, 0.85, 0.76), 0.72), dye, dyed * (1.7 - 0.7 * dyed)) * (1.0 + 0.16 * weave);
}

// A key light with shadows, the sky and floor as ambient light, a fill from the eye and a little sheen.
vec3 studio_light(vec3 albedo, vec3 normal, vec3 to_eye) {
  vec3 to_key = light_places[0].xyz;
  float facing = dot(normal, to_key);
  float key = max(facing, 0.0) * lit_share(0, world_position + shadow_offset * normal, 2.0);
  vec3 ambient = mix(vec3(0.15, 0.14, 0.14), vec3(0.30, 0.33, 0.38), 0.5 + 0.5 * normal.y);
  float fill = 0.16 * max(dot(normal, to_eye), 0.0);
  vec3 shaded = albedo * (ambient + fill + key * vec3(0.74, 0.70, 0.62));
#ifdef WOVEN
  return shaded + albedo * 0.10 * max(-facing, 0.0);  // what comes through the fabric
#else
  return shaded + 0.18 * key * pow(max(dot(normal, normalize(to_key + to_eye)), 0.0), 40.0);
#endif
}

vec3 lambert_light(vec3 albedo, vec3 normal) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < light_count; ++i) {
    vec3 to_light = light_places[i].xyz - light_places[i].w * world_position;
    float strength = max(dot(normal, normalize(to_light)), 0.0) / mix(1.0, dot(to_light, to_light), light_places[i].w);
    if (i < 4) strength *= lit_share(i, world_position + shadow_offset * normal, 1.5);
    sum += strength * light_colors[i];
  }
  return albedo * sum;
}

void main() {
  vec4 albedo = surface_color * (gl_FrontFacing ? front_color : back_color);
#ifdef TEXTURED
  albedo *= texture(image, surface_uv);
  if (albedo.a < cutout) discard;
#endif
#ifdef WOVEN
  albedo.rgb = woven(albedo.rgb);
#endif
  vec3 to_eye = normalize(eye - world_position);
  vec3 facet = normalize(cross(dFdx(world_position), dFdy(world_position)));
  facet *= sign(dot(facet, to_eye));
#ifdef FACETED
  vec3 normal = facet;
#else
  vec3 normal = normalize(dot(world_normal, facet) < 0.0 ? -world_normal : world_normal);
#endif
  if (ghost.a > 0.0) albedo.rgb = ghost.rgb;
#ifdef LAMBERT
  vec3 shaded = lambert_light(albedo.rgb, normal);
#else
  vec3 shaded = studio_light(albedo.rgb, normal, to_eye);
#endif
  result = vec4(to_srgb(shaded), 1.0) * (ghost.a > 0.0 ? ghost.a : 1.0);
}
