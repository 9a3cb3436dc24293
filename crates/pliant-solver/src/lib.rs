//! SIMD kernels for cloth, soft bodies and rigid bodies, over plain slices.
