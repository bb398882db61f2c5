//! Rejects other systems than Linux, and rebuilds the crate when an embedded file is added or
//! removed, which `include_dir!` cannot detect.

fn main() {
    // Here it is the only error. `compile_error!` would be followed by every unresolved import.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system != "linux") {
        println!("cargo::error=grid-judge supports only Linux; on Windows, install it in WSL 2");
    }
    for directory in ["../../fixtures", "editorials", "statements"] {
        println!("cargo::rerun-if-changed={directory}");
    }
}
