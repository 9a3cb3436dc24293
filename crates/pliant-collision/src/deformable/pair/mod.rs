//! Two surfaces, or one surface and itself.

mod patches;
mod screen;
mod search;
mod share;
mod solids;

use pliant_geometry::math;
use pliant_simd::Simd;

use self::screen::{Screen, Test, screen};
use self::search::Search;
pub use self::share::Share;
use super::contact::{Exempt, Feature, Meeting, SurfaceContact};
use super::feature::distance::{Quad, Sweep};
use super::feature::signed::{VertexQuery, edge_touch};
use super::feature::{Clearance, Path, Touch};
use super::moving::{MovingSurface, Since};

const MEETINGS: [Meeting; 3] = [Meeting::VertexFace, Meeting::FaceVertex, Meeting::EdgeEdge];

/// Features of one sheet keep at most this share of their distance at rest, so a fine mesh does not push on itself.
const REST_SHARE: f32 = 0.5;

/// Sheets closer than this share of their thickness have no side to keep, and pass through each other.
const COINCIDENT: f32 = 1e-3;

/// Sheets that would come closer than this share of their thickness are about to cross.
const CROSSING: f32 = 0.1;

/// A solid is entered by itself only this share as deep as by others, since its own far side is a candidate too.
const OWN_DEPTH_SHARE: f32 = 0.25;

/// The most batches of one kind in a patch: its triangles may share no vertex or edge.
const MOST_BATCHES: usize = 3;

/// A vertex and then a face, or two edges, whose paths come close.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    points: [u32; 4],
    /// The two features' numbers in their surfaces.
    numbers: [u32; 2],
    /// How far apart they rest, in metres.
    thickness: f32,
}

/// The features of two surfaces that may touch during a window. It is a cache: a new frame starts it afresh.
///
/// Every method takes the same two surfaces, or the same one twice for self-collision.
#[derive(Clone, Debug, Default)]
pub struct SurfacePair {
    /// For each kind of meeting.
    candidates: [Vec<Candidate>; 3],
    /// The look at each surface that they stem from.
    looks: [u32; 2],
    shares: Vec<Share>,
    screened: Vec<Candidate>,
}

/// The surfaces of a pair in the order of a candidate's features.
#[derive(Clone, Copy)]
struct Sides<'a> {
    meeting: Meeting,
    first: &'a MovingSurface,
    second: &'a MovingSurface,
}

impl SurfacePair {
    /// Forgets all candidates. It may then serve any two surfaces.
    pub fn begin_frame(&mut self) {
        self.looks = [0; 2];
    }

    /// How far, in metres, the surfaces may move against each other before contacts that were not reported matter.
    pub fn slack([a, b]: [&MovingSurface; 2]) -> f32 {
        clearance(a, b).slack
    }

    /// Searches again around the points that have got new paths. Both surfaces must have been followed in this substep.
    pub fn update(&mut self, simd: Simd, surfaces: [&MovingSurface; 2], exempt: Exempt<'_>) {
        self.update_in_shares(simd, surfaces, exempt, |shares, search| shares.iter_mut().for_each(search));
    }

    /// The same, where `spread` must run the search on each share: in any order, or side by side.
    pub fn update_in_shares(
        &mut self,
        simd: Simd,
        [a, b]: [&MovingSurface; 2],
        exempt: Exempt<'_>,
        spread: impl FnOnce(&mut [Share], &(dyn Fn(&mut Share) + Sync)),
    ) {
        let since = [a.since(self.looks[0]), b.since(self.looks[1])];
        self.looks = [a.looks, b.looks];
        if !since.iter().any(|side| side.any_strayed()) {
            return;
        }
        let clearance = clearance(a, b);
        let search = Search { a: since[0], b: since[1], own: std::ptr::eq(a, b), reach: clearance.reach() };
        let shares = Share::deal(&mut self.shares, search);
        spread(shares, &|share| share.search(simd, search));

        for meeting in MEETINGS {
            let (sides, candidates) = (Sides::new(meeting, a, b), &mut self.candidates[meeting as usize]);
            if since.iter().any(|side| side.all_strayed()) {
                candidates.clear();
            }
            candidates.retain(|candidate| !sides.has_strayed(candidate, since));
            for share in &*shares {
                let found = share.found[meeting as usize].iter();
                candidates.extend(found.filter(|candidate| !sides.is_exempt(candidate, exempt)));
            }
            if clearance.depth > 0.0 && meeting != Meeting::EdgeEdge {
                candidates.sort_unstable_by_key(|candidate| in_order(candidate.numbers));
            }
        }
    }

    /// Appends the contacts of this substep.
    pub fn contacts(&mut self, simd: Simd, [a, b]: [&MovingSurface; 2], contacts: &mut Vec<SurfaceContact>) {
        let clearance = clearance(a, b);
        for meeting in MEETINGS {
            let sides = Sides::new(meeting, a, b);
            self.screened.clear();
            let candidates = &self.candidates[meeting as usize];
            match clearance.depth > 0.0 {
                true if is_searched_at_once(a, b) => self.screened.extend_from_slice(candidates),
                true => screen(simd, sides.screen(sides.over(&clearance)), candidates, &mut self.screened),
                false => screen(
                    simd,
                    sides.screen(Test::Thicknesses(Clearance::new(1.0, 0.0).reach())),
                    candidates,
                    &mut self.screened,
                ),
            }
            if clearance.depth == 0.0 {
                contacts.extend(self.screened.iter().filter_map(|candidate| sides.sheet_contact(candidate)));
            } else if meeting == Meeting::EdgeEdge {
                contacts.extend(self.screened.iter().filter_map(|edges| sides.solid_edge_contact(edges, &clearance)));
            } else {
                for faces in self.screened.chunk_by(|a, b| a.numbers[0] == b.numbers[0]) {
                    sides.solid_vertex_contacts(faces, &clearance, contacts);
                }
            }
        }
    }

    /// Reports the points, on the first sheet and on the second, of each two features that are about to cross.
    /// Solids report none: they find their way out again.
    pub fn crossings(&mut self, simd: Simd, [a, b]: [&MovingSurface; 2], mut report: impl FnMut([&[u32]; 2])) {
        let clearance = clearance(a, b);
        if clearance.depth > 0.0 || !(a.edges_collide && b.edges_collide) {
            return;
        }
        for meeting in MEETINGS {
            let sides = Sides::new(meeting, a, b);
            self.screened.clear();
            let setup = sides.screen(Test::Thicknesses(CROSSING));
            screen(simd, setup, &self.candidates[meeting as usize], &mut self.screened);
            for candidate in self.screened.iter().filter(|candidate| sides.crosses(candidate)) {
                let (first, second) = sides.split(candidate);
                report(if meeting == Meeting::FaceVertex { [second, first] } else { [first, second] });
            }
        }
    }
}

/// A key that sorts like the two numbers, in one comparison.
#[inline(always)]
fn in_order([major, minor]: [u32; 2]) -> u64 {
    u64::from(major) << u32::BITS | u64::from(minor)
}

/// Whether a search serves one substep of two solids, and leaves nothing to screen.
fn is_searched_at_once(a: &MovingSurface, b: &MovingSurface) -> bool {
    [a, b].iter().all(|side| side.is_brief() && side.surface.is_solid())
}

fn clearance(a: &MovingSurface, b: &MovingSurface) -> Clearance {
    let depth = [a, b].iter().filter_map(|side| side.surface.depth).reduce(math::min).unwrap_or(0.0);
    Clearance::new(a.skin + b.skin, if std::ptr::eq(a, b) { OWN_DEPTH_SHARE * depth } else { depth })
}

impl<'a> Sides<'a> {
    fn new(meeting: Meeting, a: &'a MovingSurface, b: &'a MovingSurface) -> Self {
        let (first, second) = if meeting == Meeting::FaceVertex { (b, a) } else { (a, b) };
        Self { meeting, first, second }
    }

    fn screen(&self, test: Test) -> Screen<'a> {
        Screen {
            first: &self.first.points,
            second: &self.second.points,
            edges: self.meeting == Meeting::EdgeEdge,
            test,
        }
    }

    /// The test that contact by signed height implies.
    fn over(&self, clearance: &Clearance) -> Test {
        let faces_outwards = self.meeting != Meeting::EdgeEdge && self.second.surface.is_solid();
        let above = if faces_outwards { clearance.thickness + clearance.slack } else { clearance.reach() };
        Test::Over([-clearance.reach(), above])
    }

    #[inline]
    fn split<'c>(&self, candidate: &'c Candidate) -> (&'c [u32], &'c [u32]) {
        candidate.points.split_at(if self.meeting == Meeting::EdgeEdge { 2 } else { 1 })
    }

    fn has_strayed(&self, candidate: &Candidate, since: [Since<'_>; 2]) -> bool {
        let ((first, second), swapped) = (self.split(candidate), self.meeting == Meeting::FaceVertex);
        since[usize::from(swapped)].has_strayed(first) || since[usize::from(!swapped)].has_strayed(second)
    }

    fn is_exempt(&self, candidate: &Candidate, exempt: Exempt<'_>) -> bool {
        let ([first, second], surface) = (candidate.numbers, &self.second.surface);
        exempt.is_some_and(|exempt| match self.meeting {
            Meeting::VertexFace => exempt(Feature::Vertex(first), surface.face_feature(second)),
            Meeting::FaceVertex => exempt(surface.face_feature(second), Feature::Vertex(first)),
            Meeting::EdgeEdge => exempt(self.first.surface.edge_feature(first), surface.edge_feature(second)),
        })
    }

    #[inline]
    fn quad_of(&self, candidate: &Candidate, path: impl Fn(&MovingSurface, u32) -> Path) -> Quad {
        let [a, b, c, d] = candidate.points;
        let (a, c, d) = (path(self.first, a), path(self.second, c), path(self.second, d));
        match self.meeting {
            Meeting::EdgeEdge => Quad::edge_edge([a, path(self.first, b)], [c, d]),
            _ => Quad::vertex_face(a, [path(self.second, b), c, d]),
        }
    }

    #[inline]
    fn quad(&self, candidate: &Candidate) -> Quad {
        self.quad_of(candidate, MovingSurface::path)
    }

    /// How far apart two features of one surface rest, or `None` if they never collide.
    fn own_thickness(&self, candidate: &Candidate, clearance: &Clearance) -> Option<f32> {
        let at_rest = |moving: &MovingSurface, point: u32| {
            let point = moving.surface.rest[point as usize];
            Path { now: point, next: point }
        };
        let distance = self.quad_of(candidate, at_rest).probe(0.0).distance;
        let least = CROSSING * clearance.thickness + 2.0 * clearance.depth;
        (distance > least).then(|| math::min(clearance.thickness, REST_SHARE * distance))
    }

    fn sheet_contact(&self, candidate: &Candidate) -> Option<SurfaceContact> {
        let (quad, clearance) = (self.quad(candidate), Clearance::new(candidate.thickness, 0.0));
        let start = quad.probe(0.0);
        if start.distance < COINCIDENT * candidate.thickness {
            return None;
        }
        let touch = quad.touch(start, &clearance)?;
        Some(self.contact(candidate.numbers, candidate.numbers[1], &touch, &clearance))
    }

    fn crosses(&self, candidate: &Candidate) -> bool {
        let quad = self.quad(candidate);
        let start = quad.probe(0.0);
        let floor = CROSSING * candidate.thickness;
        // Features that are already under the floor may hardly come closer, so they take long to reach nothing.
        let (level, allowance) = if start.distance > floor { (floor, 0.5) } else { (start.distance, 0.1) };
        start.distance >= COINCIDENT * candidate.thickness && quad.first_hit(start, level, allowance * level).is_some()
    }

    fn solid_edge_contact(&self, candidate: &Candidate, clearance: &Clearance) -> Option<SurfaceContact> {
        let [first, second] = candidate.numbers;
        let outwards = [self.first.edge_outward(first), self.second.edge_outward(second)];
        let touch = edge_touch(&self.quad(candidate), outwards, clearance)?;
        Some(self.contact(candidate.numbers, second, &touch, clearance))
    }

    fn solid_vertex_contacts(&self, faces: &[Candidate], clearance: &Clearance, contacts: &mut Vec<SurfaceContact>) {
        let vertex = faces[0].numbers[0];
        let query = VertexQuery {
            vertex: self.first.path(vertex),
            outward: self.first.vertex_outward(vertex),
            corners: |face| self.second.face(face),
            solid_faces: self.second.surface.is_solid(),
            clearance,
        };
        // The key leaves out the face, so that a vertex keeps its load as it slides.
        query.touches(faces.iter().map(|candidate| candidate.numbers[1]), |rank, face, touch| {
            contacts.push(self.contact([vertex, face], rank, touch, clearance));
        });
    }

    /// `tag` stands for the second feature in the key.
    #[inline]
    fn contact(&self, [first, second]: [u32; 2], tag: u32, touch: &Touch, clearance: &Clearance) -> SurfaceContact {
        let (one, other) = (&self.first.surface, &self.second.surface);
        let spots = match self.meeting {
            Meeting::EdgeEdge => [one.edge_spot(first, &touch.weights), other.edge_spot(second, &touch.weights[2..])],
            _ => [one.vertex_spot(first), other.face_spot(second, &touch.weights[1..])],
        };
        let point = Path::blend(&spots[1].points.map(|point| self.second.path(point)), &spots[1].weights).now;
        let swapped = self.meeting == Meeting::FaceVertex;
        SurfaceContact {
            key: self.meeting.key(first, tag),
            a: spots[usize::from(swapped)],
            b: spots[usize::from(!swapped)],
            point,
            normal: if swapped { -touch.normal } else { touch.normal },
            gap: touch.gap,
            next_gap: touch.next_gap,
            give: clearance.give(),
        }
    }
}
