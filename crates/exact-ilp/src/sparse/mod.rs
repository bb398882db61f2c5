//! Containers for sparse matrices and vectors.

pub mod lists;
pub mod vector;
