use pliant_geometry::SurfaceMesh;
use pliant_view::{Actor, Frame, Page, Placement, Stage};

use crate::ball_on_floor;

#[test]
fn names_never_reach_the_markup_and_nothing_is_fetched() {
    let (stage, frame) = ball_on_floor("</script><b>Größe", 0.0);
    let html = Page::new(&stage, &frame).unwrap().html();
    assert!(!html.contains("<b>") && !html.contains("Größe") && !html.contains("://"));
}

#[test]
fn a_waving_sheet_takes_under_two_bytes_a_vertex_a_frame() {
    let sheet = SurfaceMesh::grid([1.0, 1.0], [40, 40]).unwrap();
    let mut stage = Stage::new("sheet");
    stage.add(Actor::cloth("sheet", &sheet));
    let frame = |number: u64| {
        let time = number as f64 / 60.0;
        let wave = |[x, _, z]: [f64; 3]| [x, 0.1 * (9.0 * x + 4.0 * z - 7.0 * time).sin(), z];
        let points = sheet.positions().iter().map(|point| wave(point.map(f64::from))).collect();
        Frame { number, time, placements: vec![Placement::Points(points)] }
    };
    let mut page = Page::new(&stage, &frame(0)).unwrap();
    (1..200).for_each(|number| page.add(&frame(number)).unwrap());
    assert!(page.html().len() < 2 * 1600 * 200);
    assert!(page.check_room(1_000_000).unwrap_err().to_string().contains("limit"));
}
