//! What welding merged or dropped.

use std::fmt;

/// What welding did to a mesh, in the user's numbering. It prints as one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeldReport {
    /// Vertices that were merged into an earlier one.
    pub merged_vertices: Vec<u32>,
    /// Vertices that no kept triangle holds. They stay, as particles without area.
    pub loose_vertices: Vec<u32>,
    /// Triangles dropped for having no area.
    pub degenerate_triangles: Vec<u32>,
    /// Triangles dropped for repeating an earlier face, from either side.
    pub repeated_triangles: Vec<u32>,
    /// Edges, by their two vertices, that more than two kept triangles share. They stay.
    pub non_manifold_edges: Vec<[u32; 2]>,
}

impl WeldReport {
    /// Whether there was nothing to merge, drop or remark on.
    pub fn is_clean(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for WeldReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_clean() {
            return f.write_str("nothing merged or dropped");
        }
        let findings = [
            ("merged", self.merged_vertices.len(), ["duplicate vertex", "duplicate vertices"]),
            ("dropped", self.degenerate_triangles.len(), ["degenerate triangle", "degenerate triangles"]),
            ("dropped", self.repeated_triangles.len(), ["repeated triangle", "repeated triangles"]),
            ("kept", self.loose_vertices.len(), ["vertex in no triangle", "vertices in no triangle"]),
            ("kept", self.non_manifold_edges.len(), ["non-manifold edge", "non-manifold edges"]),
        ];
        let mut separator = "";
        for (verb, count, nouns) in findings.into_iter().filter(|finding| finding.1 > 0) {
            write!(f, "{separator}{verb} {count} {}", nouns[usize::from(count > 1)])?;
            separator = ", ";
        }
        Ok(())
    }
}
