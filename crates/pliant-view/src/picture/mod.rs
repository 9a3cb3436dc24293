//! A still picture, drawn without a graphics card.
//!
//! Triangles are rasterised into a buffer of depths and triangle numbers, with several samples a pixel. Each pixel is
//! then shaded once for every triangle that shows in it. Light comes from a few dozen directions, each with its own
//! depth map: a tight bundle for the sun, whose shadows soften with distance, and the rest for the sky, which darkens
//! folds and corners.

mod light;
mod raster;
mod shade;
mod soup;

use pliant_geometry::glam::{DVec3, Vec2, Vec3};

use crate::camera::{Camera, HALF_VIEW, Viewpoint};
use crate::stage::{Frame, Stage};
use crate::{Error, framing, look};
use light::Lights;
pub(crate) use light::Quality;
use shade::Shader;
use soup::Soup;

/// The longest side, in pixels.
const MAX_SIDE: u32 = 8192;

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;

/// Rows of pixels that are drawn at a time, which bounds the memory that their samples take.
const BAND_ROWS: usize = 128;

/// How to draw one frame as a PNG file.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    width: usize,
    height: usize,
    viewpoint: Viewpoint,
}

impl Default for Picture {
    fn default() -> Self {
        Self { width: 1280, height: 720, viewpoint: Viewpoint::default() }
    }
}

impl Picture {
    /// A picture of `width` by `height` pixels, 8192 a side at most. The default is 1280 by 720.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::PictureSize { width, height, limit: MAX_SIDE });
        }
        Ok(Self { width: width as usize, height: height as usize, ..Self::default() })
    }

    /// Looks from another side.
    pub fn viewpoint(mut self, viewpoint: Viewpoint) -> Self {
        self.viewpoint = viewpoint;
        self
    }

    /// The frame as the bytes of a PNG file.
    pub fn png(&self, stage: &Stage, frame: &Frame) -> Result<Vec<u8>, Error> {
        let pixels = self.pixels(stage, frame)?;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
        written.expect("the size was checked, and writing to memory cannot fail");
        Ok(file)
    }

    /// The frame as sRGB pixels, row by row from the top.
    pub fn pixels(&self, stage: &Stage, frame: &Frame) -> Result<Vec<[u8; 3]>, Error> {
        stage.check(frame)?;
        let origin = frame.origin(stage);
        Ok(self.draw(stage, frame, origin, &framing::subject(stage, frame, origin), Quality::STILL))
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.width as u32, self.height as u32]
    }

    /// `subject` is what the camera is to see, as offsets from `origin`.
    pub(crate) fn draw(
        &self,
        stage: &Stage,
        frame: &Frame,
        origin: DVec3,
        subject: &[Vec3],
        quality: Quality,
    ) -> Vec<[u8; 3]> {
        let camera = Camera::fit(subject, self.viewpoint, self.width as f32 / self.height as f32);
        let soup = Soup::gather(stage, frame, origin, &camera);
        let lights = Lights::new(&soup, subject, quality);
        let shader = Shader { soup: &soup, lights: &lights, camera, pixel_angle: 2.0 * HALF_VIEW / self.height as f32 };

        let mut pixels = Vec::with_capacity(self.width * self.height);
        for top in (0..self.height).step_by(BAND_ROWS) {
            let rows = BAND_ROWS.min(self.height - top);
            let visible = self.visible_triangles(&shader, top, rows);
            for (row, column) in (0..rows).flat_map(|row| (0..self.width).map(move |column| (row, column))) {
                let samples: [_; SAMPLES * SAMPLES] = std::array::from_fn(|k| {
                    let (x, y) = (column * SAMPLES + k % SAMPLES, row * SAMPLES + k / SAMPLES);
                    (visible[y * self.width * SAMPLES + x], Vec2::new(x as f32, (top * SAMPLES + y) as f32) + 0.5)
                });
                pixels.push(look::to_srgb(self.resolve(&shader, &samples), dither(column, top + row)));
            }
        }
        pixels
    }

    /// The picture's middle, and the distance to its plane, both in samples.
    fn lens(&self) -> (Vec2, f32) {
        let middle = 0.5 * SAMPLES as f32 * Vec2::new(self.width as f32, self.height as f32);
        (middle, middle.y / HALF_VIEW)
    }

    /// The nearest triangle at each sample of a band of rows.
    fn visible_triangles(&self, shader: &Shader, top: usize, rows: usize) -> Vec<Option<u32>> {
        let (middle, focal) = self.lens();
        let middle = middle - Vec2::Y * (top * SAMPLES) as f32;
        let (to_view, eye) = (shader.camera.axes.transpose(), shader.camera.eye());
        let project = |point: Vec3| {
            let seen = to_view * (point - eye);
            (focal * Vec2::new(seen.x, -seen.y) - middle * seen.z).extend(-seen.z)
        };
        let size = [self.width * SAMPLES, rows * SAMPLES];
        let (mut nearness, mut visible) = (vec![0.0; size[0] * size[1]], vec![None; size[0] * size[1]]);
        for (number, triangle) in (0..).zip(&shader.soup.triangles) {
            raster::fill(triangle.corners.map(project), Vec3::ONE, size, |sample, inverse_depth| {
                if inverse_depth > nearness[sample] {
                    (nearness[sample], visible[sample]) = (inverse_depth, Some(number));
                }
            });
        }
        visible
    }

    /// Shades each triangle among a pixel's samples once, at the middle of the samples that it covers.
    fn resolve(&self, shader: &Shader, samples: &[(Option<u32>, Vec2)]) -> Vec3 {
        let (middle, focal) = self.lens();
        let mut color = Vec3::ZERO;
        for (index, &(triangle, _)) in samples.iter().enumerate() {
            if samples[..index].iter().all(|earlier| earlier.0 != triangle) {
                let covered = samples.iter().filter(|sample| sample.0 == triangle);
                let total: Vec3 = covered.map(|sample| sample.1.extend(1.0)).sum();
                let at = total.truncate() / total.z - middle;
                let ray = shader.camera.axes * Vec3::new(at.x, -at.y, -focal).normalize();
                color += total.z * shader.color(triangle, ray);
            }
        }
        color / samples.len() as f32
    }
}

/// An ordered pattern, which compresses far better than noise.
fn dither(x: usize, y: usize) -> f32 {
    [[0.125, 0.625], [0.875, 0.375]][y % 2][x % 2]
}
