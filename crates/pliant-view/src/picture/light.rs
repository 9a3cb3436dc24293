//! How much of the sun and of the sky a point can see.

use pliant_geometry::glam::{Mat3, Vec2, Vec3};
use pliant_geometry::{Aabb, math};

use super::raster;
use super::soup::{Soup, Surface};
use crate::look;

/// How many directions the light comes from. Too few show as steps in a shadow's edge.
#[derive(Clone, Copy)]
pub(crate) struct Quality {
    sun_directions: usize,
    /// In texels.
    sun_map_side: usize,
    sky_directions: usize,
    sky_map_side: usize,
}

impl Quality {
    pub const STILL: Self = Self { sun_directions: 12, sun_map_side: 1024, sky_directions: 48, sky_map_side: 192 };
    /// For the small frames of a film, each of which is seen only for a moment.
    pub const MOVING: Self = Self { sun_directions: 5, sun_map_side: 448, sky_directions: 14, sky_map_side: 96 };
}

/// The sun's radius in radians: larger than life, for soft edges.
const SUN_RADIUS: f32 = 0.025;

/// A point is looked up this many texels off its surface, so that it does not shadow itself.
const LIFT_TEXELS: f32 = 1.6;

/// The turn between neighbours in a sunflower spiral, which spreads points evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub(super) struct Lights {
    sun: Vec<DepthMap>,
    sky: Vec<DepthMap>,
}

impl Lights {
    /// Only what is near `subject` casts shadows.
    pub fn new(soup: &Soup, subject: &[Vec3], quality: Quality) -> Self {
        let Quality { sun_directions, sun_map_side, sky_directions, sky_map_side } = quality;
        let bounds = Aabb::from_points(subject.iter().copied());
        let (across, along) = math::tangents(look::SUN_DIRECTION);
        let sun = disc(sun_directions).map(|p| look::SUN_DIRECTION + SUN_RADIUS * (p.x * across + p.y * along));
        let sky = disc(sky_directions).map(|p| Vec3::new(p.x, (1.0 - p.length_squared()).sqrt(), p.y));
        Self {
            sun: sun.map(|direction| DepthMap::new(soup, &bounds, direction.normalize(), sun_map_side)).collect(),
            sky: sky.map(|direction| DepthMap::new(soup, &bounds, direction, sky_map_side)).collect(),
        }
    }

    /// The share of the sun that reaches the side of a surface that `normal` points to.
    pub fn sun(&self, point: Vec3, normal: Vec3) -> f32 {
        self.sun.iter().map(|map| map.visibility(point, normal)).sum::<f32>() / self.sun.len() as f32
    }

    /// The share of the sky above a surface that nothing else hides.
    pub fn sky(&self, point: Vec3, normal: Vec3) -> f32 {
        // A face that looks down sees no sky to judge by, and tends to this share instead.
        let (mut open, mut total) = (0.5, 1.0);
        for map in &self.sky {
            let weight = normal.dot(map.axes.z_axis);
            if weight > 0.0 {
                open += weight * map.visibility(point, normal);
                total += weight;
            }
        }
        open / total
    }
}

fn disc(count: usize) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |k| ((k as f32 + 0.5) / count as f32).sqrt() * Vec2::from_angle(GOLDEN_ANGLE * k as f32))
}

/// The height towards a distant light of the topmost surface in each texel.
struct DepthMap {
    /// Two directions across the light, and the one towards it.
    axes: Mat3,
    corner: Vec3,
    /// In metres.
    texel: f32,
    side: usize,
    heights: Vec<f32>,
}

impl DepthMap {
    fn new(soup: &Soup, bounds: &Aabb, direction: Vec3, side: usize) -> Self {
        let (across, along) = math::tangents(direction);
        let width = 1.1 * bounds.size().length();
        let mut map = Self {
            axes: Mat3::from_cols(across, along, direction),
            corner: bounds.center() - 0.5 * width * (across + along),
            texel: width / side as f32,
            side,
            heights: Vec::new(),
        };
        let mut heights = vec![f32::NEG_INFINITY; side * side];
        for triangle in soup.triangles.iter().filter(|triangle| !matches!(triangle.surface, Surface::Ground(_))) {
            let corners = triangle.corners.map(|corner| map.in_texels(corner));
            let (flat, values) = (corners.map(|corner| corner.with_z(1.0)), corners.map(|corner| corner.z));
            raster::fill(flat, values.into(), [side; 2], |texel, height| heights[texel] = heights[texel].max(height));
        }
        map.heights = heights;
        map
    }

    fn in_texels(&self, point: Vec3) -> Vec3 {
        self.axes.mul_transpose_vec3(point - self.corner) / self.texel
    }

    /// Blends the verdicts of the four nearest texels.
    fn visibility(&self, point: Vec3, normal: Vec3) -> f32 {
        let at = self.in_texels(point + LIFT_TEXELS * self.texel * normal) - Vec3::new(0.5, 0.5, 0.0);
        let inside = 0.0..(self.side - 1) as f32;
        if !(inside.contains(&at.x) && inside.contains(&at.y)) {
            return 1.0;
        }
        let (column, row) = (at.x as usize, at.y as usize);
        let lit = |offset: usize| f32::from(self.heights[row * self.side + column + offset] <= at.z);
        let blend = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let [near, far] = [0, self.side].map(|start| blend(lit(start), lit(start + 1), at.x - column as f32));
        blend(near, far, at.y - row as f32)
    }
}
