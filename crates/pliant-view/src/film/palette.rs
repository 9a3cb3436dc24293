//! The 255 colours of a GIF.

use color_quant::NeuQuant;

/// The quantiser learns a little from each pixel, so a small picture is shown to it repeatedly, up to this many.
const LEAST_SAMPLES: usize = 1 << 16;

pub(super) struct Palette(NeuQuant);

impl Palette {
    /// The number after the last colour, which leaves a pixel as it was.
    pub const CLEAR: u8 = 255;

    /// A colour counts by the root of how often it occurs, or the background would take nearly all of the palette.
    pub fn learn(pixels: &[[u8; 3]]) -> Self {
        let mut sorted = pixels.to_vec();
        sorted.sort_unstable();
        let weighted = sorted.chunk_by(|a, b| a == b).flat_map(|equal| &equal[..equal.len().isqrt()]);
        let samples: Vec<_> = weighted.map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        let samples = samples.repeat(LEAST_SAMPLES.div_ceil(samples.len()));
        Self(NeuQuant::new(1, Self::CLEAR.into(), samples.as_flattened()))
    }

    pub fn nearest(&self, [red, green, blue]: [u8; 3]) -> u8 {
        self.0.index_of(&[red, green, blue, u8::MAX]) as u8
    }

    /// Red, green and blue for each of the 256 numbers.
    pub fn bytes(&self) -> Vec<u8> {
        [self.0.color_map_rgb(), vec![0; 3]].concat()
    }
}
