//! Inputs with their expected outputs: validation, generation, import and comparison.

pub mod checker;
pub(crate) mod fixtures;
pub(crate) mod import;
pub mod input;
pub mod random_inputs;
pub mod test_set;
pub(crate) mod user_input;
