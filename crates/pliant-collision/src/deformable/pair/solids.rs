//! Finds the features of two solids that are over one another in this substep.
//!
//! Solids wobble, so no search of theirs lasts, and it pays to go from patches straight to heights. A patch's faces and
//! edges are laid out in lanes once. Each vertex and ridge of the other solid that is in its box then meets all of them.

use pliant_geometry::Aabb;
use pliant_geometry::glam::Vec4;
use pliant_simd::{Block, Lanes, Mask, Part, Rows, Vec3, kernel};

use super::screen::OVERHANG;
use super::{Candidate, MOST_BATCHES, in_order};
use crate::deformable::bounds::{Boxes, lanes};
use crate::deformable::contact::Meeting;
use crate::deformable::feature::Clearance;
use crate::deformable::feature::signed::{CONE_TOLERANCE, PARALLEL};
use crate::deformable::moving::MovingSurface;
use crate::deformable::surface::Batch;

type Vectors = [Block; 3];

kernel!(
    /// Appends the candidates of each kind of meeting among these pairs of patches, which it reorders.
    pub(super) fn solid_pairs = solid_pairs_lanes(
        surfaces: [&MovingSurface; 2],
        clearance: &Clearance,
        patches: &mut [[u32; 2]],
        found: &mut [Vec<Candidate>; 3],
    )
);

#[inline(always)]
fn solid_pairs_lanes<L: Lanes>(
    surfaces: [&MovingSurface; 2],
    clearance: &Clearance,
    patches: &mut [[u32; 2]],
    found: &mut [Vec<Candidate>; 3],
) {
    let (own, reach) = (std::ptr::eq(surfaces[0], surfaces[1]), clearance.reach());
    let (mut faces, mut edges) = (Faces::default(), <[Edges; MOST_BATCHES]>::default());
    for (guest, host) in [(0, 1), (1, 0)] {
        patches.sort_unstable_by_key(|pair| in_order([pair[host], pair[guest]]));
        for pairs in patches.chunk_by(|a, b| a[host] == b[host]) {
            let visit = Visit {
                guest: surfaces[guest],
                host: surfaces[host],
                patch: pairs[0][host],
                bounds: surfaces[host].boxes.of(pairs[0][host], reach),
                heights: [-reach, clearance.thickness + clearance.slack],
                own,
                swapped: host == 0,
            };
            let guests = pairs.iter().filter(|[i, j]| !(own && visit.swapped && i == j)).map(|pair| pair[guest]);
            let meeting = if visit.swapped && !own { Meeting::FaceVertex } else { Meeting::VertexFace };
            visit.vertices::<L>(guests.clone(), &mut faces, &mut found[meeting as usize]);
            if visit.guest.edges_collide && visit.host.edges_collide {
                visit.ridges::<L>(guests, &mut edges, &mut found[Meeting::EdgeEdge as usize]);
            }
        }
    }
}

/// One patch, and the surface whose vertices and ridges come near it.
struct Visit<'a> {
    guest: &'a MovingSurface,
    host: &'a MovingSurface,
    patch: u32,
    bounds: [Aabb; 2],
    /// The range of heights that count, in metres.
    heights: [f32; 2],
    /// Both are one surface, so features that share a point are skipped.
    own: bool,
    /// The host is the pair's first side.
    swapped: bool,
}

impl Visit<'_> {
    #[inline(always)]
    fn vertices<L: Lanes>(&self, guests: impl Iterator<Item = u32>, faces: &mut Faces, found: &mut Vec<Candidate>) {
        let (own_faces, mut laid_out) = (&self.host.surface.patches[self.patch as usize].faces, false);
        for guest in guests {
            for batch in &self.guest.surface.patches[guest as usize].vertices {
                for lane in lanes(Boxes::points_within::<L>(batch, &self.guest.points, &self.bounds)) {
                    if !std::mem::replace(&mut laid_out, true) {
                        faces.lay_out::<L>(self.host, own_faces);
                    }
                    let [vertex] = batch.points_of(lane);
                    for face in lanes(faces.under::<L>(self.guest, vertex, self.heights) & own_faces.used()) {
                        let corners @ [a, b, c] = own_faces.points_of(face);
                        if !(self.own && corners.contains(&vertex)) {
                            let numbers = [vertex, own_faces.numbers()[face]];
                            found.push(Candidate { points: [vertex, a, b, c], numbers, thickness: 0.0 });
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn ridges<L: Lanes>(&self, guests: impl Iterator<Item = u32>, edges: &mut [Edges], found: &mut Vec<Candidate>) {
        let (own_edges, mut laid_out) = (&self.host.surface.patches[self.patch as usize].edges, false);
        for guest in guests {
            for batch in &self.guest.surface.patches[guest as usize].edges {
                for lane in lanes(batch.sharp) {
                    let (ends, number) = (batch.points_of(lane), batch.numbers()[lane]);
                    if !self.is_near(ends) {
                        continue;
                    }
                    let (ridge, is_first) = (Ridge::<L>::new(self.guest, number, ends), !laid_out);
                    laid_out = true;
                    for (others, edges) in own_edges.iter().zip(&mut *edges) {
                        if is_first {
                            edges.lay_out::<L>(self.host, others);
                        }
                        // Two ridges are found from the first side.
                        let wanted = others.used() & if self.swapped { !others.sharp } else { u32::MAX };
                        for other in lanes(edges.passing(&ridge, wanted, self.heights)) {
                            let is_twice = self.own && guest == self.patch && others.sharp >> other & 1 == 1;
                            let other = (others.points_of(other), others.numbers()[other]);
                            let joined = self.own && ends.iter().any(|end| other.0.contains(end));
                            if !(joined || is_twice && number > other.1) {
                                found.push(self.edge_candidate((ends, number), other));
                            }
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn edge_candidate(&self, guest: ([u32; 2], u32), host: ([u32; 2], u32)) -> Candidate {
        let (([a, b], first), ([c, d], second)) = if self.swapped { (host, guest) } else { (guest, host) };
        Candidate { points: [a, b, c, d], numbers: [first, second], thickness: 0.0 }
    }

    /// Whether an edge of the guest may meet the patch's box.
    #[inline(always)]
    fn is_near(&self, ends: [u32; 2]) -> bool {
        let sides = |moment: usize| {
            let (rows, bounds) = (&self.guest.points[moment], self.bounds[moment]);
            let (a, b) = (Vec4::from(rows[ends[0] as usize]), Vec4::from(rows[ends[1] as usize]));
            [a.min(b).cmpgt(bounds.max.extend(0.0)), a.max(b).cmplt(bounds.min.extend(0.0))]
        };
        let (now, next) = (sides(0), sides(1));
        !((now[0] & next[0]) | (now[1] & next[1])).any()
    }
}

/// A patch's faces at both moments: the first corner, and the gradients of the height and of the other corners' weights.
#[derive(Default)]
struct Faces([[Vectors; 4]; 2]);

impl Faces {
    #[inline(always)]
    fn lay_out<L: Lanes>(&mut self, moving: &MovingSurface, batch: &Batch<3>) {
        for (rows, [corner, height, second, third]) in moving.points.iter().zip(&mut self.0) {
            for part in L::parts() {
                let a = Rows::<L>::gather(rows, &batch.points[0], part);
                let ab = (Rows::gather(rows, &batch.points[1], part) - a).xyz();
                let ac = (Rows::gather(rows, &batch.points[2], part) - a).xyz();
                let normal = ab.cross(ac);
                let scale = L::splat(1.0) / normal.length_squared();
                a.xyz().store(corner, part);
                (normal * scale.sqrt()).store(height, part);
                (ac.cross(normal) * scale).store(second, part);
                (normal.cross(ab) * scale).store(third, part);
            }
        }
    }

    /// A bit for each face under which the weights and the height of a vertex each come into their range.
    #[inline(always)]
    fn under<L: Lanes>(&self, moving: &MovingSurface, vertex: u32, heights: [f32; 2]) -> u32 {
        let (path, [now, next], mut bits) = (moving.path(vertex), &self.0, 0);
        for part in L::parts() {
            let start = Vec3::splat(path.now) - Vec3::<L>::load(&now[0], part);
            let end = Vec3::splat(path.next) - Vec3::<L>::load(&next[0], part);
            let [height, v, w] =
                [along(start, &now[1], part), along(start, &now[2], part), along(start, &now[3], part)];
            let [last_height, last_v, last_w] =
                [along(end, &next[1], part), along(end, &next[2], part), along(end, &next[3], part)];
            let inside = last_v.max(v).min(last_w.max(w)).ge(L::splat(-OVERHANG))
                & (last_v + last_w).min(v + w).le(L::splat(1.0 + OVERHANG));
            bits |= (inside & reaches([height, last_height], heights)).bits() << part.first();
        }
        bits
    }
}

#[inline(always)]
fn along<L: Lanes>(offset: Vec3<L>, gradient: &Vectors, part: Part<L>) -> L {
    offset.dot(Vec3::load(gradient, part))
}

/// Whether a number comes into a range between two moments.
#[inline(always)]
fn reaches<L: Lanes>([start, end]: [L; 2], [low, high]: [f32; 2]) -> L::Mask {
    end.max(start).ge(L::splat(low)) & end.min(start).le(L::splat(high))
}

/// One sharp edge, in every lane.
struct Ridge<L> {
    /// Its first end and its direction, at both moments.
    lines: [[Vec3<L>; 2]; 2],
    outward: Vec3<L>,
    /// The least cosine between that and a normal.
    least: L,
}

impl<L: Lanes> Ridge<L> {
    #[inline(always)]
    fn new(moving: &MovingSurface, edge: u32, ends: [u32; 2]) -> Self {
        let (a, b, outward) = (moving.path(ends[0]), moving.path(ends[1]), moving.ridge_outward(edge));
        Self {
            lines: [
                [Vec3::splat(a.now), Vec3::splat(b.now - a.now)],
                [Vec3::splat(a.next), Vec3::splat(b.next - a.next)],
            ],
            outward: Vec3::splat(outward.axis),
            least: L::splat(outward.cosine - CONE_TOLERANCE).max(L::zero()),
        }
    }
}

/// A batch of edges, each as a [`Ridge`] is.
#[derive(Default)]
struct Edges {
    lines: [[Vectors; 2]; 2],
    outward: Vectors,
    least: Block,
}

impl Edges {
    #[inline(always)]
    fn lay_out<L: Lanes>(&mut self, moving: &MovingSurface, batch: &Batch<2>) {
        for part in L::parts().take_while(|part| part.first() < batch.numbers().len()) {
            for (rows, [start, direction]) in moving.points.iter().zip(&mut self.lines) {
                let a = Rows::<L>::gather(rows, &batch.points[0], part);
                a.xyz().store(start, part);
                (Rows::gather(rows, &batch.points[1], part) - a).xyz().store(direction, part);
            }
            let wing = |side: usize| {
                #[inline(always)]
                move |lane: usize| {
                    let edge = batch.number_of(part.first() + lane);
                    moving.normals[moving.surface.edges[edge as usize].triangles[side] as usize]
                }
            };
            let sum = (Rows::<L>::from_fn(wing(0)) + Rows::from_fn(wing(1))).xyz();
            let length = sum.length();
            (sum * (L::splat(1.0) / length)).store(&mut self.outward, part);
            (length * 0.5 - CONE_TOLERANCE).max(L::zero()).store(&mut self.least, part);
        }
    }

    /// A bit for each of the `wanted` edges that faces `ridge`, and passes it at a height in the range.
    #[inline(always)]
    fn passing<L: Lanes>(&self, ridge: &Ridge<L>, wanted: u32, heights: [f32; 2]) -> u32 {
        let mut bits = 0;
        for part in L::parts().take_while(|part| wanted >> part.first() != 0) {
            let (first, second) = (ridge.lines[0][1], Vec3::<L>::load(&self.lines[0][1], part));
            let normal = first.cross(second);
            let (size, own, other) =
                (normal.length_squared(), -normal.dot(ridge.outward), along(normal, &self.outward, part));
            let (side, length) = (L::select((own + other).lt(L::zero()), L::splat(-1.0), L::splat(1.0)), size.sqrt());
            let facing = size.gt(first.length_squared() * second.length_squared() * PARALLEL)
                & (own * side).gt(ridge.least * length)
                & (other * side).gt(L::load(&self.least, part) * length);
            if facing.bits() << part.first() & wanted == 0 {
                continue;
            }
            let ([height, s, t], [last_height, last_s, last_t]) =
                (self.foot(ridge, 0, part), self.foot(ridge, 1, part));
            let passing = reaches([height * side, last_height * side], heights)
                & reaches([s, last_s], [-OVERHANG, 1.0 + OVERHANG])
                & reaches([t, last_t], [-OVERHANG, 1.0 + OVERHANG]);
            bits |= (facing & passing).bits() << part.first();
        }
        bits & wanted
    }

    /// The ridge's height over each edge's line, and how far along the two it is taken.
    #[inline(always)]
    fn foot<L: Lanes>(&self, ridge: &Ridge<L>, moment: usize, part: Part<L>) -> [L; 3] {
        let ([start, first], [corner, second]) = (ridge.lines[moment], &self.lines[moment]);
        let (offset, second) = (start - Vec3::load(corner, part), Vec3::load(second, part));
        let normal = first.cross(second);
        let (scale, across) = (L::splat(1.0) / normal.length_squared(), offset.cross(normal));
        [normal.dot(offset) * scale.sqrt(), second.dot(across) * scale, first.dot(across) * scale]
    }
}
