//! What must hold of whatever a surface reader returns.

use pliant_fabric::{CookOptions, Fabric};
use pliant_mesh::{Reader, SurfaceFormat};

/// A few bytes of glTF can ask for a huge mesh, and cooking that would only slow the search down.
const MOST_TRIANGLES_TO_COOK: usize = 500;

/// The bytes give an error with a message, or a sound mesh that the cooker takes or refuses without a panic.
pub fn read_and_cook(bytes: &[u8], format: SurfaceFormat) {
    for reader in [Reader::new(), Reader::new().object("flag")] {
        let mesh = match reader.read_bytes(bytes, format) {
            Ok(mesh) => mesh,
            Err(error) => {
                assert!(!error.to_string().is_empty());
                continue;
            }
        };
        assert!(mesh.positions().as_flattened().iter().all(|number| number.is_finite()));
        assert!(mesh.triangles().as_flattened().iter().all(|&vertex| (vertex as usize) < mesh.positions().len()));
        if mesh.triangles().len() <= MOST_TRIANGLES_TO_COOK
            && let Ok(fabric) = Fabric::cook(&mesh, &CookOptions::new().pin([0]))
        {
            crate::fabric::assert_sound(&fabric);
        }
    }
}
