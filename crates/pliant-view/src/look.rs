//! The colours and lights that pictures and pages share. Colours are linear unless they say otherwise.

use pliant_geometry::glam::Vec3;

/// Towards the sun: high, and to the left of the default viewpoint, so that folds and shadows both show.
pub(crate) const SUN_DIRECTION: Vec3 = Vec3::new(-0.48, 0.74, 0.471_17);
pub(crate) const SUN: Vec3 = Vec3::new(0.78, 0.72, 0.62);
pub(crate) const SKY: Vec3 = Vec3::new(0.50, 0.55, 0.64);
/// Light that comes back up from the ground.
pub(crate) const BOUNCE: Vec3 = Vec3::new(0.34, 0.32, 0.29);
pub(crate) const HORIZON: Vec3 = Vec3::new(0.84, 0.85, 0.86);
pub(crate) const ZENITH: Vec3 = Vec3::new(0.42, 0.58, 0.82);

/// The share of sunlight that shows through cloth.
pub(crate) const TRANSLUCENCY: f32 = 0.3;
/// The back of a cloth is this much as bright as its front, which tells the two apart in a fold.
pub(crate) const BACK_SHADE: f32 = 0.72;
/// The ground fades into the horizon between these multiples of the camera's distance.
pub(crate) const HAZE: [f32; 2] = [1.2, 6.0];

/// The sRGB colours of actors that have none of their own.
pub(crate) const GROUND: [u8; 3] = [0xdc, 0xda, 0xd5];
pub(crate) const SCENERY: [u8; 3] = [0x9c, 0xa3, 0xad];
pub(crate) const PALETTE: [[u8; 3]; 6] = [
    [0xd6, 0x45, 0x3d],
    [0x2f, 0x7f, 0xc1],
    [0xf0, 0xb4, 0x3c],
    [0x3f, 0xa6, 0x7f],
    [0x8b, 0x62, 0xb8],
    [0xe8, 0x7d, 0x3e],
];

/// Close enough to the sRGB curve for shading.
const GAMMA: f32 = 2.2;

pub(crate) fn from_srgb(color: [u8; 3]) -> Vec3 {
    color.map(|channel| (f32::from(channel) / 255.0).powf(GAMMA)).into()
}

/// `dither`, from 0 to 1, decides how the channels round, which keeps gradients free of bands.
pub(crate) fn to_srgb(color: Vec3, dither: f32) -> [u8; 3] {
    color.to_array().map(|channel| (255.0 * channel.max(0.0).powf(1.0 / GAMMA) + dither) as u8)
}

/// The side of the ground's squares, in metres: the power of ten that puts a handful across the view.
pub(crate) fn grid_cell(camera_distance: f32) -> f32 {
    10_f32.powf((camera_distance / 3.0).log10().floor())
}
