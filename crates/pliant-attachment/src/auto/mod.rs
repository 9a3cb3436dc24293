//! Automatic attachment: the points and the element filter from where two actors lie.

mod geometry;
mod locate;

use pliant_filter::{ElementFilter, ElementGroups};
use pliant_geometry::glam::Vec3;

use geometry::Form;
pub use geometry::{Geometry, Tetrahedra};
use locate::Locator;

use crate::validate::require;
use crate::{Attachment, AttachmentError, Pose, Side, Target};

/// What [`auto_attach`] found. Both parts have their sides in the order in which the actors were given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AutoAttachment<Id> {
    /// Ties the vertices that were in reach.
    pub attachment: Attachment<Id>,
    /// Keeps the elements that hold those vertices from colliding with the other actor, which would fight the tie.
    pub filter: ElementFilter,
}

/// Attaches the vertices of `a` that are inside `b`, or within `distance` metres of it. If `a` is a rigid body, the two
/// trade roles.
///
/// On a rigid body or a soft body, each vertex is held where it is now. On cloth, it is held to the nearest point.
///
/// The filter covers the elements that hold an attached vertex, against all of the other actor. If they belong to a
/// collision mesh of its own, it also covers those with a corner in reach.
///
/// ```
/// use pliant_attachment::{Geometry, Pose, Side, Target, auto_attach};
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 2.0, 0.0]];
/// let sail = Geometry::surface(Pose::IDENTITY, &positions, &[[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
/// let deck = Geometry::rigid(Pose::IDENTITY, &|point| point.y);
///
/// let found = auto_attach(("sail", sail), ("deck", deck), 0.01)?;
/// assert_eq!(found.attachment.target(Side::A), &Target::Vertices(vec![0, 1]));
/// assert_eq!(found.filter.side(Side::A).indices(), [0, 1]);
/// # Ok::<(), pliant_attachment::AttachmentError>(())
/// ```
///
/// # Errors
///
/// If neither actor is deformable, they are the same, a number or an index is bad, or no vertex is in reach.
pub fn auto_attach<Id: PartialEq>(
    (a_id, a): (Id, Geometry<'_>),
    (b_id, b): (Id, Geometry<'_>),
    distance: f32,
) -> Result<AutoAttachment<Id>, AttachmentError> {
    require((0.0..=f32::MAX).contains(&distance), AttachmentError::Distance(distance))?;
    a.check(Side::A)?;
    b.check(Side::B)?;
    let (side, seeker, holder) = if let Form::Rigid(_) = a.form { (Side::B, b, a) } else { (Side::A, a, b) };
    let (vertices, held, elements) = Search::new(seeker.pose, holder, distance).run(seeker.form)?;
    require(a_id != b_id, AttachmentError::SameActor)?;
    require(!vertices.is_empty(), AttachmentError::NothingInReach { side, distance })?;

    // An empty group would mean every element, so with no elements there must be no group.
    let groups = ElementGroups::from_groups((!elements.is_empty()).then_some(elements));
    let (mut targets, mut groups) = ([Target::Vertices(vertices), held], [groups, ElementGroups::all()]);
    if side == Side::B {
        targets.reverse();
        groups.reverse();
    }
    let filter = ElementFilter::new(groups, [a.filter_elements(), b.filter_elements()]);
    let filter = filter.expect("the elements were counted off the deformable's own mesh");
    Ok(AutoAttachment { attachment: Attachment::from_parts([Some(a_id), Some(b_id)], targets), filter })
}

/// The actor that vertices are held to, ready for many queries.
enum Holder<'a> {
    Surface(Locator<'a, 3>),
    Volume(Locator<'a, 4>),
    Rigid(&'a dyn Fn(Vec3) -> f32),
}

struct Search<'a> {
    seeker_pose: Pose,
    holder_pose: Pose,
    holder: Holder<'a>,
    distance: f32,
}

impl<'a> Search<'a> {
    fn new(seeker_pose: Pose, Geometry { pose, form }: Geometry<'a>, distance: f32) -> Self {
        let holder = match form {
            Form::Surface { positions, triangles } => Holder::Surface(Locator::on_triangles(positions, triangles)),
            Form::Volume { simulation: mesh, .. } => {
                Holder::Volume(Locator::in_tetrahedra(mesh.positions, mesh.corners))
            }
            Form::Rigid(signed_distance) => Holder::Rigid(signed_distance),
        };
        Self { seeker_pose: seeker_pose.normalized(), holder_pose: pose.normalized(), holder, distance }
    }

    /// The seeker's vertices in reach, the points that they are held to, and its elements to filter.
    fn run(&self, seeker: Form<'_>) -> Result<(Vec<u32>, Target, Vec<u32>), AttachmentError> {
        match seeker {
            Form::Surface { positions, triangles } => Ok(self.over_mesh(positions, triangles)),
            Form::Volume { simulation, collision: None } => {
                Ok(self.over_mesh(simulation.positions, simulation.corners))
            }
            Form::Volume { simulation, collision: Some(collision) } => {
                let (vertices, held, _) = self.over_mesh(simulation.positions, simulation.corners);
                let (.., mut elements) = self.over_mesh(collision.positions, collision.corners);
                let locator = Locator::in_tetrahedra(collision.positions, collision.corners);
                let holding = |&vertex: &u32| locator.locate(simulation.positions[vertex as usize].into(), 0.0);
                elements.extend(vertices.iter().filter_map(holding).map(|point| point.element));
                elements.sort_unstable();
                elements.dedup();
                Ok((vertices, held, elements))
            }
            Form::Rigid(_) => Err(AttachmentError::NoDeformableSide),
        }
    }

    fn over_mesh<const N: usize>(&self, positions: &[[f32; 3]], elements: &[[u32; N]]) -> (Vec<u32>, Target, Vec<u32>) {
        let mut vertices = elements.as_flattened().to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        let held = match &self.holder {
            Holder::Surface(mesh) => {
                Target::Triangles(self.keep(&mut vertices, positions, |point| mesh.locate(point, self.distance)))
            }
            Holder::Volume(mesh) => {
                Target::Tetrahedra(self.keep(&mut vertices, positions, |point| mesh.locate(point, self.distance)))
            }
            Holder::Rigid(signed_distance) => {
                let in_reach = |point: Vec3| (signed_distance(point) <= self.distance).then_some(point.into());
                Target::Rigid { points: self.keep(&mut vertices, positions, in_reach), pose: Pose::IDENTITY }
            }
        };
        let holds_one = |corners: &[u32; N]| corners.iter().any(|corner| vertices.binary_search(corner).is_ok());
        let elements = (0..).zip(elements).filter(|(_, corners)| holds_one(corners)).map(|(index, _)| index).collect();
        (vertices, held, elements)
    }

    /// Keeps the vertices for which `find` has an answer in the holder's frame, and returns the answers.
    fn keep<T>(&self, vertices: &mut Vec<u32>, positions: &[[f32; 3]], find: impl Fn(Vec3) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        vertices.retain(|&vertex| {
            let in_world = self.seeker_pose.transform_point(positions[vertex as usize].into());
            let point = Some(self.holder_pose.inverse_transform_point(in_world)).filter(|point| point.is_finite());
            point.and_then(&find).map(|answer| found.push(answer)).is_some()
        });
        found
    }
}
