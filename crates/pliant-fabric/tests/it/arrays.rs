use pliant_fabric::{CookOptions, Fabric, FabricArrays, Phase, PhaseKind};

use crate::meshes::{cook, quads, upright};
use crate::refused;

/// A square that hangs from particles 0 and 1 by sides that are twice as long as the mesh's.
fn square() -> FabricArrays {
    FabricArrays {
        particles: 4,
        phases: vec![Phase { kind: PhaseKind::Vertical, set: 1 }, Phase { kind: PhaseKind::Horizontal, set: 0 }],
        sets: vec![1, 3],
        indices: vec![2, 3, 2, 0, 1, 3],
        rest_values: vec![1.0, 2.0, 2.0],
        tether_anchors: vec![0, 1, 0, 1],
        tether_lengths: vec![0.0, 0.0, 2.0, 2.0],
    }
}

fn build(change: impl FnOnce(&mut FabricArrays)) -> Result<Fabric, pliant_fabric::FabricError> {
    let mut arrays = square();
    change(&mut arrays);
    Fabric::from_arrays(arrays, &upright(2), &CookOptions::new().pin([0, 1]))
}

#[test]
fn the_users_arrays_are_taken_as_they_are() {
    let fabric = build(|_| {}).unwrap();
    assert_eq!(fabric.arrays(), &square());
    let released = fabric.with_pins([0]).unwrap();
    let constraints: Vec<_> = released.constraints().map(|c| (c.particles, c.rest)).collect();
    assert_eq!(constraints, [([1, 3], 2.0), ([2, 0], 2.0), ([0, 1], 1.0), ([2, 3], 1.0)]);
    assert_eq!(released.tether_lengths()[..3], [0.0, 1.0, 2.0]);
}

#[test]
fn a_constraint_between_pins_waits_for_their_release() {
    let fabric = build(|a| (a.sets[1], _, _) = (4, a.indices.extend([1, 0]), a.rest_values.push(1.5))).unwrap();
    assert_eq!(fabric.rest_values().len(), 3);
    assert_eq!(fabric.with_pins([]).unwrap().constraints().map(|c| c.rest).sum::<f32>(), 6.5);
}

#[test]
fn bad_arrays_are_refused_by_name() {
    refused(build(|a| a.particles = 0), "at least 1");
    refused(build(|a| a.particles = usize::MAX), "limit");
    refused(build(|a| a.sets = vec![4, 3]), "set 1");
    refused(build(|a| a.sets[1] = 2), "rest values");
    refused(build(|a| a.indices.truncate(5)), "particle indices");
    refused(build(|a| a.phases[0].set = 2), "set 2");
    refused(build(|a| a.indices[0] = 4), "index 4");
    refused(build(|a| a.indices[0] = 3), "different particles");
    refused(build(|a| a.indices[5] = 2), "particle 2 is not pinned, but occurs twice in set 1");
    refused(build(|a| a.rest_values[1] = f32::NAN), "rest value 1");
    refused(build(|a| a.rest_values[1] = 0.0), "rest value");
    refused(build(|a| a.tether_anchors.truncate(3)), "multiple");
    refused(build(|a| a.tether_anchors[2] = 3), "not a pin");
    refused(build(|a| a.tether_lengths[2] = -1.0), "tether length 2");
    refused(Fabric::from_arrays(square(), &upright(3), &CookOptions::new()), "has 4 particles");
}

#[test]
fn a_stream_is_read_field_by_field() {
    let [one, two] = [1f32, 2.0].map(f32::to_bits);
    let words = [
        &[1, 4, 2, 2, 4][..],
        &[1, 1, 2, 0],
        &[1, 3],
        &[one, two, two],
        &[2, 3, 2, 0, 1, 3],
        &[0, 1, 0, 1],
        &[0, 0, two, two],
    ];
    let stream: Vec<_> = words.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    assert_eq!(FabricArrays::from_physx(&stream).unwrap(), square());
    assert_eq!(square().to_physx().unwrap(), stream);
    for end in 0..stream.len() {
        refused(FabricArrays::from_physx(&stream[..end]), "ends too soon");
    }
    let huge: Vec<_> = [1, u32::MAX, u32::MAX, u32::MAX, u32::MAX].into_iter().flat_map(u32::to_le_bytes).collect();
    refused(FabricArrays::from_physx(&huge), "limit");
}

#[test]
fn a_stream_keeps_its_lengths_on_a_slacker_mesh_and_other_pins() {
    let original = cook(&upright(4), 0..4);
    let (stream, mesh) = (original.arrays().to_physx().unwrap(), quads([4, 4], |i, j| [i, -0.95 * j, 0.0]));
    let run = |pins: &[u32]| Fabric::from_physx(&stream, &mesh, &CookOptions::new().pin(pins.to_vec())).unwrap();
    assert_eq!(run(&[0, 1, 2, 3]).arrays(), original.arrays());
    for pins in [&[][..], &[0], &[0, 1, 2, 3, 12]] {
        let (found, expected) = (run(pins), cook(&upright(4), pins.to_vec()));
        assert_eq!((found.indices(), found.rest_values()), (expected.indices(), expected.rest_values()));
        assert_eq!(found.tether_lengths().len(), expected.tether_lengths().len());
        assert!(found.tether_lengths().iter().zip(expected.tether_lengths()).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}
