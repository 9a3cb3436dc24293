//! The instruction sets, and the choice among them at run time.

/// Derives the mixed and assigning operators of a register type from its plain ones.
macro_rules! derived_operators {
    ($register:ty) => {
        derived_operators!(@mixed $register: Add add, Sub sub, Mul mul, Div div);
        derived_operators!(@assign $register: AddAssign add_assign +, SubAssign sub_assign -, MulAssign mul_assign *);
    };
    (@mixed $register:ty: $($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator<f32> for $register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                std::ops::$operator::$method(self, Self::splat(other))
            }
        }
    )*};
    (@assign $register:ty: $($operator:ident $method:ident $symbol:tt),*) => {$(
        impl std::ops::$operator for $register {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $symbol other;
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod scalar;

use crate::{Lanes, Row};

/// How a register type moves rows. Unnameable outside the crate, which seals [`Lanes`].
///
/// Four registers hold `WIDTH` rows in an order of the backend's own, which `transpose` turns into columns.
pub trait Register: Copy + std::fmt::Debug + Send + Sync + 'static {
    /// Calls `row` once for each lane.
    fn read_rows(row: impl Fn(usize) -> Row) -> [Self; 4];
    /// Calls `put` once for each lane, in lane order.
    fn write_rows(rows: [Self; 4], put: impl FnMut(usize, Row));
    /// Rows to columns, and columns to rows.
    fn transpose(rows: [Self; 4]) -> [Self; 4];
    /// Fills each row with its own fourth number.
    fn spread_fourth(rows: [Self; 4]) -> [Self; 4];
    /// Fills row `i` with lane `i`.
    fn spread_lanes(self) -> [Self; 4];
}

/// A computation written once for every kind of register.
pub trait Kernel {
    /// What it returns.
    type Output;

    /// The computation. Mark it `#[inline(always)]`, or it is compiled without the wider instructions.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// An instruction set that this CPU has. The default is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Scalar,
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Detected),
}

impl Simd {
    /// One lane at a time: the reference that the others are tested against.
    pub const SCALAR: Self = Self(Backend::Scalar);
    /// Four lanes, in whatever the compilation target has: SSE2, NEON or WebAssembly's SIMD.
    pub const PORTABLE: Self = Self(Backend::Portable);

    /// The fastest set on this CPU.
    pub fn detect() -> Self {
        Self::wider().last().unwrap_or(Self::PORTABLE)
    }

    /// Every set on this CPU, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::SCALAR, Self::PORTABLE].into_iter().chain(Self::wider())
    }

    fn wider() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let backends = [avx2::Detected::new().map(Backend::Avx2), avx512::Detected::new().map(Backend::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let backends: [Option<Backend>; 0] = [];
        backends.into_iter().flatten().map(Self)
    }

    /// `"scalar"`, `"portable"`, `"avx2"` or `"avx512"`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Scalar => "scalar",
            Backend::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => "avx512",
        }
    }

    /// Runs a kernel with these instructions.
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[inline(never)]
        fn apart<L: Lanes, K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<L>()
        }

        match self.0 {
            Backend::Scalar => apart::<scalar::Scalar, K>(kernel),
            Backend::Portable => apart::<portable::Portable, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(detected) => detected.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(detected) => detected.run(kernel),
        }
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::detect()
    }
}
