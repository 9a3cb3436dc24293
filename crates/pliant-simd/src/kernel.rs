//! The short way to declare a kernel.

/// Turns a function that is generic over [`Lanes`](crate::Lanes) into a plain one that takes a [`Simd`](crate::Simd) first.
///
/// ```
/// use pliant_simd::{Block, Lanes, Simd, kernel};
///
/// kernel!(fn scale = scale_lanes(blocks: &mut [Block], factor: f32));
///
/// #[inline(always)]
/// fn scale_lanes<L: Lanes>(blocks: &mut [Block], factor: f32) {
///     for block in blocks {
///         for part in L::parts() {
///             (L::load(block, part) * factor).store(block, part);
///         }
///     }
/// }
///
/// let mut blocks = [Block::splat(2.0)];
/// scale(Simd::detect(), &mut blocks, 3.0);
/// assert_eq!(blocks, [Block::splat(6.0)]);
/// ```
#[macro_export]
macro_rules! kernel {
    ($(#[$meta:meta])* $vis:vis fn $name:ident = $generic:ident($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty)?) => {
        $(#[$meta])*
        $vis fn $name(simd: $crate::Simd, $($argument: $type),*) $(-> $output)? {
            type Output = $crate::kernel!(@output $($output)?);

            // One type parameter per argument carries its lifetimes without naming them.
            #[allow(non_camel_case_types)]
            struct Call<$($argument),*>($($argument),*);

            impl $crate::Kernel for Call<$($type),*> {
                type Output = Output;

                #[inline(always)]
                fn run<L: $crate::Lanes>(self) -> Output {
                    let Call($($argument),*) = self;
                    $generic::<L>($($argument),*)
                }
            }

            simd.run(Call::<$($type),*>($($argument),*))
        }
    };
    (@output) => { () };
    (@output $output:ty) => { $output };
}
