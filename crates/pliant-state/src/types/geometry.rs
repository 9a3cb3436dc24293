//! Vectors, poses, shapes, meshes and skins.

use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec3};
use pliant_geometry::{
    Aabb, Attribute, Bone, JointMatrix, Pose, Shape, ShapeKind, Skin, SurfaceMesh, TetMesh, Weights, WorldAabb,
};

use crate::{Fields, FileError, Result, State, Value, Writer, record};

macro_rules! as_arrays {
    ($($type:ty: $to:ident, $from:expr;)+) => {$(
        impl State for $type {
            fn save(&self, out: &mut Writer) {
                out.value(&self.$to());
            }

            fn read(value: Value) -> Result<Self> {
                value.read().map($from)
            }
        }
    )+};
}

as_arrays! {
    Vec3: to_array, Vec3::from_array;
    DVec3: to_array, DVec3::from_array;
    Quat: to_array, Quat::from_array;
    Mat3: to_cols_array, |columns| Mat3::from_cols_array(&columns);
}

record!(Pose { translation, rotation });
record!(Aabb { min, max });
record!(WorldAabb { min, max });
record!(JointMatrix { linear, translation });

impl State for Shape {
    fn save(&self, out: &mut Writer) {
        out.begin_list(2);
        out.text(self.name());
        match self.kind() {
            ShapeKind::Sphere { radius } => out.value(radius),
            ShapeKind::Cuboid { half_extents } => out.value(&(2.0 * *half_extents)),
            ShapeKind::Capsule { radius, half_length } => out.value(&[*radius, 2.0 * half_length]),
            ShapeKind::Plane => out.begin_list(0),
            ShapeKind::ConvexHull(hull) => {
                out.shared(self, [Arc::as_ptr(hull).addr(), 0, 0], |record| _ = record.slice("points", hull.points()))
            }
            ShapeKind::TriangleMesh(mesh) => out.shared(self, [Arc::as_ptr(mesh).addr(), 0, 0], |record| {
                record.slice("vertices", mesh.vertices()).slice("triangles", &mesh.numbered_triangles());
            }),
            _ => unreachable!("a {} has no stored form", self.name()),
        }
    }

    fn read(value: Value) -> Result<Self> {
        let [name, content] = value.items()?;
        let shape = match name.text()? {
            "sphere" => Self::sphere(content.read()?),
            "box" => Self::cuboid(content.read::<Vec3>()?),
            "capsule" => content.read().map(|[radius, length]: [f32; 2]| Self::capsule(radius, length))?,
            "plane" => Ok(Self::plane()),
            "convex hull" => return content.shared(convex_hull),
            "triangle mesh" => return content.shared(triangle_mesh),
            _ => return Err(FileError::invalid("the kind of shape is unknown")),
        };
        shape.map_err(FileError::invalid)
    }
}

fn convex_hull(fields: &mut Fields) -> Result<Shape> {
    Shape::convex_hull(&fields.read::<Vec<_>>("points")?).map_err(FileError::invalid)
}

fn triangle_mesh(fields: &mut Fields) -> Result<Shape> {
    let (vertices, triangles): (Vec<_>, Vec<_>) = (fields.read("vertices")?, fields.read("triangles")?);
    Shape::triangle_mesh(&vertices, &triangles).map_err(FileError::invalid)
}

/// Its polygons are stored as the triangles that they were cut into.
impl State for SurfaceMesh {
    fn save(&self, out: &mut Writer) {
        let mesh = self.triangulated();
        out.record(|record| {
            record.slice("positions", mesh.positions()).slice("triangles", mesh.triangles());
            record.field("uvs", &mesh.uvs().cloned()).field("normals", &mesh.normals().cloned());
            record.field("colors", &mesh.colors().map(<[_]>::to_vec));
        });
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            let (positions, triangles): (Vec<_>, Vec<_>) = (fields.read("positions")?, fields.read("triangles")?);
            let uvs: Option<_> = fields.read("uvs")?;
            let (normals, colors): (Option<_>, Option<_>) = (fields.read("normals")?, fields.read("colors")?);
            let mesh = Self::from_triangles(positions, triangles)
                .and_then(|mesh| uvs.into_iter().try_fold(mesh, Self::with_uvs))
                .and_then(|mesh| normals.into_iter().try_fold(mesh, Self::with_normals))
                .and_then(|mesh| colors.into_iter().try_fold(mesh, Self::with_colors));
            mesh.map_err(FileError::invalid)
        })
    }
}

impl<T: State + Copy> State for Attribute<T> {
    fn save(&self, out: &mut Writer) {
        let per_corner = matches!(self, Self::PerCorner(_));
        out.record(|record| _ = record.field("per_corner", &per_corner).slice("values", self.values()));
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            let layout = if fields.read("per_corner")? { Self::PerCorner } else { Self::PerVertex };
            fields.read("values").map(layout)
        })
    }
}

impl State for TetMesh {
    fn save(&self, out: &mut Writer) {
        out.record(|record| _ = record.slice("positions", self.positions()).slice("tetrahedra", self.tetrahedra()));
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            let (positions, tetrahedra): (Vec<_>, Vec<_>) = (fields.read("positions")?, fields.read("tetrahedra")?);
            Self::new(positions, tetrahedra).map_err(FileError::invalid)
        })
    }
}

impl State for Weights {
    fn save(&self, out: &mut Writer) {
        out.value(&self.iter().collect::<Vec<_>>());
    }

    fn read(value: Value) -> Result<Self> {
        Self::exactly(&value.read::<Vec<_>>()?).ok_or_else(|| FileError::invalid("these are no bone weights"))
    }
}

impl State for Bone {
    fn save(&self, out: &mut Writer) {
        out.record(|record| {
            _ = record.field("name", &self.name).field("parent", &self.parent).field("bind", &self.bind)
        });
    }

    fn read(value: Value) -> Result<Self> {
        value.record(|fields| {
            Ok(Self::new(fields.read::<String>("name")?, fields.read("parent")?, fields.read::<JointMatrix>("bind")?))
        })
    }
}

impl State for Skin {
    fn save(&self, out: &mut Writer) {
        out.shared(self, [std::ptr::from_ref(self.mesh()).addr(), 0, 0], |record| {
            record.field("mesh", self.mesh()).slice("weights", self.weights()).slice("bones", self.bones());
        });
    }

    fn read(value: Value) -> Result<Self> {
        value.shared(|fields| {
            Self::new(fields.read("mesh")?, fields.read("weights")?, fields.read("bones")?).map_err(FileError::invalid)
        })
    }
}
