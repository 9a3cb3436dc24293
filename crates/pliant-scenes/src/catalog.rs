//! The scenes.

use pliant_geometry::glam::{DVec3, Vec3, dvec3, vec3};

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
            "hang_32" => scene(Setup::hang(32), 5, limits::hang),
            "hang_64" => scene(Setup::hang(64), 5, limits::hang),
            "hang_128" => scene(Setup::hang(128), 5, limits::hang),
            "garment" => scene(Setup::garment(), 5, limits::garment),
            "crowd" => scene(Setup::crowd([8, 8]), 13, limits::crowd),
            "drape" => scene(Setup::drape(64), 5, limits::drape),
            "beam" => scene(Setup::beam(), 300, limits::beam),
            "jelly" => scene(Setup::jelly([3; 3], 6), 10, limits::jelly),
            "pyramid" => scene(Setup::pyramid(16), 300, limits::pyramid),
            _ => None,
        }
    }

    /// `drape` with an element filter of 1,000 groups, spread over the whole cloth.
    ///
    /// Each group parts one quad from the next, so the filter is asked everywhere but the cloth falls as before.
    pub fn filtered_drape() -> Self {
        let mut setup = Setup::drape(64);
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

impl Setup {
    /// A square metre of `side` × `side` vertices swings down from one pinned edge.
    pub fn hang(side: u32) -> Self {
        Self { cloths: vec![curtain(side, DVec3::ZERO)], ..on_earth() }
    }

    /// A dress swings from its shoulders, because gravity is tilted by 45°.
    pub fn garment() -> Self {
        let mesh = dress::mesh();
        let pins = vertices_where(mesh.positions(), |position| position.y > dress::SHOULDER_HEIGHT);
        let cloths = vec![cloth(Surface::Mesh(Box::new(mesh)), DVec3::ZERO, pins)];
        Self { gravity: dvec3(6.94, -6.94, 0.0), cloths, ..Setup::default() }
    }

    /// Rows and columns of capes, each pushed by a capsule.
    pub fn crowd([rows, columns]: [u32; 2]) -> Self {
        let places = || lattice([rows, 1, columns]).map(|place| 3.0 * place);
        let wearer = |place| Body {
            form: Form::Bar { radius: 0.15, length: 0.6 },
            position: place + dvec3(0.5, 1.4, 0.0),
            motion: Motion::Swing(dvec3(0.0, 0.0, 0.3)),
            slick: true,
        };
        let cloths = places().map(|place| Cloth { vertices_only: true, ..curtain(32, place) }).collect();
        Self { bodies: places().map(wearer).collect(), cloths, ..on_earth() }
    }

    /// A cloth of `side` × `side` vertices falls over a ball.
    pub fn drape(side: u32) -> Self {
        let ball = Body { form: Form::Ball(0.25), position: dvec3(0.0, 0.25, 0.0), ..FLOOR };
        let sheet = Cloth { self_collision: true, ..cloth(Surface::Grid(side), dvec3(-0.5, 0.6, -0.5), Vec::new()) };
        Self { bodies: vec![FLOOR, ball], cloths: vec![sheet], ..on_earth() }
    }

    /// A stiff cantilever sags.
    pub fn beam() -> Self {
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
        Self { soft_boxes: vec![beam], ..on_earth() }
    }

    /// A lattice of soft cubes, each `cells` cells of 5 cm a side, falls into a pile.
    pub fn jelly(counts: [u32; 3], cells: u32) -> Self {
        let side = f64::from(cells) / 20.0;
        let cube = |place| SoftBox {
            size: Vec3::splat(side as f32),
            cells: [cells; 3],
            position: (side + 0.05) * place + dvec3(0.0, side / 2.0 + 0.1, 0.0),
            youngs_modulus: 5e4,
            poisson_ratio: 0.45,
            damping: 0.0,
            pins: Vec::new(),
        };
        Self { bodies: vec![FLOOR], soft_boxes: lattice(counts).map(cube).collect(), ..on_earth() }
    }

    /// Boxes stand in square layers; 16 layers have 1,496.
    pub fn pyramid(layers: u32) -> Self {
        let layer = |level: u32| {
            let half = f64::from(layers - 1 - level) / 2.0;
            lattice([layers - level, 1, layers - level])
                .map(move |place| place + dvec3(-half, f64::from(level) + 0.5, -half))
        };
        let cube = |position| Body { form: Form::Cube(1.0), position, motion: Motion::Free, slick: false };
        Self { bodies: [FLOOR].into_iter().chain((0..layers).flat_map(layer).map(cube)).collect(), ..on_earth() }
    }
}
