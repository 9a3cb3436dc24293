//! A setup as a scene file.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};

use pliant_geometry::SurfaceMesh;

use crate::{Body, Cloth, FRAME_RATE, FRAMES, Form, Motion, Setup, SoftBox, Surface};

impl Setup {
    /// Writes `NAME.toml` into `folder`, with its meshes beside it, and gives its path.
    ///
    /// Actors are named `body0`, `cloth0`, `soft0` and so on.
    pub fn write(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let path = folder.join(format!("{name}.toml"));
        for (number, cloth) in self.cloths.iter().enumerate() {
            if let Surface::Mesh(mesh) = &cloth.surface {
                write_obj(&folder.join(mesh_file(name, number)), mesh)?;
            }
        }
        std::fs::write(&path, self.text(name))?;
        Ok(path)
    }

    /// The text of the scene file alone.
    pub(crate) fn text(&self, name: &str) -> String {
        let mut text = Vec::new();
        self.write_scene(&mut text, name).expect("memory takes every write");
        String::from_utf8(text).expect("only text was written")
    }

    fn write_scene(&self, out: &mut impl Write, name: &str) -> Result<()> {
        writeln!(out, "[world]\ngravity = {}\nair_density = 0\nsleep = false", self.gravity)?;
        writeln!(out, "frame_rate = {FRAME_RATE}\nframes = {FRAMES}")?;
        writeln!(out, "\n[material.slick]\ndisable_friction = true")?;
        for (number, body) in self.bodies.iter().enumerate() {
            writeln!(out, "\n[[rigid_body]]\nname = 'body{number}'")?;
            write_body(out, body)?;
        }
        for (number, cloth) in self.cloths.iter().enumerate() {
            writeln!(out, "\n[[cloth]]\nname = 'cloth{number}'")?;
            match &cloth.surface {
                Surface::Grid(side) => writeln!(out, "grid = {{ size = [1, 1], vertices = [{side}, {side}] }}")?,
                Surface::Mesh(_) => writeln!(out, "mesh = '{}'", mesh_file(name, number))?,
            }
            write_cloth(out, cloth)?;
            write_filter(out, number, &cloth.filtered)?;
        }
        for (number, soft) in self.soft_boxes.iter().enumerate() {
            writeln!(out, "\n[[soft_body]]\nname = 'soft{number}'")?;
            write_soft_box(out, soft)?;
        }
        Ok(())
    }
}

fn mesh_file(scene: &str, cloth: usize) -> String {
    format!("{scene}-{cloth}.obj")
}

fn write_body(out: &mut impl Write, body: &Body) -> Result<()> {
    let shape = match body.form {
        Form::Floor => "type = 'plane'".to_owned(),
        Form::Ball(radius) => format!("type = 'sphere', radius = {radius}"),
        Form::Cube(side) => format!("type = 'box', size = {:?}", [side; 3]),
        Form::Bar { radius, length } => {
            format!("type = 'capsule', radius = {radius}, length = {length}, rotation = [0, 0, 90]")
        }
    };
    writeln!(out, "shape = {{ {shape} }}\nposition = {}", body.position)?;
    if body.slick {
        writeln!(out, "material = 'slick'")?;
    }
    match body.motion {
        Motion::Fixed => writeln!(out, "kind = 'static'"),
        Motion::Free => writeln!(out, "density = {}", Setup::DENSITY),
        Motion::Swing(_) => {
            writeln!(out, "kind = 'kinematic'\nmotion = [")?;
            for (frame, position) in (0..=FRAMES).filter_map(|frame| Some((frame, body.scripted_position(frame)?))) {
                writeln!(out, "  {{ time = {}, position = {position} }},", f64::from(frame) / FRAME_RATE)?;
            }
            writeln!(out, "]")
        }
    }
}

fn write_cloth(out: &mut impl Write, cloth: &Cloth) -> Result<()> {
    writeln!(out, "position = {}", cloth.position)?;
    writeln!(out, "area_density = {}\nthickness = {}", Cloth::AREA_DENSITY, Cloth::THICKNESS)?;
    writeln!(out, "shear_stiffness = inf\nbend_stiffness = {}", Cloth::BEND_STIFFNESS)?;
    writeln!(out, "collision = '{}'", if cloth.vertices_only { "vertices" } else { "triangles" })?;
    writeln!(out, "self_collision = {}", cloth.self_collision)?;
    write_pins(out, &cloth.pins)
}

fn write_filter(out: &mut impl Write, cloth: usize, pairs: &[[Vec<u32>; 2]]) -> Result<()> {
    if pairs.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n[[element_filter]]\nname = 'filter{cloth}'")?;
    for (side, key) in ["a", "b"].into_iter().enumerate() {
        let counts: Vec<_> = pairs.iter().map(|pair| pair[side].len()).collect();
        let indices: Vec<_> = pairs.iter().flat_map(|pair| &pair[side]).collect();
        writeln!(out, "{key} = {{ actor = 'cloth{cloth}', counts = {counts:?}, indices = {indices:?} }}")?;
    }
    Ok(())
}

fn write_soft_box(out: &mut impl Write, soft: &SoftBox) -> Result<()> {
    let SoftBox { size, cells, position, youngs_modulus, poisson_ratio, damping, pins } = soft;
    writeln!(out, "box = {{ size = {size}, cells = {cells:?} }}\nposition = {position}")?;
    writeln!(out, "model = 'corotational'\ndensity = {}\ndamping = {damping}", Setup::DENSITY)?;
    writeln!(out, "youngs_modulus = {youngs_modulus}\npoisson_ratio = {poisson_ratio}")?;
    write_pins(out, pins)
}

fn write_pins(out: &mut impl Write, pins: &[u32]) -> Result<()> {
    if pins.is_empty() { Ok(()) } else { writeln!(out, "pin = {pins:?}") }
}

fn write_obj(path: &Path, mesh: &SurfaceMesh) -> Result<()> {
    let out = &mut BufWriter::new(File::create(path)?);
    for [x, y, z] in mesh.positions() {
        writeln!(out, "v {x} {y} {z}")?;
    }
    for polygon in mesh.polygons() {
        let corners: Vec<_> = polygon.iter().map(|vertex| (vertex + 1).to_string()).collect();
        writeln!(out, "f {}", corners.join(" "))?;
    }
    out.flush()
}
