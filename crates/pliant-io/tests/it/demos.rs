use pliant_io::Demo;

use crate::trace;

#[test]
fn every_demo_loads_without_a_warning_and_moves() {
    for demo in Demo::ALL {
        let mut scene = demo.scene().unwrap();
        assert!(scene.warnings().is_empty(), "{}: {}", demo.name(), scene.warnings()[0]);
        assert!(demo.source().starts_with("# ") && scene.name() == demo.name());
        crate::run(&mut scene, 20);
        assert!(scene.run_warnings().is_empty(), "{}: {}", demo.name(), scene.run_warnings()[0]);
        let [first, last] = trace(scene, 10);
        // A number that is not finite is written as null.
        assert!(first["hash"] != last["hash"] && !last.to_string().contains("null"), "{}", demo.name());
    }
}
