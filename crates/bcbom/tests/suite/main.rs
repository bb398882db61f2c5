//! The tests of `bcbom`, in one binary so that they link once.

mod binary;
mod library;
