//! One instance of a surface, and the paths that its points are expected to take.
//!
//! Searching for close features costs far more than checking known ones, so a search should last. It is made along a
//! straight path for each point, inside a tube whose radius is that point's *margin*, and holds for as long as every
//! point stays in its tube. Steady motion, however fast, strays from nothing. A point that does stray gets a new path,
//! and only the pairs that it is part of are searched again.

use std::sync::Arc;

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, Bvh, math};
use pliant_simd::{Block, Lanes, Row, Rows, Simd, kernel};

use super::feature::{Outward, Path};
use super::surface::{Patch, Surface};

/// A point's margin, as a share of the edges around it. Wider tubes last longer, but hold more candidates.
const MARGIN_SHARE: f32 = 0.125;

/// The most substeps that a path looks ahead. Further on, a velocity says little about where a point will be.
const WINDOW_SUBSTEPS: u32 = 8;

/// The run of substeps that paths cover. It never outlasts a frame, so paths are no part of the state.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Its number in the frame.
    number: u32,
    /// Substeps left, this one included.
    left: u32,
}

impl Window {
    /// The window of substep `index` out of `count`.
    pub fn of(index: u32, count: u32) -> Self {
        let length = count.div_ceil(count.div_ceil(WINDOW_SUBSTEPS));
        Self { number: index / length, left: (length - index % length).min(count - index) }
    }
}

/// A patch's boxes at both ends of the window, and the cone around its normals.
#[derive(Clone, Copy, Debug)]
pub(super) struct PatchBounds {
    pub boxes: [Aabb; 2],
    pub axis: Vec3,
    /// The cone's half angle, in radians.
    pub spread: f32,
    /// The last look at which one of its points got a new path.
    pub renewed: u32,
}

/// The points of one deformable during a substep, with the bounds that its searches use.
#[derive(Clone, Debug)]
pub struct MovingSurface {
    pub(super) surface: Arc<Surface>,
    /// How far the skin lies from the triangles, in metres.
    pub(super) skin: f32,
    /// Each point now and at the end of the substep, then a zero.
    pub(super) points: [Vec<Row>; 2],
    /// Each path now and at the end of the window, then the margin.
    pub(super) paths: [Vec<Row>; 2],
    /// How far each path goes in a substep.
    strides: Vec<Vec3>,
    /// How often it has been followed in this frame. Looks are numbered from 1.
    pub(super) looks: u32,
    /// The last look at which each point, any point, and all points got a new path.
    renewed: Vec<u32>,
    any_renewed: u32,
    all_renewed: u32,
    window: Option<u32>,
    pub(super) patches: Vec<PatchBounds>,
    /// Bounds every tube for the rest of the window.
    pub(super) tree: Bvh,
    /// A solid's unit face normals, as of each patch's last new path.
    normals: Vec<Vec3>,
    /// Whether normal cones are kept, which only self-collision needs.
    cones: bool,
    /// Whether its edges meet those of other surfaces.
    pub(super) edges_collide: bool,
}

impl MovingSurface {
    /// Room for one instance of `surface`. Nothing allocates after this.
    pub fn new(surface: Arc<Surface>) -> Self {
        let count = surface.point_count();
        let rows = || [vec![[0.0; 4]; count], vec![[0.0; 4]; count]];
        let bounds = PatchBounds { boxes: [Aabb::EMPTY; 2], axis: Vec3::Y, spread: 0.0, renewed: 0 };
        Self {
            skin: 0.0,
            points: rows(),
            paths: rows(),
            strides: vec![Vec3::ZERO; count],
            looks: 0,
            renewed: vec![0; count],
            any_renewed: 0,
            all_renewed: 0,
            window: None,
            patches: vec![bounds; surface.patches.len()],
            tree: surface.tree.clone(),
            normals: vec![Vec3::ZERO; if surface.is_solid() { surface.triangles.len() } else { 0 }],
            cones: false,
            edges_collide: true,
            surface,
        }
    }

    /// The topology.
    pub fn surface(&self) -> &Arc<Surface> {
        &self.surface
    }

    /// Sets the whole thickness in metres, and whether it will be searched against itself. Call it between frames.
    pub fn configure(&mut self, thickness: f32, self_collision: bool) {
        (self.skin, self.cones) = (0.5 * thickness, self_collision);
    }

    /// Sets whether its edges meet other surfaces' edges, as they do at first. Without that, sheets can cross.
    pub fn collide_edges(&mut self, collide: bool) {
        self.edges_collide = collide;
    }

    /// Forgets all paths. Every [`SurfacePair`](super::SurfacePair) that holds it must begin the frame too.
    pub fn begin_frame(&mut self) {
        (self.looks, self.window) = (0, None);
    }

    /// Each point now and at the end of the substep, for the caller to fill. The fourth numbers must stay zero.
    pub fn points_mut(&mut self) -> [&mut [Row]; 2] {
        self.points.each_mut().map(|points| &mut points[..])
    }

    /// Takes note of new points. Substeps in which no pair needs the surface may be left out.
    pub fn follow(&mut self, simd: Simd, window: Window) {
        self.looks += 1;
        if self.window.replace(window.number) != Some(window.number) {
            self.all_renewed = self.looks;
        }
        self.find_strays(window);
        for (patch, bounds) in self.surface.patches.iter().zip(&mut self.patches) {
            bounds.boxes = self.paths.each_ref().map(|rows| tube_bounds(rows, &patch.points));
            if self.any_renewed < self.looks
                || !patch.points.iter().any(|&point| self.renewed[point as usize] == self.looks)
            {
                continue;
            }
            bounds.renewed = self.looks;
            if self.cones {
                (bounds.axis, bounds.spread) = normal_cone(simd, patch, &self.paths);
            }
            if self.surface.is_solid() {
                for &triangle in patch.faces.numbers() {
                    let corners = self.surface.triangles[triangle as usize];
                    let [a, b, c] = corners.map(|point| xyz(self.points[0][point as usize]));
                    self.normals[triangle as usize] = (b - a).cross(c - a).normalize_or_zero();
                }
            }
        }
        let patches = &self.patches;
        self.tree.refit(|patch| patches[patch as usize].boxes[0].union(&patches[patch as usize].boxes[1]));
    }

    /// Moves the start of every path up to now, and replaces those that their points have left.
    fn find_strays(&mut self, window: Window) {
        let (left, fresh) = (window.left as f32, self.all_renewed == self.looks);
        for &point in &self.surface.vertices {
            let point = point as usize;
            let (now, next) = (xyz(self.points[0][point]), xyz(self.points[1][point]));
            let (end, stride) = (xyz(self.paths[1][point]), self.strides[point]);
            let (margin, mut start) = (MARGIN_SHARE * self.surface.spacings[point], end - stride * left);
            if fresh || math::max(now.distance_squared(start), next.distance_squared(start + stride)) > margin * margin
            {
                (start, self.strides[point]) = (now, next - now);
                self.paths[1][point] = (now + (next - now) * left).extend(margin).into();
                (self.renewed[point], self.any_renewed) = (self.looks, self.looks);
            }
            self.paths[0][point] = start.extend(margin).into();
        }
    }

    /// What has happened to it after the look with this number.
    pub(super) fn since(&self, look: u32) -> Since<'_> {
        Since { moving: self, look }
    }

    /// One point's way through the substep.
    #[inline]
    pub(super) fn path(&self, point: u32) -> Path {
        Path { now: xyz(self.points[0][point as usize]), next: xyz(self.points[1][point as usize]) }
    }

    #[inline]
    pub(super) fn edge(&self, edge: u32) -> [Path; 2] {
        self.surface.edges[edge as usize].points.map(|point| self.path(point))
    }

    #[inline]
    pub(super) fn face(&self, triangle: u32) -> [Path; 3] {
        self.surface.triangles[triangle as usize].map(|point| self.path(point))
    }

    /// Where a solid's outside is at a vertex.
    pub(super) fn vertex_outward(&self, point: u32) -> Option<Outward> {
        let faces = self.surface.fans.of(point).iter().map(|&(face, angle)| (self.normals[face as usize], angle));
        self.surface.is_solid().then(|| Outward::among(faces))
    }

    /// Where a solid's outside is at an edge.
    pub(super) fn edge_outward(&self, edge: u32) -> Option<Outward> {
        let faces = self.surface.edges[edge as usize].triangles.into_iter();
        self.surface.is_solid().then(|| Outward::among(faces.map(|face| (self.normals[face as usize], 1.0))))
    }

    /// Where a solid's outside is at a face.
    pub(super) fn face_outward(&self, triangle: u32) -> Option<Vec3> {
        self.normals.get(triangle as usize).copied()
    }
}

/// A surface as a pair sees it that last searched it at an earlier look.
#[derive(Clone, Copy)]
pub(super) struct Since<'a> {
    pub moving: &'a MovingSurface,
    look: u32,
}

impl Since<'_> {
    pub fn any_strayed(self) -> bool {
        self.moving.any_renewed > self.look
    }

    #[inline(always)]
    pub fn all_strayed(self) -> bool {
        self.moving.all_renewed > self.look
    }

    #[inline(always)]
    pub fn patch_has_strayed(self, patch: u32) -> bool {
        self.moving.patches[patch as usize].renewed > self.look
    }

    /// Whether one of these points has got a new path.
    #[inline(always)]
    pub fn has_strayed(self, points: &[u32]) -> bool {
        points.iter().any(|&point| self.moving.renewed[point as usize] > self.look)
    }
}

#[inline(always)]
pub(super) fn xyz([x, y, z, _]: Row) -> Vec3 {
    Vec3::new(x, y, z)
}

/// The box around the balls of some points' margins.
fn tube_bounds(rows: &[Row], points: &[u32]) -> Aabb {
    let (mut low, mut high) = ([f32::MAX; 4], [f32::MIN; 4]);
    for &point in points {
        let row = rows[point as usize];
        for axis in 0..4 {
            low[axis] = math::min(low[axis], row[axis]);
            high[axis] = math::max(high[axis], row[axis]);
        }
    }
    Aabb::new(xyz(low), xyz(high)).expanded(high[3])
}

kernel!(fn normal_cone = normal_cone_lanes(patch: &Patch, paths: &[Vec<Row>; 2]) -> (Vec3, f32));

/// The axis and half angle of a cone around a patch's normals at both ends of the window.
#[inline(always)]
fn normal_cone_lanes<L: Lanes>(patch: &Patch, paths: &[Vec<Row>; 2]) -> (Vec3, f32) {
    let (mut normals, mut sums) = ([[Block::ZERO; 3]; 2], [Block::ZERO; 3]);
    let [first, second, third] = &patch.faces.points;
    for part in L::parts() {
        let mut sum = pliant_simd::Vec3::<L>::zero();
        for (rows, normals) in paths.iter().zip(&mut normals) {
            let a = Rows::<L>::gather(rows, first, part);
            let (ab, ac) = (Rows::gather(rows, second, part) - a, Rows::gather(rows, third, part) - a);
            let normal = ab.xyz().cross(ac.xyz());
            let normal = normal * (L::splat(1.0) / normal.length().max(L::splat(f32::MIN_POSITIVE)));
            normal.store(normals, part);
            sum += normal;
        }
        sum.store(&mut sums, part);
    }
    let axis = Vec3::new(sums[0].sum(), sums[1].sum(), sums[2].sum()).normalize_or_zero();
    let (mut cosines, lanes) = (Block::ZERO, pliant_simd::Vec3::<L>::splat(axis));
    for part in L::parts() {
        let (start, end) = (pliant_simd::Vec3::load(&normals[0], part), pliant_simd::Vec3::load(&normals[1], part));
        start.dot(lanes).min(end.dot(lanes)).store(&mut cosines, part);
    }
    (axis, libm::acosf(math::clamp(cosines.least(), -1.0, 1.0)))
}
