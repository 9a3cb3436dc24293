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

#[test]
fn an_attachment_is_drawn_where_it_holds_until_it_is_removed() {
    let text = "cloth = [{ name = 'c', grid = { size = [1, 1], vertices = [2, 2] } }]
        attachment = [{ name = 'a', a = { actor = 'c', vertices = [1] }, b = { points = [[1, 0.01, 0]] } }]
        action = [{ time = 0, remove = 'a' }]";
    let mut scene = pliant_io::Scene::parse(text, None).unwrap();
    let ends = |world: &pliant::World| {
        let mut ends = Vec::new();
        world.debug_lines(pliant::Layer::Attachments, |line| ends.push(line.ends.map(|end| end.as_vec3().to_array())));
        ends
    };
    assert!(ends(scene.world()).contains(&[[1.0, 0.0, 0.0], [1.0, 0.01, 0.0]]));
    scene.step().unwrap();
    assert!(ends(scene.world()).is_empty());
}
