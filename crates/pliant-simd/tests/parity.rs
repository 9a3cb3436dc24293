//! Every lane operation, on every backend, against plain `f32` arithmetic.

use pliant_simd::{Block, Indices, LANES, Lanes, Mask, Mat3, Row, Rows, Simd, Vec3, cells, kernel};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const OPERATIONS: usize = 13;

kernel!(fn operations = operations_lanes(a: &Block, b: &Block) -> ([Block; OPERATIONS], u32));

#[inline(always)]
fn operations_lanes<L: Lanes>(a: &Block, b: &Block) -> ([Block; OPERATIONS], u32) {
    let (mut results, mut less) = ([Block::ZERO; OPERATIONS], 0);
    for part in L::parts() {
        let (a, b) = (L::load(a, part), L::load(b, part));
        let values = [
            a + b,
            a - b,
            a * b,
            a / b,
            -a,
            a.abs(),
            a.sqrt(),
            a.min(b),
            a.max(b),
            a.flush(1e-3),
            L::select(a.le(b), a, b),
            a.keep(a.gt(b) | !a.ge(a)),
            a.keep(a.ge(b) & b.lt(L::zero())),
        ];
        for (value, result) in values.into_iter().zip(&mut results) {
            value.store(result, part);
        }
        less |= a.lt(b).bits() << part.first();
    }
    (results, less)
}

fn plain_operations(a: f32, b: f32) -> [f32; OPERATIONS] {
    let pick = |condition, yes, no| if condition { yes } else { no };
    [
        a + b,
        a - b,
        a * b,
        a / b,
        -a,
        a.abs(),
        a.sqrt(),
        pick(a < b, a, b),
        pick(a > b, a, b),
        pick(a.abs() < 1e-3, 0.0, a),
        pick(a <= b, a, b),
        pick(a > b || a.is_nan(), a, 0.0),
        pick(a >= b && b < 0.0, a, 0.0),
    ]
}

kernel!(fn shuffle = shuffle_lanes(rows: &[Row], from: &Indices, to: &Indices) -> [Row; LANES]);

/// Writes `(z, x, y, w) + row * w * x` for each row of `from` to the row that `to` names, and adds it again.
#[inline(always)]
fn shuffle_lanes<L: Lanes>(rows: &[Row], from: &Indices, to: &Indices) -> [Row; LANES] {
    let mut shuffled = [[0.0; 4]; LANES];
    for part in L::parts() {
        let row = Rows::<L>::gather(rows, from, part);
        let (Vec3 { x, y, z }, w) = row.columns();
        let result = Rows::from_columns(Vec3::new(z, x, y), w) + row * row.spread_fourth() * Rows::spread(x);
        result.scatter(cells(&mut shuffled), to, part);
        result.add_to(cells(&mut shuffled), to, part);
    }
    shuffled
}

kernel!(fn cofactor_product = cofactor_product_lanes(columns: [[f32; 3]; 3]) -> ([[Block; 3]; 3], Block));

#[inline(always)]
fn cofactor_product_lanes<L: Lanes>(columns: [[f32; 3]; 3]) -> ([[Block; 3]; 3], Block) {
    let (mut product, mut determinant) = ([[Block::ZERO; 3]; 3], Block::ZERO);
    for part in L::parts() {
        let matrix = Mat3::<L>::splat(columns);
        (matrix * matrix.cofactors().transpose()).store(&mut product, part);
        matrix.determinant().store(&mut determinant, part);
    }
    (product, determinant)
}

fn any_block() -> impl Strategy<Value = Block> {
    prop::array::uniform16(prop_oneof![prop::num::f32::ANY, -2.0f32..2.0, Just(0.0), Just(-0.0)]).prop_map(Block)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn operations_match_plain_arithmetic(a in any_block(), b in any_block()) {
        for simd in Simd::available() {
            let (results, less) = operations(simd, &a, &b);
            for lane in 0..LANES {
                prop_assert_eq!(less >> lane & 1 == 1, a[lane] < b[lane]);
                for (operation, want) in plain_operations(a[lane], b[lane]).into_iter().enumerate() {
                    let got = results[operation][lane];
                    let same = got.to_bits() == want.to_bits() || (got.is_nan() && want.is_nan());
                    prop_assert!(same, "operation {operation} on {}: {got}, not {want}", simd.name());
                }
            }
        }
    }

    #[test]
    fn rows_keep_their_lanes(
        rows in prop::collection::vec(prop::array::uniform4(-9.0f32..9.0), 40),
        from in prop::array::uniform16(0u32..40),
        to in Just(std::array::from_fn::<u32, LANES, _>(|lane| lane as u32)).prop_shuffle(),
    ) {
        for simd in Simd::available() {
            let shuffled = shuffle(simd, &rows, &Indices::new(from), &Indices::new(to));
            for lane in 0..LANES {
                let row @ [x, y, z, w] = rows[from[lane] as usize];
                let want: Row = std::array::from_fn(|column| [z, x, y, w][column] + row[column] * w * x);
                let want = want.map(|once| once + once);
                prop_assert_eq!(shuffled[to[lane] as usize], want);
            }
        }
    }
}

#[test]
fn a_matrix_times_its_adjugate_is_its_determinant() {
    for simd in Simd::available() {
        let (product, determinant) = cofactor_product(simd, [[2.0, 0.0, 1.0], [1.0, 3.0, 0.0], [0.0, 1.0, 4.0]]);
        assert_eq!(determinant, Block::splat(25.0));
        for (column, blocks) in product.iter().enumerate() {
            assert_eq!(*blocks, std::array::from_fn(|row| Block::splat(if row == column { 25.0 } else { 0.0 })));
        }
    }
}

#[test]
#[should_panic(expected = "out of range")]
fn a_gather_out_of_range_panics() {
    shuffle(Simd::detect(), &[[0.0; 4]; 3], &Indices::new([3; LANES]), &Indices::default());
}
