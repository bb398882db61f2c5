//! Reading and writing the user's files.

pub mod reader;
pub mod walk;
pub mod writer;
