//! Contacts of moving triangle surfaces with each other, with themselves and with rigid shapes.
//!
//! Everything here answers one question about one substep: given where each point is *now*, and where it would be
//! *next* if nothing were in its way, which vertices, edges and faces would come too close? Each answer is a
//! [`SurfaceContact`], found along the whole way between the two, so speed alone never lets anything through.
//!
//! - A [`Surface`] is the shared topology, cut into small connected patches.
//! - A [`MovingSurface`] holds one instance's points. It predicts a straight path for each over several substeps, and
//!   notes the points that have strayed from theirs.
//! - A [`SurfacePair`] keeps the vertex-face and edge-edge pairs whose paths come close. It searches again around
//!   strayed points only, and turns its candidates into contacts in every substep.
//! - A [`ShapePair`] does the same against a rigid shape.
//!
//! A *sheet* has two sides and a thickness, and stays on the side that it is on. A *solid* has an outside and no
//! thickness, so it can start in touch, sink in a little, and come out again.

mod bounds;
mod cone;
mod contact;
mod feature;
mod moving;
mod pair;
mod rigid;
mod surface;

pub use self::contact::{Exempt, Spot, SurfaceContact};
pub use self::moving::{MovingSurface, Window};
pub use self::pair::{Share, SurfacePair};
pub use self::rigid::{MovingShape, ShapePair};
pub use self::surface::Surface;
