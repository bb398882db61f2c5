//! The tests of `kaktus`, in one binary so that they link once.

mod binary;
mod library;
mod maps;
mod render;
