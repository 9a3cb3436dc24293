//! A character that needs no file, for demos, tests and benchmarks.

use std::f32::consts::TAU;

use pliant_geometry::glam::{DAffine3, DQuat, DVec3, Vec3};
use pliant_geometry::{SurfaceMesh, Weights, math};

use crate::clip::{Channel, Clip, Curve, Property};
use crate::model::{Joint, Model, Node, Part, Transform};

/// Vertices around a limb, and keys in a clip.
const SIDES: u32 = 16;
const KEYS: usize = 32;

/// A bone's name, its parent, and its place in the bind pose.
type Place = (&'static str, Option<usize>, [f32; 3]);

const TRUNK: [Place; 3] =
    [("hips", None, [0.0, 0.98, 0.0]), ("chest", Some(0), [0.0, 1.15, 0.0]), ("head", Some(1), [0.0, 1.54, 0.0])];
/// The left side. The right follows, mirrored.
const LIMBS: [Place; 5] = [
    ("arm", Some(1), [0.21, 1.42, 0.0]),
    ("forearm", Some(3), [0.27, 1.14, 0.0]),
    ("thigh", Some(0), [0.09, 0.92, 0.0]),
    ("shin", Some(5), [0.1, 0.5, 0.0]),
    ("foot", Some(6), [0.1, 0.09, 0.0]),
];

/// A level ring of a limb: its centre, its half width and half depth, and the two bones that share it.
type Ring = ([f32; 3], [f32; 2], [usize; 2]);

const BODY: &[Ring] = &[
    ([0.0, 1.8, 0.01], [0.0, 0.0], [2, 2]),
    ([0.0, 1.785, 0.01], [0.05, 0.056], [2, 2]),
    ([0.0, 1.74, 0.01], [0.084, 0.094], [2, 2]),
    ([0.0, 1.68, 0.01], [0.09, 0.1], [2, 2]),
    ([0.0, 1.61, 0.015], [0.072, 0.082], [2, 2]),
    ([0.0, 1.56, 0.0], [0.046, 0.05], [2, 2]),
    ([0.0, 1.51, 0.0], [0.052, 0.054], [1, 2]),
    ([0.0, 1.47, 0.0], [0.15, 0.08], [1, 1]),
    ([0.0, 1.39, 0.0], [0.18, 0.11], [1, 1]),
    ([0.0, 1.27, 0.0], [0.16, 0.11], [1, 1]),
    ([0.0, 1.13, 0.0], [0.13, 0.09], [0, 1]),
    ([0.0, 1.0, 0.0], [0.16, 0.105], [0, 0]),
    ([0.0, 0.9, 0.0], [0.16, 0.1], [0, 0]),
    ([0.0, 0.84, 0.0], [0.0, 0.0], [0, 0]),
];
const ARM: &[Ring] = &[
    ([0.195, 1.48, 0.0], [0.0, 0.0], [3, 3]),
    ([0.2, 1.46, 0.0], [0.045, 0.045], [3, 3]),
    ([0.213, 1.41, 0.0], [0.056, 0.056], [3, 3]),
    ([0.257, 1.2, 0.0], [0.043, 0.043], [3, 3]),
    ([0.27, 1.14, 0.0], [0.04, 0.04], [3, 4]),
    ([0.28, 1.07, 0.0], [0.042, 0.042], [4, 4]),
    ([0.305, 0.9, 0.0], [0.027, 0.027], [4, 4]),
    ([0.312, 0.84, 0.0], [0.036, 0.042], [4, 4]),
    ([0.32, 0.78, 0.0], [0.0, 0.0], [4, 4]),
];
const LEG: &[Ring] = &[
    ([0.085, 0.99, 0.0], [0.0, 0.0], [0, 0]),
    ([0.088, 0.92, 0.0], [0.08, 0.088], [0, 5]),
    ([0.092, 0.8, 0.0], [0.082, 0.086], [5, 5]),
    ([0.1, 0.57, 0.0], [0.057, 0.06], [5, 5]),
    ([0.1, 0.5, 0.0], [0.053, 0.055], [5, 6]),
    ([0.1, 0.38, -0.005], [0.058, 0.062], [6, 6]),
    ([0.1, 0.13, 0.0], [0.035, 0.037], [6, 6]),
    ([0.1, 0.08, 0.01], [0.038, 0.055], [6, 7]),
    ([0.1, 0.04, 0.05], [0.046, 0.11], [7, 7]),
    ([0.1, 0.0, 0.055], [0.046, 0.12], [7, 7]),
    ([0.1, 0.0, 0.055], [0.0, 0.0], [7, 7]),
];

/// A bone's number on the left or the right.
fn sided(bone: usize, right: bool) -> usize {
    if right && bone >= TRUNK.len() { bone + LIMBS.len() } else { bone }
}

fn mirrored([x, y, z]: [f32; 3], right: bool) -> Vec3 {
    Vec3::new(if right { -x } else { x }, y, z)
}

impl Model {
    /// A plain figure, 1.8 m tall, that stands on the origin and faces +z. Its clips are `run`, `kick` and `idle`.
    ///
    /// Its bones are `hips`, `chest` and `head`, and `arm`, `forearm`, `thigh`, `shin` and `foot` with `.l` and `.r`.
    pub fn mannequin() -> Self {
        let limbs = |right: bool, suffix| LIMBS.map(|bone| (bone, right, suffix));
        let bones = TRUNK.map(|bone| (bone, false, "")).into_iter().chain(limbs(false, ".l")).chain(limbs(true, ".r"));
        let (mut nodes, mut joints) = (Vec::new(), Vec::<Joint>::new());
        for (node, ((name, parent, place), right, suffix)) in bones.enumerate() {
            let (parent, place) = (parent.map(|parent| sided(parent, right)), mirrored(place, right).as_dvec3());
            let translation = parent.map_or(place, |parent| joints[parent].inverse_bind.transform_point3(place));
            let rest = Transform::Parts { translation, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
            nodes.push(Node { name: format!("{name}{suffix}"), parent, rest });
            joints.push(Joint { node, inverse_bind: DAffine3::from_translation(-place) });
        }
        let parts = [
            ("body", BODY, false),
            ("arm.l", ARM, false),
            ("arm.r", ARM, true),
            ("leg.l", LEG, false),
            ("leg.r", LEG, true),
        ];
        let parts = parts.map(|(name, rings, right)| loft(name, rings, right)).into();
        let clips = vec![clip("run", 0.7, run), clip("kick", 1.6, kick), clip("idle", 4.0, idle)];
        Self { nodes, joints, parts, clips, scale: DVec3::ONE }
    }
}

/// A tube through rings from top to bottom.
fn loft(name: &str, rings: &[Ring], right: bool) -> Part {
    let (mut positions, mut weights) = (Vec::new(), Vec::new());
    for &(center, [width, depth], bones) in rings {
        for side in 0..SIDES {
            let (sine, cosine) = libm::sincosf(TAU * side as f32 / SIDES as f32);
            positions.push((mirrored(center, right) + Vec3::new(width * cosine, 0.0, depth * sine)).to_array());
            weights.push(Weights::new(bones.map(|bone| (sided(bone, right) as u32, 1.0))));
        }
    }
    let quad = |vertex: u32| {
        let next = vertex - vertex % SIDES + (vertex + 1) % SIDES;
        [vertex, next, next + SIDES, vertex + SIDES]
    };
    let quads = (0..positions.len() as u32 - SIDES).map(quad);
    let mesh = SurfaceMesh::from_polygons(positions, quads).expect("the tables are valid");
    Part { names: [name.to_owned(), name.to_owned()], mesh, weights, is_skinned: true }
}

/// One moment of a clip. Angles are in radians about x, where positive swings a limb back, and about y.
struct Key {
    rise: f32,
    trunk: [[f32; 2]; TRUNK.len()],
    limbs: [[f32; LIMBS.len()]; 2],
}

/// `key` is given the phase, from 0 to 2π.
fn clip(name: &str, duration: f32, key: fn(f32) -> Key) -> Clip {
    let shares = || (0..=KEYS).map(|index| index as f32 / KEYS as f32);
    let channel = |node, property, value: &dyn Fn(Key) -> [f32; 4]| Channel {
        node,
        property,
        curve: Curve::Linear,
        times: shares().map(|share| share * duration).collect(),
        values: shares().map(|share| value(key(TAU * share))).collect(),
    };
    let turn = |bone: usize| {
        channel(bone, Property::Rotation, &|key| {
            let limbs = key.limbs.as_flattened();
            let [x, y] = key.trunk.get(bone).copied().unwrap_or_else(|| [limbs[bone - TRUNK.len()], 0.0]);
            math::from_angles([x, y, 0.0]).into()
        })
    };
    let rise = channel(0, Property::Translation, &|key| [0.0, TRUNK[0].2[1] + key.rise, 0.0, 0.0]);
    Clip {
        name: name.to_owned(),
        duration,
        channels: (0..TRUNK.len() + 2 * LIMBS.len()).map(turn).chain([rise]).collect(),
    }
}

fn run(phase: f32) -> Key {
    let side = |phase: f32| {
        let (swing, knee) = (libm::sinf(phase), 0.5 + 0.5 * libm::cosf(phase - 2.6));
        [-0.7 * swing, -1.3, 0.65 * swing - 0.3, 0.2 + 1.5 * knee * knee, 0.2 * swing]
    };
    let twist = libm::sinf(phase);
    Key {
        rise: -0.02 - 0.03 * libm::cosf(2.0 * phase),
        trunk: [[0.1, 0.1 * twist], [0.08, -0.28 * twist], [-0.12, 0.18 * twist]],
        limbs: [side(phase), side(phase + 0.5 * TAU)],
    }
}

fn kick(phase: f32) -> Key {
    let lift = 0.5 - 0.5 * libm::cosf(phase);
    let (lift, snap) = (lift * lift, libm::powf(lift, 12.0));
    Key {
        rise: -0.02 * lift,
        trunk: [[-0.25 * lift, 0.5 * lift], [0.1 * lift, -0.7 * lift], [0.15 * lift, 0.2 * lift]],
        limbs: [
            [-0.8 * lift, -1.0 - 0.5 * lift, 0.1 * lift, 0.3 * lift, -0.15 * lift],
            [0.8 * lift, -1.0, -1.5 * lift, 2.2 * (lift - snap), 0.5 * lift],
        ],
    }
}

fn idle(phase: f32) -> Key {
    let breath = libm::sinf(phase);
    let side = [0.04 * breath, -0.2, 0.0, 0.0, 0.0];
    Key { rise: 0.0, trunk: [[0.0, 0.0], [0.02 * breath, 0.06 * breath], [0.0, -0.2 * breath]], limbs: [side; 2] }
}
