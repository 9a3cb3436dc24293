//! Orders of the vertices that keep neighbours close.

use glam::Vec3;

/// Breadth first from a far end of each piece, then reversed (Cuthill and McKee 1969). It follows a bent shape.
pub(super) fn by_levels(neighbours: &[Vec<u32>]) -> Vec<u32> {
    let (mut order, mut seen) = (Vec::with_capacity(neighbours.len()), vec![false; neighbours.len()]);
    for vertex in 0..neighbours.len() {
        if seen[vertex] {
            continue;
        }
        let (first, mut root) = (order.len(), vertex as u32);
        // Each search ends far from where it began, so the third starts at one end of the piece.
        for _ in 0..3 {
            order.drain(first..).for_each(|vertex: u32| seen[vertex as usize] = false);
            flood(neighbours, root, &mut seen, &mut order);
            root = order[order.len() - 1];
        }
    }
    order.reverse();
    order
}

fn flood(neighbours: &[Vec<u32>], root: u32, seen: &mut [bool], order: &mut Vec<u32>) {
    let mut next = order.len();
    seen[root as usize] = true;
    order.push(root);
    while let Some(&vertex) = order.get(next) {
        let first = order.len();
        order.extend(
            neighbours[vertex as usize].iter().filter(|&&other| !std::mem::replace(&mut seen[other as usize], true)),
        );
        order[first..].sort_by_key(|&other| neighbours[other as usize].len());
        next += 1;
    }
}

/// Slice by slice along the longest side of the bounds, which is the best there is for a grid.
pub(super) fn along_longest_side(rest: &[Vec3]) -> Vec<u32> {
    let (low, high) = rest.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| (high - low)[b].abs().total_cmp(&(high - low)[a].abs()));
    let mut order: Vec<u32> = (0..rest.len() as u32).collect();
    order.sort_by(|&a, &b| {
        let [first, second, third] = axes.map(|axis| rest[a as usize][axis].total_cmp(&rest[b as usize][axis]));
        first.then(second).then(third)
    });
    order
}
