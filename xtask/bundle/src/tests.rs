//! Bundles a synthetic workspace that uses each construct that the bundler must support.

use super::*;

const SOURCE_FILES: [(&str, &str); 8] = [
    ("grid-core/src/lib.rs", "mod io; mod shell; pub mod mem; pub use self::io::cells::Grid;"),
    ("grid-core/src/shell.rs", "#![cfg(feature = \"cli\")]\nimpl clap::Parser for u8 {}"),
    ("grid-core/src/mem.rs", "pub fn size() -> usize { 7 }\npub fn submit(run: fn()) { run() }"),
    ("grid-core/src/io/mod.rs", "#[clippy::msrv = \"1.56\"] pub mod cells;"),
    (
        "grid-core/src/io/cells.rs",
        "use std::fmt::{self, Write};
        use std::{mem, ops::Index};

        /// Excluded.
        #[derive(Clone, Debug, Hash)]
        pub struct Grid {
            pub cells: Vec<u8>,
            #[cfg(feature = \"cli\")]
            excluded: u8,
        }
        impl Index<usize> for Grid {
            type Output = u8;
            fn index(&self, index: usize) -> &u8 { &self.cells[index] }
        }
        impl fmt::Display for Grid {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, \"{} {}\", mem::size_of::<u16>(), crate::mem::size())?;
                f.write_char('!')
            }
        }
        impl ::std::error::Error for Grid {}
        impl Grid { pub fn excluded() {} pub fn identity() { Grid::excluded() } }",
    ),
    (
        "maze/src/lib.rs",
        "mod fmt;
        #[cfg(test)]
        mod tests;
        use self::fmt::cells::{Side::*, TEXT as BANNER};
        use grid_core::{mem as sizes, Grid};
        use std::io::{self, Write};

        pub fn answer() {
            let grid = Grid { cells: vec![5], #[cfg(feature = \"cli\")] excluded: 0 };
            #[cfg(any(test, feature = \"cli\"))]
            let size = excluded();
            #[cfg(all(not(test), not(feature = \"cli\")))]
            let size = std::convert::identity(sizes::size());
            debug_assert!(excluded());
            let side = match fmt::cells::cells::<u8>() {
                #[cfg(feature = \"cli\")]
                Excluded => 0,
                Left => grid[0],
            };
            let _ = write!(io::stdout(), \"{} {} {} {}\", grid, size, side, BANNER);
        }",
    ),
    ("maze/src/fmt.rs", "pub mod cells;"),
    (
        "maze/src/fmt/cells.rs",
        "pub enum Side { Left, #[cfg(feature = \"cli\")] Excluded }
        pub const TEXT: &str = \"a\n\n        b {\n    }\";
        pub fn cells<T>() -> Side { Side::Left }",
    ),
];

#[test]
fn bundle_preserves_behaviour_and_omits_unused_code() {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in SOURCE_FILES {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let source = source::bundle_crate(directory.path(), "maze").unwrap();
    for fragment in ["xcluded", "cfg", "clap", "clippy", "pub", "Debug", "Hash", "Error"] {
        assert!(!source.contains(fragment), "found {fragment:?} in:\n{source}");
    }

    fs::write(directory.path().join("main.rs"), convert_to_crlf(&source)).unwrap();
    Compiler::from_path("rustc".as_ref()).unwrap().compile_main(directory.path(), &[]).unwrap();
    let mut program = Command::new(directory.path().join("main"));
    let stdout = process::run_with_timeout(&mut program, FIXTURE_TIMEOUT).unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&stdout), "2 7! 7 5 a\n\n        b {\n    }");
}
