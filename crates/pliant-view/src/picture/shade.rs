//! The colour that a ray sees. `web/shaders.js` follows the same recipe.

use pliant_geometry::glam::{Vec2, Vec3, Vec3Swizzles};

use super::light::Lights;
use super::soup::{Soup, Surface, Triangle};
use crate::camera::Camera;
use crate::look;

/// The strength and the Blinn-Phong exponent of a solid's highlight: satin paint.
const GLOSS: (f32, i32) = (0.16, 48);
/// Light that the fibres of cloth catch at a glancing angle.
const SHEEN: f32 = 0.12;
/// How much darker every other square of the ground is.
const CHECKER: f32 = 0.07;

pub(super) struct Shader<'a> {
    pub soup: &'a Soup,
    pub lights: &'a Lights,
    pub camera: Camera,
    /// The angle that one pixel spans, in radians.
    pub pixel_angle: f32,
}

impl Shader<'_> {
    /// `ray` is a unit direction from the camera that meets `triangle`, or the sky.
    pub fn color(&self, triangle: Option<u32>, ray: Vec3) -> Vec3 {
        let background = look::HORIZON.lerp(look::ZENITH, smoothstep(-0.1, 0.5, ray.y));
        let Some(triangle) = triangle.map(|number| &self.soup.triangles[number as usize]) else { return background };
        let hit = Hit::new(triangle, self.camera.eye(), ray);
        let (normal, mut albedo) = (hit.normal, triangle.color);

        let facing_sun = normal.dot(look::SUN_DIRECTION);
        let sun = look::SUN * self.lights.sun(hit.point, normal * facing_sun.signum());
        let open = self.lights.sky(hit.point, normal);
        let ambient = look::BOUNCE.lerp(look::SKY, 0.5 + 0.5 * normal.y) * (0.3 + 0.7 * open);
        let light = ambient + sun * facing_sun.max(0.0);
        match triangle.surface {
            Surface::Cloth => {
                albedo *= if hit.is_front { 1.0 } else { look::BACK_SHADE };
                let through = look::TRANSLUCENCY * sun * (-facing_sun).max(0.0);
                albedo * (light + through) + SHEEN * light * (1.0 + normal.dot(ray)).powi(3)
            }
            Surface::Solid => {
                let highlight = normal.dot((look::SUN_DIRECTION - ray).normalize_or_zero()).max(0.0).powi(GLOSS.1);
                albedo * light + GLOSS.0 * highlight * sun * smoothstep(0.0, 0.2, facing_sun)
            }
            Surface::Ground(ground) => {
                let cell = look::grid_cell(self.camera.distance);
                let at = self.soup.grounds[ground].inverse_transform_point(hit.point).xz() / cell;
                let blur = hit.distance * self.pixel_angle / (cell * normal.dot(ray).abs());
                let [near, far] = look::HAZE.map(|reach| reach * self.camera.distance);
                (albedo * light * (1.0 - CHECKER * checker(at, blur)))
                    .lerp(background, smoothstep(near, far, hit.distance))
            }
        }
    }
}

struct Hit {
    distance: f32,
    point: Vec3,
    /// The smooth normal, on the camera's side.
    normal: Vec3,
    is_front: bool,
}

impl Hit {
    fn new(triangle: &Triangle, eye: Vec3, ray: Vec3) -> Self {
        let [a, b, c] = triangle.corners;
        let face = (b - a).cross(c - a);
        let is_front = face.dot(ray) < 0.0;
        let towards_camera = if is_front { face } else { -face };

        let volume = |p: Vec3, q: Vec3| (p - eye).as_dvec3().cross((q - p).as_dvec3()).dot(ray.as_dvec3()).abs() as f32;
        let weights = Vec3::new(volume(b, c), volume(c, a), volume(a, b)) + f32::MIN_POSITIVE;
        let weights = weights / weights.element_sum();
        let point = a + weights.y * (b - a) + weights.z * (c - a);
        let normals = triangle.normals.map(|normal| normal * normal.dot(towards_camera).signum());
        let normal = (weights.x * normals[0] + weights.y * normals[1] + weights.z * normals[2]).normalize_or(-ray);
        Self { distance: point.distance(eye), point, normal, is_front }
    }
}

/// 0 or 1 on alternate unit squares, blending to a half where one pixel spans `blur` squares.
fn checker(at: Vec2, blur: f32) -> f32 {
    let from_edge = 0.5 - ((at - 0.5).rem_euclid(Vec2::splat(2.0)) - 1.0).abs();
    0.5 + 0.5 * (from_edge / blur).clamp(Vec2::NEG_ONE, Vec2::ONE).element_product()
}

fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
