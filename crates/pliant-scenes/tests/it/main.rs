//! The scenes are what they claim to be, their limits can fail, and Pliant keeps those of the quick ones.

mod hashes;

use pliant::glam::{DVec3, Vec3};
use pliant_geometry::Weld;
use pliant_scenes::{Benchmark, Engine, Pliant, Sample};

fn load(benchmark: &Benchmark) -> Pliant {
    let folder = tempfile::tempdir().unwrap();
    Pliant::load(&benchmark.setup.write(folder.path(), benchmark.name).unwrap(), None).unwrap()
}

fn named(name: &str) -> Benchmark {
    Benchmark::named(name).unwrap()
}

#[test]
fn pliant_keeps_the_limits_of_the_quick_scenes_at_its_own_substeps() {
    for benchmark in ["hang_32", "garment"].map(named) {
        assert_eq!(benchmark.run(&mut load(&benchmark)).err(), None, "{}", benchmark.name);
    }
}

/// An engine that leaves everything where it starts.
struct Frozen(Sample);

impl Engine for Frozen {
    fn step(&mut self) {}

    fn sample(&self) -> Sample {
        self.0.clone()
    }
}

#[test]
fn every_scene_loads_as_described_and_refuses_an_engine_that_does_nothing() {
    for benchmark in Benchmark::NAMES.map(named) {
        let (setup, start) = (&benchmark.setup, load(&benchmark).sample());
        assert!(setup.bodies.iter().map(|body| body.position).eq(start.bodies.iter().copied()));
        let cloths = setup.cloths.iter().map(|it| (it.position, it.surface.mesh().positions().to_vec()));
        let soft_boxes = setup.soft_boxes.iter().map(|it| (it.position, it.mesh().positions().to_vec()));
        for (number, (origin, rest)) in cloths.chain(soft_boxes).enumerate() {
            let placed = |(&rest, found): (&[f32; 3], &DVec3)| found.distance(origin + Vec3::from(rest).as_dvec3());
            assert!(rest.iter().zip(&start.deformables[number]).map(placed).all(|error| error < 1e-6));
        }
        assert!(benchmark.run(&mut Frozen(start)).is_err(), "{}", benchmark.name);
    }
}

#[test]
fn the_dress_is_one_irregular_piece_with_four_openings() {
    let mesh = named("garment").setup.cloths[0].surface.mesh();
    let weld = Weld::new(&mesh);
    let (points, edges) = (weld.positions(), weld.edges().ends());
    assert!(weld.report().is_clean() && weld.pieces() == 1);
    assert!((5400..5700).contains(&points.len()), "{} vertices", points.len());
    // Euler's characteristic of a sphere is 2, and each hole takes 1 off.
    assert_eq!(points.len() + mesh.triangles().len() + 2, edges.len());

    let length = |&[a, b]: &[u32; 2]| Vec3::from(points[a as usize]).distance(points[b as usize].into());
    assert!(edges.iter().map(length).any(|length| length < 0.0002));
    let mut valences = vec![0; points.len()];
    edges.as_flattened().iter().for_each(|&end| valences[end as usize] += 1);
    assert!(valences.iter().filter(|&&valence| valence == 6).count() < points.len() * 6 / 10);
}

#[test]
fn the_parade_keeps_its_limits() {
    let mut parade = pliant_scenes::Parade::new(2).unwrap();
    assert_eq!(parade.run().map(|times| times.len()), Ok(300));
    assert_eq!(parade.world_mut().warnings(), []);
}
