//! Linear blend skinning: `x = Σ wⱼ Mⱼ p`.

use pliant_simd::{LANES, Lanes, Mask, Mat3, Part, Row, Rows, Simd, Vec3, kernel};

use super::Posture;

impl Posture<'_> {
    /// One particle's skinned position.
    pub fn position(&self, particle: u32) -> glam::Vec3 {
        let (particle, mut point) = (particle as usize, self.shape.position(particle as usize));
        if let Some((end, t)) = self.towards {
            point += (end.position(particle) - point) * t;
        }
        let terms = &self.binding.terms[self.binding.blocks[particle / LANES].terms.clone()];
        terms.iter().map(|(bone, weights)| self.joints[*bone].transform_point(point) * weights[particle % LANES]).sum()
    }

    /// Puts the particles on their skinned positions. Fourth numbers stay, and so do rows past the last particle.
    pub fn place(&self, simd: Simd, positions: &mut [Row]) {
        place(simd, self, positions);
    }

    /// Puts the particles on their skinned positions, at the velocities that bring them from `before` in `dt` seconds.
    pub fn follow(&self, simd: Simd, before: &Self, dt: f32, positions: &mut [Row], velocities: &mut [Row]) {
        follow(simd, [before, self], dt, positions, velocities);
    }

    /// Draws each particle towards its skinned position, until only `share` times its own blend is left of the distance.
    /// `hidden` gets what was taken off.
    pub fn blend(&self, simd: Simd, share: f32, positions: &mut [Row], hidden: &mut [Row]) {
        blend(simd, self, share, positions, hidden);
    }

    /// One part of a block's skinned positions, or with `NORMAL` its normals, which are not of unit length.
    #[inline(always)]
    pub(super) fn skin<L: Lanes, const NORMAL: bool>(&self, block: usize, part: Part<L>) -> Vec3<L> {
        let mut point = Vec3::load(&self.shape.0[block][usize::from(NORMAL)], part);
        if let Some((end, t)) = self.towards {
            point += (Vec3::load(&end.0[block][usize::from(NORMAL)], part) - point) * t;
        }
        let mut sum = Vec3::zero();
        for (bone, weights) in &self.binding.terms[self.binding.blocks[block].terms.clone()] {
            let joint = &self.joints[*bone];
            let turned = Mat3::splat(joint.linear.to_cols_array_2d()) * point;
            sum += if NORMAL { turned } else { turned + Vec3::splat(joint.translation) } * L::load(weights, part);
        }
        sum
    }
}

kernel!(fn place = place_lanes(posture: &Posture<'_>, positions: &mut [Row]));

#[inline(always)]
fn place_lanes<L: Lanes>(posture: &Posture, positions: &mut [Row]) {
    for (block, (limits, rows)) in posture.binding.blocks.iter().zip(positions.as_chunks_mut().0).enumerate() {
        for part in L::parts() {
            let (present, (old, fourth)) =
                (L::load(&limits.present, part).gt(L::zero()), Rows::load(rows, part).columns());
            Rows::from_columns(Vec3::select(present, posture.skin::<L, false>(block, part), old), fourth)
                .store(rows, part);
        }
    }
}

kernel!(fn follow = follow_lanes(postures: [&Posture<'_>; 2], dt: f32, positions: &mut [Row], velocities: &mut [Row]));

#[inline(always)]
fn follow_lanes<L: Lanes>([before, now]: [&Posture; 2], dt: f32, positions: &mut [Row], velocities: &mut [Row]) {
    let rows = positions.as_chunks_mut().0.iter_mut().zip(velocities.as_chunks_mut().0);
    for (block, (limits, (positions, velocities))) in now.binding.blocks.iter().zip(rows).enumerate() {
        for part in L::parts() {
            let (present, (old, fourth)) =
                (L::load(&limits.present, part).gt(L::zero()), Rows::load(positions, part).columns());
            let (start, end) = (before.skin::<L, false>(block, part), now.skin::<L, false>(block, part));
            Rows::from_columns(Vec3::select(present, end, old), fourth).store(positions, part);
            Rows::from_columns((end - start) * (1.0 / dt), L::zero()).store(velocities, part);
        }
    }
}

kernel!(fn blend = blend_lanes(posture: &Posture<'_>, share: f32, positions: &mut [Row], hidden: &mut [Row]));

#[inline(always)]
fn blend_lanes<L: Lanes>(posture: &Posture, share: f32, positions: &mut [Row], hidden: &mut [Row]) {
    let rows = positions.as_chunks_mut().0.iter_mut().zip(hidden.as_chunks_mut().0);
    for (block, (limits, (positions, hidden))) in posture.binding.blocks.iter().zip(rows).enumerate() {
        for part in L::parts() {
            let (simulated, inverse_mass) = Rows::load(positions, part).columns();
            let shown = L::load(&limits.blend, part) * share;
            let fades = inverse_mass.gt(L::zero()) & shown.lt(L::splat(1.0));
            let mut taken = Vec3::zero();
            if fades.any() {
                taken = ((simulated - posture.skin::<L, false>(block, part)) * (L::splat(1.0) - shown)).keep(fades);
                Rows::from_columns(Vec3::select(fades, simulated - taken, simulated), inverse_mass)
                    .store(positions, part);
            }
            Rows::from_columns(taken, L::zero()).store(hidden, part);
        }
    }
}
