use pliant_geometry::{Attribute, SurfaceMesh};
use pliant_mesh::{Error, Fault, Reader, SurfaceFormat};

pub const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

fn parse(text: impl AsRef<[u8]>) -> Result<SurfaceMesh, Error> {
    Reader::new().read_bytes(text.as_ref(), SurfaceFormat::Obj)
}

fn pick(text: &str, name: &str) -> Result<SurfaceMesh, Error> {
    Reader::new().object(name).read_bytes(text.as_bytes(), SurfaceFormat::Obj)
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{SQUARE}").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 13] = [
        format!("\u{feff}{SQUARE}").into(),
        SQUARE.replace('\n', "\r\n").into(),
        SQUARE.replace('\n', "\r").into(),
        SQUARE.replace(' ', " \t").into(),
        SQUARE.replace('\n', " # note\n  ").into(),
        SQUARE.replace("f 1 2", "f 1 \\\n2").into(),
        SQUARE.replace("f 1 2 3 4", "f -4 -3 -2 -1").into(),
        SQUARE.replace("v 1 1", "v 1,0 1.0E+00").into(),
        format!("# C:\\models\\\n{SQUARE}: 5563\nl 1 2\np 1\nf 1 2\nt crease 2/1/0 1 2 4.7\ng\n").into(),
        format!("f 1 2 3 4\n{}", SQUARE.replace("f 1 2 3 4\n", "")).into(),
        [b"usemtl b\xe9ton\n", SQUARE.as_bytes()].concat(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let clean = parse(SQUARE).unwrap();
    assert_eq!(clean.triangles(), [[0, 1, 2], [0, 2, 3]]);
    for form in forms {
        assert_eq!(parse(&form).unwrap(), clean, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_concave_polygon_keeps_its_area() {
    let chevron = parse("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4").unwrap();
    assert_eq!(chevron.area(), 4.0);
}

#[test]
fn a_uv_seam_splits_no_vertex() {
    let text = SQUARE.replace("f 1 2 3 4", "vt 0 0\nvt 1 0.5 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\nf 1/2/1 3/2/1 4//1");
    let mesh = parse(text).unwrap();
    let (left, right) = ([0.0, 0.0], [1.0, 0.5]);
    assert_eq!(mesh.positions().len(), 4);
    assert_eq!(mesh.uvs(), Some(&Attribute::PerCorner(vec![left, left, left, right, right, left])));
    assert_eq!(mesh.normals(), Some(&Attribute::PerVertex(vec![[0.0, 0.0, 1.0]; 4])));
}

#[test]
fn broken_uvs_and_normals_do_not_cost_the_mesh() {
    let mesh = parse(SQUARE.replace("f 1 2 3 4", "vt nan nan\nvn -1.#IND 0 0\nf 1/0/1 2/-9/1 3/7/7 4/1/")).unwrap();
    assert_eq!(mesh.area(), 1.0);
}

#[test]
fn vertex_colours_are_read_and_a_weight_is_not_one() {
    let mesh = parse("v 0 0 0 1\nv 1 0 0 1 0 0.5\nv 0 1 0\nf 1 2 3").unwrap();
    assert_eq!(mesh.colors().unwrap(), [[1.0; 4], [1.0, 0.0, 0.5, 1.0], [1.0; 4]]);
}

#[test]
fn an_object_is_numbered_from_its_own_first_vertex() {
    let text = format!("o floor\n{SQUARE}o red cape\nv 9 9 9\nv 0 0 5\nv 2 0 5\nv 0 2 5\nf 6 7 8\n");
    let cape = pick(&text, "red cape").unwrap();
    assert_eq!((cape.positions().len(), cape.triangles()), (4, &[[1, 2, 3]][..]));
    assert_eq!(parse(&text).unwrap().area(), 3.0);
    assert_eq!(
        pick(&text, "red").unwrap_err().to_string(),
        "there is no object `red`; the file has `floor`, `red cape`"
    );
}

#[test]
fn a_group_gathers_its_faces_from_anywhere() {
    let text = SQUARE.replace("f 1 2 3 4", "g left both\nf 1 2 3\ng right both\nf 1 3 4");
    assert_eq!(pick(&text, "right").unwrap().positions(), [[0.0; 3], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    assert_eq!(pick(&text, "both").unwrap().area(), 1.0);
}

#[test]
fn errors_name_the_line_and_the_value() {
    for (line, words) in [
        ("f 1 2 77", "there is no vertex 77; the count is 4"),
        ("f 1 2 -5", "there is no vertex -5"),
        ("f 0 1 2", "counts from 1"),
        ("f 1 2 x", "`x` is not a vertex number"),
        ("v 1 2", "has 2 numbers"),
        ("v 1 2 nan", "not a finite number"),
        ("v 1 2 1e99", "not a finite number"),
    ] {
        let message = parse(format!("{SQUARE}{line}").replace('\n', "\r\n")).unwrap_err().to_string();
        assert!(message.starts_with("line 6: ") && message.contains(words), "{message}");
    }
    assert!(matches!(parse("").unwrap_err().fault(), Fault::NoFaces));
}

#[test]
fn files_go_by_extension_and_are_named_in_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("Größe.OBJ"), SQUARE).unwrap();
    assert_eq!(pliant_mesh::read(path("Größe.OBJ")).unwrap().area(), 1.0);

    std::fs::File::create(path("huge.obj")).unwrap().set_len(pliant_mesh::limits::FILE_BYTES as u64 + 1).unwrap();
    for (name, words) in [("absent.obj", "cannot read"), ("mesh.fbx", ".obj, .gltf, .glb"), ("huge.obj", "limit")] {
        let message = pliant_mesh::read(path(name)).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(words), "{message}");
    }
}
