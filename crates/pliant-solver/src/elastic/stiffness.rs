//! The stiffness matrix at rest, and the fastest vibration that it allows.

use glam::{DMat3, DVec3};

/// Steps of power iteration. They find the frequency to about 1%, even when one bad element hides in a large mesh.
const POWER_STEPS: usize = 40;

/// The share of the estimate by which the spectrum is shifted down, which widens the gap below the greatest eigenvalue.
const SHIFT: f64 = 0.4;

/// A sparse symmetric matrix of 3 x 3 blocks.
pub(crate) struct Stiffness {
    /// Each row's blocks, in order of column.
    rows: Vec<Vec<(u32, DMat3)>>,
}

impl Stiffness {
    /// Sums the terms that `terms` passes to its argument.
    pub fn assemble(vertices: usize, terms: impl FnOnce(&mut dyn FnMut(u32, u32, DMat3))) -> Self {
        let mut rows: Vec<Vec<(u32, DMat3)>> = vec![Vec::new(); vertices];
        terms(&mut |row, column, block| {
            let row = &mut rows[row as usize];
            match row.binary_search_by_key(&column, |entry| entry.0) {
                Ok(at) => row[at].1 += block,
                Err(at) => row.insert(at, (column, block)),
            }
        });
        Self { rows }
    }

    /// The other vertices that share an element with each vertex.
    pub fn neighbours(&self) -> Vec<Vec<u32>> {
        let others =
            |(own, row): (u32, &Vec<(u32, DMat3)>)| row.iter().map(|entry| entry.0).filter(|&j| j != own).collect();
        (0..).zip(&self.rows).map(others).collect()
    }

    /// The greatest eigenvalue of `M⁻¹ K`, which is the square of the fastest frequency.
    pub fn greatest_eigenvalue(&self, masses: &[f32]) -> f64 {
        let scales: Vec<f64> = masses.iter().map(|&m| if m > 0.0 { 1.0 / f64::from(m).sqrt() } else { 0.0 }).collect();
        let own_rate = |(own, row): (usize, &Vec<(u32, DMat3)>)| {
            let block = row.iter().find(|entry| entry.0 as usize == own).map_or(DMat3::ZERO, |entry| entry.1);
            (block.x_axis.x + block.y_axis.y + block.z_axis.z) * scales[own] * scales[own]
        };
        // The fastest vibration lives where single vertices are fastest, so start there.
        let rates = self.rows.iter().enumerate().map(own_rate);
        let mut shape: Vec<DVec3> = rates.enumerate().map(|(vertex, rate)| scrambled(vertex) * (rate * rate)).collect();
        let mut image = shape.clone();
        let mut estimate = 0.0;
        for _ in 0..POWER_STEPS {
            let length = shape.iter().map(|vector| vector.length_squared()).sum::<f64>().sqrt();
            if length == 0.0 {
                break;
            }
            shape.iter_mut().for_each(|vector| *vector /= length);
            for ((image, row), scale) in image.iter_mut().zip(&self.rows).zip(&scales) {
                let terms = row.iter().map(|&(j, block)| block * (shape[j as usize] * scales[j as usize]));
                *image = terms.sum::<DVec3>() * *scale;
            }
            estimate = image.iter().map(|vector| vector.length_squared()).sum::<f64>().sqrt();
            for (vector, image) in shape.iter_mut().zip(&image) {
                *vector = *image - *vector * (SHIFT * estimate);
            }
        }
        estimate
    }
}

/// A fixed vector for each vertex, with no pattern that a mesh could share.
pub(crate) fn scrambled(vertex: usize) -> DVec3 {
    let mut bits = (vertex as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 31)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    DVec3::from([16, 32, 48].map(|shift| f64::from((bits >> shift) as i16) / 32768.0))
}

/// `a bᵀ`
pub(crate) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// One element's terms for Hooke's law: `λ g_i g_jᵀ + μ g_j g_iᵀ + μ (g_i · g_j) span`.
///
/// The `g` are the `gradients` of its corners' weights, `span` projects onto the space that it lies in, and Lamé's
/// parameters come multiplied by its volume.
pub(crate) fn isotropic_terms<const N: usize>(
    corners: [u32; N],
    gradients: [DVec3; N],
    [lambda, mu]: [f64; 2],
    span: DMat3,
    add: &mut dyn FnMut(u32, u32, DMat3),
) {
    for (i, a) in corners.into_iter().zip(gradients) {
        for (j, b) in corners.into_iter().zip(gradients) {
            add(i, j, outer(a * lambda, b) + outer(b * mu, a) + span * (mu * a.dot(b)));
        }
    }
}
