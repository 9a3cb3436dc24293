// The shading follows `src/picture/shade.rs`, with one depth map for the sun and none for the sky.

const COMMON = `
uniform vec3 eye, horizon, zenith;

vec3 background(vec3 ray) { return mix(horizon, zenith, smoothstep(-0.1, 0.5, ray.y)); }
vec4 encode(vec3 color) { return vec4(pow(color, vec3(1.0 / 2.2)), 1.0); }
`;

const LIGHT = `
uniform vec3 sunDirection, sun, sky, bounce, color;
uniform mat4 toShadow;
uniform float shadowTexel;
uniform sampler2DShadow shadowMap;

const int TAPS = 12;
const float BLUR_TEXELS = 2.5;
const float GOLDEN_ANGLE = 2.399963;

// The sunlight that reaches the side of a surface that faces the sun.
vec3 sunlight(vec3 point, vec3 normal) {
  vec3 lift = (BLUR_TEXELS + 1.0) * shadowTexel * normal * sign(dot(normal, sunDirection));
  vec3 at = 0.5 + 0.5 * (toShadow * vec4(point + lift, 1.0)).xyz;
  if (any(greaterThan(abs(at - 0.5), vec3(0.495)))) return sun;
  float lit = 0.0, blur = BLUR_TEXELS / float(textureSize(shadowMap, 0).x);
  for (int k = 0; k < TAPS; k++) {
    float radius = blur * sqrt((float(k) + 0.5) / float(TAPS)), angle = GOLDEN_ANGLE * float(k);
    lit += textureLod(shadowMap, at + radius * vec3(cos(angle), sin(angle), 0.0), 0.0);
  }
  return sun * lit / float(TAPS);
}

vec3 skylight(vec3 normal) { return mix(bounce, sky, 0.5 + 0.5 * normal.y); }
`;

export const MESH_VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 areaNormal;
layout(location = 2) in float pointLevel;
uniform mat4 toWorld, toClip;
out vec3 point, smoothNormal;
out float level;

void main() {
  level = pointLevel;
  point = (toWorld * vec4(position, 1.0)).xyz;
  smoothNormal = mat3(toWorld) * normalize(areaNormal);
  gl_Position = toClip * vec4(point, 1.0);
}`;

export const DEPTH_FRAGMENT = "void main() {}";

export const MESH_FRAGMENT = `${COMMON}${LIGHT}
uniform float cloth, translucency, backShade, heatTop;
uniform vec3 heatColors[5];
in vec3 point, smoothNormal;
in float level;
out vec4 pixel;

vec3 heat() {
  float place = 3.999 * clamp(level / heatTop, 0.0, 1.0);
  return mix(heatColors[int(place)], heatColors[int(place) + 1], fract(place));
}

void main() {
  vec3 ray = normalize(point - eye);
  vec3 normal = normalize(smoothNormal);
  if (dot(normal, cross(dFdx(point), dFdy(point))) < 0.0) normal = -normal;
  float facingSun = dot(normal, sunDirection);
  vec3 direct = sunlight(point, normal);
  vec3 light = 0.9 * skylight(normal) + direct * max(facingSun, 0.0);
  if (heatTop > 0.0) {
    // Hardly shaded, so that colours can be read off the legend.
    pixel = vec4(heat() * (0.7 + 0.3 * abs(dot(normal, ray))), 1.0);
  } else if (cloth > 0.0) {
    vec3 through = translucency * direct * max(-facingSun, 0.0);
    float sheen = 0.12 * pow(max(1.0 + dot(normal, ray), 0.0), 3.0);
    pixel = encode(color * (gl_FrontFacing ? 1.0 : backShade) * (light + through) + sheen * light);
  } else {
    float highlight = pow(max(dot(normal, normalize(sunDirection - ray)), 0.0), 48.0);
    pixel = encode(color * light + 0.16 * highlight * direct * smoothstep(0.0, 0.2, facingSun));
  }
}`;

/** One triangle that covers the view, and the ray through each of its pixels. */
export const SCREEN_VERTEX = `
uniform mat3 frame;
uniform vec2 slopes;
out vec3 sight;

void main() {
  vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  sight = frame * vec3(corner * slopes, -1.0);
  gl_Position = vec4(corner, 0.999999, 1.0);
}`;

export const SKY_FRAGMENT = `${COMMON}
in vec3 sight;
out vec4 pixel;

void main() { pixel = encode(background(normalize(sight))); }`;

/** An endless plane, met by each pixel's ray. It cannot be seen from below. */
export const GROUND_FRAGMENT = `${COMMON}${LIGHT}
uniform mat4 toWorld, toClip;
uniform vec2 haze;
uniform float cell, eyeDistance;
in vec3 sight;
out vec4 pixel;

void main() {
  vec3 ray = normalize(sight), normal = toWorld[1].xyz;
  float height = dot(eye - toWorld[3].xyz, normal), reach = -height / dot(ray, normal);
  vec3 point = eye + reach * ray;
  vec2 at = ((point - toWorld[3].xyz) * mat3(toWorld)).xz / cell;
  vec2 squares = clamp((0.5 - abs(mod(at - 0.5, 2.0) - 1.0)) / fwidth(at), -1.0, 1.0);
  if (height <= 0.0 || reach <= 0.0 || reach > haze.y * eyeDistance) discard;

  vec3 light = skylight(normal) + sunlight(point, normal) * max(dot(normal, sunDirection), 0.0);
  vec3 lit = color * light * (1.0 - 0.035 * (1.0 + squares.x * squares.y));
  pixel = encode(mix(lit, background(ray), smoothstep(haze.x, haze.y, reach / eyeDistance)));
  // Depth is one value for all of a pixel's samples, so it is set a pixel back, behind cloth that lies on the ground.
  vec4 clip = toClip * vec4(point + ray * length(fwidth(point)), 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}`;

/** A line is drawn a little nearer than it is, so that the surface it lies on does not hide it. */
const LIFTED = `
uniform vec3 eye;
uniform mat4 toClip;

vec4 lifted(vec3 point) { return toClip * vec4(mix(point, eye, 0.002), 1.0); }
`;

export const LINE_VERTEX = `${LIFTED}
layout(location = 0) in vec3 point;

void main() { gl_Position = lifted(point); }`;

export const BOLD_LINE_VERTEX = `${LIFTED}
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
uniform vec2 pixel, widths;

void main() {
  vec4 a = lifted(start), b = lifted(end);
  vec2 span = (b.xy * a.w - a.xy * b.w) / pixel;
  vec2 along = span == vec2(0.0) ? vec2(1.0, 0.0) : normalize(span);
  vec2 corner = vec2(gl_VertexID / 2, gl_VertexID % 2) * 2.0 - 1.0;
  vec2 offset = (start == end ? widths.y : widths.x) * (corner.x * along + corner.y * vec2(-along.y, along.x));
  gl_Position = corner.x < 0.0 ? a : b;
  gl_Position.xy += offset * pixel * gl_Position.w;
}`;

export const LINE_FRAGMENT = `
uniform vec3 ink;
uniform float opacity;
out vec4 color;

void main() { color = vec4(ink, opacity); }`;
