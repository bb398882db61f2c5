//! What the binary adds to the solver: parallel batches, detailed errors and `--show`.

pub mod batch;
mod case;
pub mod render;
