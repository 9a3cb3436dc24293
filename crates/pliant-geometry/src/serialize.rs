//! Shapes and meshes are stored as what their constructors take, and read through those, so they stay valid.

use std::error::Error;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Attribute, Shape, ShapeKind, SurfaceMesh, TetMesh};

type Built<T> = Result<T, Box<dyn Error>>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
enum StoredShape {
    Sphere { radius: f32 },
    Cuboid { size: [f32; 3] },
    Capsule { radius: f32, length: f32 },
    Plane,
    ConvexHull { points: Vec<[f32; 3]> },
    TriangleMesh { vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]> },
}

impl StoredShape {
    fn of(shape: &Shape) -> Self {
        match shape.kind() {
            &ShapeKind::Sphere { radius } => Self::Sphere { radius },
            &ShapeKind::Cuboid { half_extents } => Self::Cuboid { size: (2.0 * half_extents).into() },
            &ShapeKind::Capsule { radius, half_length } => Self::Capsule { radius, length: 2.0 * half_length },
            ShapeKind::Plane => Self::Plane,
            ShapeKind::ConvexHull(hull) => Self::ConvexHull { points: hull.points().to_vec() },
            ShapeKind::TriangleMesh(mesh) => {
                Self::TriangleMesh { vertices: mesh.vertices().to_vec(), triangles: mesh.numbered_triangles() }
            }
        }
    }

    fn build(self) -> Built<Shape> {
        Ok(match self {
            Self::Sphere { radius } => Shape::sphere(radius)?,
            Self::Cuboid { size } => Shape::cuboid(size)?,
            Self::Capsule { radius, length } => Shape::capsule(radius, length)?,
            Self::Plane => Shape::plane(),
            Self::ConvexHull { points } => Shape::convex_hull(&points)?,
            Self::TriangleMesh { vertices, triangles } => Shape::triangle_mesh(&vertices, &triangles)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SurfaceMesh", deny_unknown_fields)]
struct StoredSurface {
    positions: Vec<[f32; 3]>,
    polygons: Vec<Vec<u32>>,
    uvs: Option<Attribute<[f32; 2]>>,
    normals: Option<Attribute<[f32; 3]>>,
    colors: Option<Vec<[f32; 4]>>,
}

impl StoredSurface {
    fn of(mesh: &SurfaceMesh) -> Self {
        Self {
            positions: mesh.positions().to_vec(),
            polygons: mesh.polygons().map(<[_]>::to_vec).collect(),
            uvs: mesh.uvs().cloned(),
            normals: mesh.normals().cloned(),
            colors: mesh.colors().map(<[_]>::to_vec),
        }
    }

    fn build(self) -> Built<SurfaceMesh> {
        let mesh = SurfaceMesh::from_polygons(self.positions, self.polygons)?;
        let mesh = self.uvs.into_iter().try_fold(mesh, SurfaceMesh::with_uvs)?;
        let mesh = self.normals.into_iter().try_fold(mesh, SurfaceMesh::with_normals)?;
        Ok(self.colors.into_iter().try_fold(mesh, SurfaceMesh::with_colors)?)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "TetMesh", deny_unknown_fields)]
struct StoredVolume {
    positions: Vec<[f32; 3]>,
    tetrahedra: Vec<[u32; 4]>,
}

impl StoredVolume {
    fn of(mesh: &TetMesh) -> Self {
        Self { positions: mesh.positions().to_vec(), tetrahedra: mesh.tetrahedra().to_vec() }
    }

    fn build(self) -> Built<TetMesh> {
        Ok(TetMesh::new(self.positions, self.tetrahedra)?)
    }
}

macro_rules! stored_as {
    ($($public:ty: $stored:ty),*) => {$(
        impl Serialize for $public {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$stored>::of(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $public {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$stored>::deserialize(deserializer)?.build().map_err(de::Error::custom)
            }
        }
    )*};
}

stored_as!(Shape: StoredShape, SurfaceMesh: StoredSurface, TetMesh: StoredVolume);
