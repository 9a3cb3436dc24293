use base64::prelude::{BASE64_STANDARD, Engine};
use pliant_geometry::{Attribute, SurfaceMesh};
use pliant_mesh::{Error, Reader, SurfaceFormat};
use serde_json::{Value, json};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

/// Four interleaved vertices (position, normal, UV, colour), then six indices, then one sparse substitution.
fn buffer() -> Vec<u8> {
    let floats = |values: [f32; 3]| values.into_iter().flat_map(f32::to_le_bytes);
    let mut bytes = Vec::new();
    for corner in CORNERS {
        bytes.extend(floats(corner).chain(floats([0.0, 0.0, 1.0])));
        bytes.extend([corner[0], corner[1]].into_iter().flat_map(|side| (side as u16 * u16::MAX).to_le_bytes()));
        bytes.extend([255, 0, 51, 0]);
    }
    bytes.extend([0, 1, 3, 2, 0, 3, 3, 0]);
    bytes.extend(floats([1.0, 1.0, 7.0]));
    bytes
}

/// A unit square that faces +z, as a strip.
pub fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }, { "name": "empty" }],
        "nodes": [{ "name": "flag", "mesh": 0 }],
        "meshes": [{ "name": "cloth", "primitives": [
            { "mode": 5, "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3, "_PIN": 3 } },
            { "mode": 1, "attributes": { "POSITION": 0 } },
        ]}],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 24, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2" },
            { "bufferView": 0, "byteOffset": 28, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {
                "count": 1,
                "indices": { "bufferView": 1, "byteOffset": 6, "componentType": 5123 },
                "values": { "bufferView": 1, "byteOffset": 8 },
            }},
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 128, "byteStride": 32 },
            { "buffer": 0, "byteOffset": 128, "byteLength": 20 },
        ],
        "buffers": [{
            "byteLength": 148,
            "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer())),
        }],
    })
}

pub fn glb() -> Vec<u8> {
    let text = format!("{:<2048}", changed("/buffers/0", json!({ "byteLength": 148 })).to_string());
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let chunks = [chunk(b"JSON", text.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

fn changed(pointer: &str, value: Value) -> Value {
    let mut file = square();
    *file.pointer_mut(pointer).unwrap() = value;
    file
}

pub fn parse(file: &Value) -> Result<SurfaceMesh, Error> {
    Reader::new().read_bytes(file.to_string().as_bytes(), SurfaceFormat::Gltf)
}

/// Twice each triangle's area as seen from +z.
fn windings(mesh: &SurfaceMesh) -> Vec<f32> {
    let corners = mesh.triangles().iter().map(|triangle| triangle.map(|vertex| mesh.positions()[vertex as usize]));
    corners.map(|[a, b, c]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).collect()
}

#[test]
fn interleaved_and_quantised_attributes() {
    let mesh = parse(&square()).unwrap();
    assert_eq!(mesh.positions(), CORNERS);
    assert_eq!(mesh.uvs(), Some(&Attribute::PerVertex(CORNERS.map(|[x, y, _]| [x, y]).to_vec())));
    assert_eq!(mesh.colors().unwrap(), [[1.0, 0.0, 0.2, 1.0]; 4]);
    assert_eq!(Reader::new().read_bytes(&glb(), SurfaceFormat::Gltf).unwrap(), mesh);
}

#[test]
fn strips_and_fans_wind_one_way() {
    let fan = changed("/meshes/0/primitives/0", json!({ "mode": 6, "indices": 4, "attributes": { "POSITION": 0 } }));
    assert_eq!(windings(&parse(&square()).unwrap()), [1.0, 1.0]);
    assert_eq!(windings(&parse(&fan).unwrap()), [1.0, 1.0]);
}

#[test]
fn sparse_values_replace_dense_ones() {
    let mesh = parse(&changed("/meshes/0/primitives/0/attributes/POSITION", json!(5))).unwrap();
    assert_eq!(mesh.positions()[2..], [[0.0, 1.0, 0.0], [1.0, 1.0, 7.0]]);
}

#[test]
fn primitives_that_share_vertices_count_them_once() {
    let mesh = parse(&changed("/meshes/0/primitives/1/mode", json!(4))).unwrap();
    assert_eq!((mesh.positions().len(), mesh.triangles().len()), (4, 3));
}

#[test]
fn node_transforms_apply_from_child_to_parent() {
    let half = 0.5_f32.sqrt();
    let nodes = json!([
        { "children": [1], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1] },
        { "mesh": 0, "translation": [0, 0, 1], "rotation": [0, 0, half, half], "scale": [3, 1, 1] },
    ]);
    let corner = parse(&changed("/nodes", nodes)).unwrap().positions()[1];
    assert!(corner.iter().zip([10.0, 6.0, 2.0]).all(|(got, want)| (got - want).abs() < 1e-5), "{corner:?}");
}

#[test]
fn a_mirror_keeps_faces_and_normals_in_agreement() {
    for (scale, facing) in [([-1, 1, 1], 1.0), ([1, 1, -1], -1.0)] {
        let mesh = parse(&changed("/nodes/0", json!({ "mesh": 0, "scale": scale }))).unwrap();
        assert_eq!(windings(&mesh), [facing; 2]);
        assert_eq!(mesh.normals().unwrap().values(), [[0.0, 0.0, facing]; 4]);
    }
}

#[test]
fn a_skinned_mesh_is_read_in_its_bind_pose() {
    let file = changed("/nodes/0", json!({ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }));
    assert_eq!(parse(&file).unwrap().positions(), CORNERS);
}

#[test]
fn objects_go_by_node_group_or_mesh_name() {
    let nodes = json!([
        { "name": "ship", "children": [1], "translation": [0, 5, 0] },
        { "name": "sail", "mesh": 0, "children": [2] },
        { "name": "flag", "mesh": 0, "scale": [2, 2, 2] },
    ]);
    let file = changed("/nodes", nodes).to_string();
    let pick = |name| Reader::new().object(name).read_bytes(file.as_bytes(), SurfaceFormat::Gltf);
    assert_eq!(["sail", "flag", "ship", "cloth"].map(|name| pick(name).unwrap().area()), [1.0, 4.0, 5.0, 5.0]);
    assert_eq!(pick("flag").unwrap().positions()[0], [0.0, 5.0, 0.0]);
    assert!(pick("cape").unwrap_err().to_string().ends_with("the file has `sail`, `flag`, `cloth`"));
}

#[test]
fn buffers_are_found_beside_the_file_by_their_escaped_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flag.GLTF");
    std::fs::write(&path, format!("\u{feff}{}", changed("/buffers/0/uri", json!("my%20%C3%A9.bin")))).unwrap();
    assert!(pliant_mesh::read(&path).unwrap_err().to_string().contains("my é.bin"));
    std::fs::write(folder.path().join("my é.bin"), buffer()).unwrap();
    assert_eq!(pliant_mesh::read(&path).unwrap().area(), 1.0);
}

#[test]
fn errors_name_the_cause() {
    for (pointer, value, words) in [
        ("/nodes/0", json!({ "children": [0] }), "its own ancestor"),
        ("/nodes/0/mesh", json!(7), "there is no mesh 7"),
        ("/accessors/0/count", json!(5), "accessor 0 does not fit"),
        ("/accessors/0/count", json!(1_u64 << 40), "limit"),
        ("/accessors/0/type", json!("MAT4"), "wrong type"),
        ("/bufferViews/0/byteLength", json!(999), "past the end"),
        ("/buffers/0/uri", json!("flag.bin"), "neither embedded"),
        ("", json!({ "extensionsRequired": ["KHR_draco_mesh_compression"] }), "without compression"),
        ("", json!({}), "no faces"),
    ] {
        let message = parse(&changed(pointer, value)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
