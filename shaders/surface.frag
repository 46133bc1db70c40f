in vec3 world_position;
in vec3 world_normal;
in vec2 surface_uv;
in vec2 surface_emission_uv;
in vec2 surface_normal_uv;
in vec2 surface_metal_roughness_uv;
in vec2 surface_occlusion_uv;
in vec4 surface_color;
#ifdef CLOTH
in vec3 cloth_facing;
#endif
out vec4 result;

uniform vec4 front_color;
uniform vec4 back_color;
uniform vec2 drawn_opacities;  // from x, up to but not at y
uniform bool is_translucent;
uniform float back_paleness;
uniform float roughness;
uniform float metallic;
uniform vec3 emission;
uniform sampler2D image;
uniform sampler2D emission_image;
uniform sampler2D normal_image;
uniform float normal_scale;
uniform sampler2D metal_roughness_image;
uniform sampler2D occlusion_image;
uniform float occlusion_strength;
uniform sampler2D ambient_image;  // see occlusion.frag
uniform vec2 part_corner;         // pixels: where in the picture the target starts
uniform vec2 pixel_size;          // as a share of the picture
uniform float ground_nearness;    // 1/m: how quickly the ground's shade fades with height; 0 if there is none
uniform vec3 eye;

uniform int light_count;
uniform vec3 light_colors[16];

const vec3 undyed = vec3(0.9, 0.85, 0.76);

// A gingham check: bands of dyed thread cross in both directions, and each thread shows from near by.
vec3 woven(vec3 dye) {
  vec2 blur = fwidth(surface_uv) + 1e-5;
  vec2 band = clamp((abs(fract(surface_uv) - 0.5) - 0.25) / blur + 0.5, 0.0, 1.0);
  band = mix(band, vec2(0.5), clamp(2.0 * blur - 0.5, 0.0, 1.0));
  vec2 thread = abs(fract(surface_uv * 14.0) - 0.5) * 4.0 - 1.0;
  float weave = thread.x * thread.y * clamp(1.0 - 30.0 * max(blur.x, blur.y), 0.0, 1.0);
  float dyed = (band.x + band.y) / 2.0;
  return mix(mix(dye, undyed, 0.72), dye, dyed * (1.7 - 0.7 * dyed)) * (1.0 + 0.16 * weave);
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

// The share of the surroundings' light that reaches the surface.
float open_share(float upward) {
  float share = 1.0;
#ifdef OCCLUDED
  share = texture(ambient_image, (gl_FragCoord.xy + part_corner) * pixel_size).r;
#endif
#ifdef OCCLUSION_TEXTURED
  share *= mix(1.0, texture(occlusion_image, surface_occlusion_uv).r, occlusion_strength);
#endif
  float closeness = ground_nearness > 0.0 ? max(1.0 - abs(world_position.y) * ground_nearness, 0.0) : 0.0;
  return share * (1.0 - closeness * closeness * (0.35 - 0.35 * upward));
}

const vec3 key_color = vec3(0.86, 0.80, 0.70);
const vec3 sky_color = vec3(0.29, 0.32, 0.38), floor_color = vec3(0.17, 0.155, 0.15);

// What a mirror shows of the studio: a floor, a bright horizon and a sky, which roughness blurs.
vec3 surroundings(vec3 direction, float blur) {
  float above = clamp(0.5 + direction.y / (0.1 + 2.0 * blur), 0.0, 1.0);
  float level = 1.0 - abs(direction.y);
  return mix(floor_color * (2.2 - 1.7 * level), sky_color + 0.6 * level * level, above);
}

// Keeps the detail in what is brighter than the screen can show.
vec3 shouldered(vec3 color) {
  const float knee = 0.8;
  float peak = max(max(color.r, color.g), max(color.b, knee));
  return color * ((peak - knee * knee) / (peak * (peak + 1.0 - 2.0 * knee)));
}

// The sky, the floor, and a fill from the eye.
vec3 ambient_light(float upward, float toward_eye) {
  return mix(floor_color, sky_color, 0.5 + 0.5 * upward) + 0.2 * toward_eye;
}

// Fibres that stand up from the weave catch the light where it is seen edge on, and some light comes through
// from behind. `facing` is as cloth_facing, for the side that is seen.
vec3 cloth_light(vec3 albedo, vec3 facing) {
  float openness = open_share(facing.z), toward_eye = abs(facing.y), grazing = 1.0 - toward_eye;
  vec3 key = key_color * (max(facing.x, 0.0) + 0.2 * max(-facing.x, 0.0)) * (0.6 + 0.4 * openness);
  vec3 sheen = (0.6 * albedo + 0.12) * (grazing * grazing * grazing * grazing);
  return shouldered((albedo + sheen) * (ambient_light(facing.z, toward_eye) * openness + key));
}

vec3 studio_light(vec3 albedo, float rough, float metal, vec3 normal, vec3 to_eye) {
  vec3 to_key = light_places[0].xyz;
  float openness = open_share(normal.y);
  float facing = dot(normal, to_key), toward_eye = clamp(dot(normal, to_eye), 0.0, 1.0);
  float lit = lit_share(0, world_position + shadow_offset * normal, 2.6) * (0.6 + 0.4 * openness);
  vec3 ambient = ambient_light(normal.y, toward_eye) * openness;
  vec3 key = key_color * lit * max(facing, 0.0);
  float grazing = 1.0 - toward_eye;
  // glTF's material: the GGX highlight (Walter, Marschner, Li and Torrance, "Microfacet Models for Refraction
  // through Rough Surfaces", 2007) with Schlick's Fresnel term. The key is a lamp of some width, not a point.
  float width = max(rough * rough, 0.04), squared = width * width;
  float along = dot(normal, normalize(to_key + to_eye));
  float spread = along * along * (squared - 1.0) + 1.0;
  float seen = 0.5 / mix(2.0 * max(facing, 0.0) * toward_eye + 1e-4, max(facing, 0.0) + toward_eye + 1e-4, width);
  vec3 head_on = mix(vec3(0.04), albedo, metal);
  float fifth = grazing * grazing * grazing * grazing * grazing;
  vec3 fresnel = head_on + (max(vec3(1.0 - rough), head_on) - head_on) * fifth;
  vec3 mirrored = head_on * key * squared / (spread * spread) * seen +
                  fresnel * surroundings(reflect(-to_eye, normal), width) * openness;
  // Light that bounces more than once between a rough metal's facets leaves it in all directions.
  vec3 scattered = albedo * (ambient + key);
  return shouldered(mix(scattered + mirrored, mix(mirrored, scattered, 0.8 * width), metal));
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
  vec3 glow = vec3(0.0);
#ifdef EMISSIVE
  glow = emission;
#endif
#ifdef EMISSION_TEXTURED
  glow *= texture(emission_image, surface_emission_uv).rgb;
#endif
#ifdef WOVEN
  albedo.rgb = woven(albedo.rgb);
#endif
#ifdef CLOTH
  albedo.rgb = mix(albedo.rgb, undyed, gl_FrontFacing ? 0.0 : back_paleness);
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
  vec2 finish = vec2(roughness, metallic);
#ifdef METAL_ROUGHNESS_TEXTURED
  finish *= texture(metal_roughness_image, surface_metal_roughness_uv).gb;
#endif
  float opacity = 1.0;
#if defined(GHOSTLY)
  albedo.rgb = ghost.rgb;
  glow = vec3(0.0);
  finish.y = 0.0;
  opacity = ghost.a;
#elif defined(CUTOUT)
  if (is_translucent) opacity = albedo.a;
#endif
#if defined(UNLIT)
  vec3 shaded = albedo.rgb;
#elif defined(LAMBERT)
  vec3 shaded = lambert_light(albedo.rgb, normal);
#elif defined(CLOTH)
  vec3 shaded = cloth_light(albedo.rgb, gl_FrontFacing ? cloth_facing : -cloth_facing);
#else
  vec3 shaded = studio_light(albedo.rgb, finish.x, finish.y, normal, to_eye);
#endif
#ifdef CUTOUT
  // After the derivatives, which need the neighbouring pixels.
  if (albedo.a < drawn_opacities.x || albedo.a >= drawn_opacities.y) discard;
#endif
  result = vec4(to_srgb(shaded + glow), 1.0) * opacity;
}
