//! Fabrics from arrays that were made elsewhere.

use pliant_geometry::{SurfaceMesh, Weld};

use crate::fabric::Cooked;
use crate::{Constraint, CookOptions, Fabric, FabricArrays, FabricError, cook};

impl Fabric {
    /// A fabric of the user's own arrays, which are checked against the mesh and pins and then taken as they are.
    ///
    /// The arrays' particles are the welded mesh's, or else one for each vertex. The scale in `options` applies to
    /// the mesh alone. Constraints between two pins are set aside until one is released, which makes new sets.
    pub fn from_arrays(arrays: FabricArrays, mesh: &SurfaceMesh, options: &CookOptions) -> Result<Self, FabricError> {
        let (mut cooked, from_mesh) = Cooked::join(arrays, mesh, options)?;
        cooked.check_pins()?;
        cooked.complete(from_mesh, &cooked.pinned.clone());
        cooked.share()
    }

    /// A fabric of a stream that PhysX 3.4 or NvCloth saved, and of the mesh and pins that the stream lacks.
    ///
    /// It is [`from_arrays`](Self::from_arrays), except that a stream which was cooked for other pins is not refused.
    /// It keeps its rest values, and gets new sets and tethers.
    pub fn from_physx(stream: &[u8], mesh: &SurfaceMesh, options: &CookOptions) -> Result<Self, FabricError> {
        let (mut cooked, from_mesh) = Cooked::join(FabricArrays::from_physx(stream)?, mesh, options)?;
        // A stream does not list its pins, but they are where its tethers lead.
        let mut were_pinned = vec![false; cooked.pinned.len()];
        cooked.arrays.tether_anchors.iter().for_each(|&anchor| were_pinned[anchor as usize] = true);
        let fits = were_pinned == cooked.pinned && cooked.check_pins().is_ok();
        were_pinned.iter_mut().zip(&cooked.pinned).for_each(|(was, is)| *was |= is);
        cooked.complete(from_mesh, &were_pinned);
        if !fits {
            cooked.arrange(cooked.all_constraints().collect());
            cooked.retether();
        }
        cooked.share()
    }
}

impl Cooked {
    /// The arrays on their mesh, and the constraints that cooking the mesh would give.
    fn join(
        arrays: FabricArrays,
        mesh: &SurfaceMesh,
        options: &CookOptions,
    ) -> Result<(Self, Vec<Constraint>), FabricError> {
        arrays.validate()?;
        let baked = options.bake(mesh)?;
        let mut weld = options.weld(&baked)?;
        let (fabric, vertices, welded) = (arrays.particles, baked.positions().len(), weld.positions().len());
        if fabric != welded {
            if fabric != vertices {
                return Err(FabricError::OtherMesh { fabric, vertices, welded });
            }
            weld = Weld::unmerged(&baked);
        }
        let cooked = Self { arrays, ..Self::bare(&baked, &weld, options)? };
        let from_mesh = cook::constraints(&cooked.sheet, &baked, options.down()?);
        Ok((cooked, from_mesh))
    }

    /// Adds, as dormant, the mesh's constraints that the arrays left out for joining two of `were_pinned`.
    fn complete(&mut self, from_mesh: Vec<Constraint>, were_pinned: &[bool]) {
        let both = |marked: &[bool], pair: &[u32; 2]| pair.iter().all(|&particle| marked[particle as usize]);
        let among_pins = self.arrays.pairs().iter().filter(|pair| both(were_pinned, pair));
        let mut present: Vec<_> = among_pins.map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        present.sort_unstable();
        let missing = |c: &Constraint| both(were_pinned, &c.particles) && present.binary_search(&c.particles).is_err();
        self.dormant = from_mesh.into_iter().filter(missing).collect();
        if present.iter().any(|pair| both(&self.pinned, pair)) {
            self.arrange(self.all_constraints().collect());
        }
    }

    /// Checks the sets and tethers of valid arrays against the pins.
    pub fn check_pins(&self) -> Result<(), FabricError> {
        let movable = |particle: u32| !self.pinned[particle as usize];
        let mut last_set = vec![usize::MAX; self.pinned.len()];
        for set in 0..self.arrays.sets.len() {
            for &particle in self.arrays.pairs()[self.arrays.set_range(set)].as_flattened() {
                if std::mem::replace(&mut last_set[particle as usize], set) == set && movable(particle) {
                    return Err(FabricError::TwiceInSet { particle, set });
                }
            }
        }
        let mut pieces = self.pieces();
        for (tether, &anchor) in self.arrays.tether_anchors.iter().enumerate() {
            let particle = (tether % self.pinned.len()) as u32;
            let pulls = anchor != particle && movable(particle);
            if pulls && (movable(anchor) || pieces.root(anchor) != pieces.root(particle)) {
                return Err(FabricError::InvalidAnchor { tether, anchor });
            }
        }
        Ok(())
    }
}
