//! The files that the commands write: statements, problem packages and results.

pub mod csv;
pub mod feedback;
pub mod package;
pub mod rows;
pub mod statement;
pub mod xlsx;
