//! Floating-point solvers for the LP relaxation. The search uses them only through [`interface`].

#[clippy::msrv = "1.56"]
pub mod interface;
#[cfg(feature = "large")]
mod revised;
#[clippy::msrv = "1.56"]
mod tableau;
#[cfg(test)]
mod tests;

#[cfg(feature = "large")]
pub use self::revised::RevisedSimplex;
pub use self::tableau::Tableau;

/// Returns a pseudorandom number in `[0, 1)`. Equal costs make the LP dual degenerate, which can
/// make the simplex method cycle, so each variable's cost is raised by a tiny multiple of this.
fn compute_perturbation(variable: usize) -> f32 {
    let hash = (variable as u32 + 1).wrapping_mul(0x9E37_79B9);
    ((hash ^ hash >> 15).wrapping_mul(0x85EB_CA6B) >> 8) as f32 / (1 << 24) as f32
}
