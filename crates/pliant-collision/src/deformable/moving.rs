//! One instance of a surface, and the paths that its points are expected to take.
//!
//! Searching for close features costs far more than checking known ones, so a search should last. It is made along a
//! straight path for each point, inside a tube whose radius is that point's *margin*, and holds for as long as every
//! point stays in its tube. Steady motion, however fast, strays from nothing. A point that does stray gets a new path,
//! and only the pairs that it is part of are searched again.

use std::sync::Arc;

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Bvh, math};
use pliant_simd::{Row, Simd};

use super::bounds::PatchBoxes;
use super::cone::{Cone, normal_cone};
use super::feature::{Outward, Path};
use super::surface::Surface;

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
    brief: bool,
}

impl Window {
    /// The window of substep `index` out of `count`.
    pub fn of(index: u32, count: u32) -> Self {
        let length = count.div_ceil(count.div_ceil(WINDOW_SUBSTEPS));
        Self { number: index / length, left: (length - index % length).min(count - index), brief: false }
    }

    /// Paths for this look alone, with no margin. That is cheaper for solids, which wobble and are seldom looked at.
    #[must_use]
    pub fn brief(self) -> Self {
        Self { left: 1, brief: true, ..self }
    }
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
    paths: [Vec<Row>; 2],
    /// How far each path goes in a substep.
    strides: Vec<Vec3>,
    /// How often it has been followed in this frame. Looks are numbered from 1.
    pub(super) looks: u32,
    /// The last look at which each point, any point, and all points got a new path.
    renewed: Vec<u32>,
    any_renewed: u32,
    all_renewed: u32,
    /// The same for each patch's points.
    patches_renewed: Vec<u32>,
    /// As of the last look.
    window: Option<Window>,
    pub(super) boxes: PatchBoxes,
    /// For each patch, if it meets itself.
    pub(super) cones: Vec<Cone>,
    /// Bounds every tube for the rest of the window, if it meets shapes.
    pub(super) tree: Bvh,
    /// A solid's unit face normals, as of each patch's last new path that was not brief, or the window's start.
    pub(super) normals: Vec<Row>,
    meets_itself: bool,
    meets_shapes: bool,
    /// Whether its edges meet those of other surfaces.
    pub(super) edges_collide: bool,
}

impl MovingSurface {
    /// Room for one instance of `surface`. Nothing allocates after this.
    pub fn new(surface: Arc<Surface>) -> Self {
        Self {
            skin: 0.0,
            points: Default::default(),
            paths: Default::default(),
            strides: Vec::new(),
            looks: 0,
            renewed: Vec::new(),
            any_renewed: 0,
            all_renewed: 0,
            window: None,
            patches_renewed: Vec::new(),
            boxes: PatchBoxes::new(0),
            cones: Vec::new(),
            tree: Bvh::new(&[]),
            normals: Vec::new(),
            meets_itself: false,
            meets_shapes: true,
            edges_collide: true,
            surface,
        }
    }

    /// Much cloth meets nothing but obstacles, and never needs this memory.
    #[cold]
    fn make_room(&mut self) {
        let (surface, count, patches) = (&self.surface, self.surface.point_count(), self.surface.patches.len());
        self.points.iter_mut().chain(&mut self.paths).for_each(|rows| *rows = vec![[0.0; 4]; count]);
        (self.strides, self.renewed) = (vec![Vec3::ZERO; count], vec![0; count]);
        (self.patches_renewed, self.cones) = (vec![0; patches], vec![Cone::default(); patches]);
        (self.boxes, self.tree) = (PatchBoxes::new(patches), surface.tree.clone());
        self.normals = vec![[0.0; 4]; if surface.is_solid() { surface.triangles.len() } else { 0 }];
    }

    /// The topology.
    pub fn surface(&self) -> &Arc<Surface> {
        &self.surface
    }

    /// Sets the whole thickness in metres, and whether it will be searched against itself. Call it between frames.
    pub fn configure(&mut self, thickness: f32, self_collision: bool) {
        (self.skin, self.meets_itself) = (0.5 * thickness, self_collision);
    }

    /// Sets whether its edges meet other surfaces' edges, as they do at first. Without that, sheets can cross.
    pub fn collide_edges(&mut self, collide: bool) {
        self.edges_collide = collide;
    }

    /// Sets whether a [`ShapePair`](super::ShapePair) will search it, as one may at first. Call it between frames.
    pub fn collide_shapes(&mut self, collide: bool) {
        self.meets_shapes = collide;
    }

    /// Forgets all paths. Every [`SurfacePair`](super::SurfacePair) that holds it must begin the frame too.
    pub fn begin_frame(&mut self) {
        (self.looks, self.window) = (0, None);
    }

    /// Each point now and at the end of the substep, for the caller to fill. The fourth numbers must stay zero.
    pub fn points_mut(&mut self) -> [&mut [Row]; 2] {
        if self.renewed.is_empty() {
            self.make_room();
        }
        self.points.each_mut().map(|points| &mut points[..])
    }

    /// Takes note of new points. Substeps in which no pair needs the surface may be left out.
    pub fn follow(&mut self, simd: Simd, window: Window) {
        self.looks += 1;
        let last = self.window.replace(window).filter(|last| last.number == window.number);
        match last {
            Some(last) if !window.brief && !last.brief => {
                self.boxes.advance((last.left - window.left) as f32 / last.left as f32)
            }
            _ => self.all_renewed = self.looks,
        }
        if window.brief {
            self.renewed.fill(self.looks);
            self.any_renewed = self.looks;
        } else {
            self.find_strays(window);
        }
        let (all, turned) =
            (self.all_renewed == self.looks, self.surface.is_solid() && (last.is_none() || !window.brief));
        let patches = if self.any_renewed == self.looks { &self.surface.patches[..] } else { &[] };
        let paths = if window.brief { &self.points } else { &self.paths };
        for (index, patch) in patches.iter().enumerate() {
            if !all && !patch.points.iter().any(|&point| self.renewed[point as usize] == self.looks) {
                continue;
            }
            self.patches_renewed[index] = self.looks;
            self.boxes.fit(index, &patch.points, paths);
            if self.meets_itself {
                self.cones[index] = normal_cone(simd, patch, paths);
            }
            for &triangle in if turned { patch.faces.numbers() } else { &[] } {
                let [a, b, c] = self.surface.triangles[triangle as usize];
                let corner = |point: u32| xyz(self.points[0][point as usize]);
                self.normals[triangle as usize] =
                    (corner(b) - corner(a)).cross(corner(c) - corner(a)).normalize_or_zero().extend(0.0).into();
            }
        }
        self.boxes.regroup();
        if self.meets_shapes {
            self.tree.refit(|patch| self.boxes.swept(patch));
        }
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

    /// Whether its paths are just its points' ways through the substep.
    pub(super) fn is_brief(&self) -> bool {
        self.window.is_some_and(|window| window.brief)
    }

    /// Each path now and at the end of the window, then its margin.
    #[inline(always)]
    pub(super) fn paths(&self) -> &[Vec<Row>; 2] {
        if self.is_brief() { &self.points } else { &self.paths }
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
        let faces = self.surface.fans.of(point).iter().map(|&(face, angle)| (xyz(self.normals[face as usize]), angle));
        self.surface.is_solid().then(|| Outward::among(faces))
    }

    /// Where a solid's outside is at an edge.
    #[inline]
    pub(super) fn edge_outward(&self, edge: u32) -> Option<Outward> {
        self.surface.is_solid().then(|| self.ridge_outward(edge))
    }

    /// The same where it is known to be a solid.
    #[inline]
    pub(super) fn ridge_outward(&self, edge: u32) -> Outward {
        let [left, right] = self.surface.edges[edge as usize].triangles;
        Outward::between(xyz(self.normals[left as usize]), xyz(self.normals[right as usize]))
    }

    /// Where a solid's outside is at a face.
    pub(super) fn face_outward(&self, triangle: u32) -> Option<Vec3> {
        self.normals.get(triangle as usize).copied().map(xyz)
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
        self.moving.patches_renewed[patch as usize] > self.look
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
