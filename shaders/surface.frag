in vec3 world_position;
in vec3 world_normal;
in vec2 surface_uv;
in vec2 surface_emission_uv;
in vec2 surface_normal_uv;
in vec4 surface_color;
out vec4 result;

uniform vec4 front_color;
uniform vec4 back_color;
uniform vec2 drawn_opacities;  // from x, up to but not at y
uniform bool is_translucent;
uniform float shininess;
uniform vec3 emission;
uniform sampler2D image;
uniform sampler2D emission_image;
uniform sampler2D normal_image;
uniform float normal_scale;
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

// The normal as its texture tilts it. The directions of u and v come from how they and the position change
// from pixel to pixel, so they follow the skin and the mesh needs no tangents.
vec3 tilted(vec3 normal) {
  vec3 tilt = 2.0 * texture(normal_image, surface_normal_uv).xyz - 1.0;
  vec2 uv_dx = dFdx(surface_normal_uv), uv_dy = dFdy(surface_normal_uv);
  float handedness = sign(uv_dx.x * uv_dy.y - uv_dy.x * uv_dx.y);
  vec3 along_u = handedness * (dFdx(world_position) * uv_dy.y - dFdy(world_position) * uv_dx.y);
  vec3 along_v = handedness * (dFdy(world_position) * uv_dx.x - dFdx(world_position) * uv_dy.x);
  vec3 right = along_u - normal * dot(normal, along_u);
  if (dot(right, right) < 1e-30) return normal;
  right = normalize(right);
  vec3 up = cross(normal, right);
  up *= -sign(dot(up, along_v));
  float scale = gl_FrontFacing ? normal_scale : -normal_scale;  // a bump is a dent from behind
  return normalize(scale * (tilt.x * right + tilt.y * up) + max(tilt.z, 1e-3) * normal);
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
  float highlight = pow(max(dot(normal, normalize(to_key + to_eye)), 1e-6), shininess);
  return shaded + min(0.0045 * shininess, 0.8) * key * highlight;  // the tighter, the brighter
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
#endif
  vec3 glow = emission;
#ifdef EMISSION_TEXTURED
  glow *= texture(emission_image, surface_emission_uv).rgb;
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
#ifdef NORMAL_TEXTURED
  normal = tilted(normal);
#endif
#ifdef CUTOUT
  // After the derivatives, which need the neighbouring pixels.
  if (albedo.a < drawn_opacities.x || albedo.a >= drawn_opacities.y) discard;
#endif
  float opacity = is_translucent ? albedo.a : 1.0;
  if (ghost.a > 0.0) {
    albedo.rgb = ghost.rgb;
    glow = vec3(0.0);
    opacity = ghost.a;
  }
#if defined(UNLIT)
  vec3 shaded = albedo.rgb;
#elif defined(LAMBERT)
  vec3 shaded = lambert_light(albedo.rgb, normal);
#else
  vec3 shaded = studio_light(albedo.rgb, normal, to_eye);
#endif
  result = vec4(to_srgb(shaded + glow), 1.0) * opacity;
}
