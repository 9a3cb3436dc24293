//! The scenes.

use pliant::glam::{DVec3, Vec3, dvec3, vec3};

use crate::{Benchmark, Body, Cloth, Form, Motion, Setup, SoftBox, Surface, dress, limits};

const DOWN: DVec3 = dvec3(0.0, -9.81, 0.0);
const FLOOR: Body = Body { form: Form::Floor, position: DVec3::ZERO, motion: Motion::Fixed, slick: false };

impl Benchmark {
    /// The names of the scenes that any engine can run.
    pub const NAMES: [&str; 9] =
        ["hang_32", "hang_64", "hang_128", "garment", "crowd", "drape", "beam", "jelly", "pyramid"];

    /// The scene of this name.
    pub fn named(name: &str) -> Option<Self> {
        let name = *Self::NAMES.iter().find(|&&known| known == name)?;
        let scene = |setup, stride, limits| Some(Self { name, setup, stride, limits });
        match name {
            "hang_32" => scene(hang(32), 5, limits::hang),
            "hang_64" => scene(hang(64), 5, limits::hang),
            "hang_128" => scene(hang(128), 5, limits::hang),
            "garment" => scene(garment(), 5, limits::garment),
            "crowd" => scene(crowd(), 13, limits::crowd),
            "drape" => scene(drape(), 5, limits::drape),
            "beam" => scene(beam(), 300, limits::beam),
            "jelly" => scene(jelly(), 10, limits::jelly),
            "pyramid" => scene(pyramid(), 300, limits::pyramid),
            _ => None,
        }
    }

    /// `drape` with an element filter of 1,000 groups, spread over the whole cloth.
    ///
    /// Each group parts one quad from the next, so the filter is asked everywhere but the cloth falls as before.
    pub fn filtered_drape() -> Self {
        let mut setup = drape();
        let first_triangles = (0..1000).map(|group| 2 * (group * 63 * 63 / 1000));
        setup.cloths[0].filtered = first_triangles.map(|t| [vec![t, t + 1], vec![t + 2, t + 3]]).collect();
        Self { name: "filtered_drape", setup, stride: 5, limits: limits::drape }
    }
}

fn on_earth() -> Setup {
    Setup { gravity: DOWN, ..Setup::default() }
}

fn cloth(surface: Surface, position: DVec3, pins: Vec<u32>) -> Cloth {
    Cloth { surface, position, pins, vertices_only: false, self_collision: false, filtered: Vec::new() }
}

fn curtain(side: u32, position: DVec3) -> Cloth {
    cloth(Surface::Grid(side), position + dvec3(0.0, 2.0, 0.0), (0..side).collect())
}

/// Every point with whole coordinates below `counts`; z changes fastest.
fn lattice([nx, ny, nz]: [u32; 3]) -> impl Iterator<Item = DVec3> {
    (0..nx * ny * nz).map(move |n| dvec3((n / (ny * nz)).into(), (n / nz % ny).into(), (n % nz).into()))
}

fn vertices_where(positions: &[[f32; 3]], chosen: impl Fn(Vec3) -> bool) -> Vec<u32> {
    (0..).zip(positions).filter(|&(_, &position)| chosen(position.into())).map(|(vertex, _)| vertex).collect()
}

/// A square metre swings down from one pinned edge.
fn hang(side: u32) -> Setup {
    Setup { cloths: vec![curtain(side, DVec3::ZERO)], ..on_earth() }
}

/// A dress swings from its shoulders, because gravity is tilted by 45°.
fn garment() -> Setup {
    let mesh = dress::mesh();
    let pins = vertices_where(mesh.positions(), |position| position.y > dress::SHOULDER_HEIGHT);
    let cloths = vec![cloth(Surface::Mesh(Box::new(mesh)), DVec3::ZERO, pins)];
    Setup { gravity: dvec3(6.94, -6.94, 0.0), cloths, ..Setup::default() }
}

/// 64 capes, each pushed by a capsule.
fn crowd() -> Setup {
    let places = || lattice([8, 1, 8]).map(|place| 3.0 * place);
    let wearer = |place| Body {
        form: Form::Bar { radius: 0.15, length: 0.6 },
        position: place + dvec3(0.5, 1.4, 0.0),
        motion: Motion::Swing(dvec3(0.0, 0.0, 0.3)),
        slick: true,
    };
    let cloths = places().map(|place| Cloth { vertices_only: true, ..curtain(32, place) }).collect();
    Setup { bodies: places().map(wearer).collect(), cloths, ..on_earth() }
}

/// A cloth falls over a ball.
fn drape() -> Setup {
    let ball = Body { form: Form::Ball(0.25), position: dvec3(0.0, 0.25, 0.0), ..FLOOR };
    let sheet = Cloth { self_collision: true, ..cloth(Surface::Grid(64), dvec3(-0.5, 0.6, -0.5), Vec::new()) };
    Setup { bodies: vec![FLOOR, ball], cloths: vec![sheet], ..on_earth() }
}

/// A stiff cantilever sags.
fn beam() -> Setup {
    let mut beam = SoftBox {
        size: vec3(1.0, 0.1, 0.1),
        cells: [40, 4, 4],
        position: dvec3(0.5, 0.0, 0.0),
        youngs_modulus: 1e8,
        poisson_ratio: 0.3,
        damping: 10.0,
        pins: Vec::new(),
    };
    beam.pins = vertices_where(beam.mesh().positions(), |position| position.x == -0.5);
    Setup { soft_boxes: vec![beam], ..on_earth() }
}

/// 27 soft cubes fall into a pile.
fn jelly() -> Setup {
    let cube = |place| SoftBox {
        size: Vec3::splat(0.3),
        cells: [6; 3],
        position: 0.35 * place + dvec3(0.0, 0.25, 0.0),
        youngs_modulus: 5e4,
        poisson_ratio: 0.45,
        damping: 0.0,
        pins: Vec::new(),
    };
    Setup { bodies: vec![FLOOR], soft_boxes: lattice([3; 3]).map(cube).collect(), ..on_earth() }
}

/// 1,496 boxes stand in 16 layers.
fn pyramid() -> Setup {
    let layer = |level: u32| {
        let half = f64::from(15 - level) / 2.0;
        lattice([16 - level, 1, 16 - level]).map(move |place| place + dvec3(-half, f64::from(level) + 0.5, -half))
    };
    let cube = |position| Body { form: Form::Cube(1.0), position, motion: Motion::Free, slick: false };
    Setup { bodies: [FLOOR].into_iter().chain((0..16).flat_map(layer).map(cube)).collect(), ..on_earth() }
}
