//! Problem packages for other judges.

pub mod dmoj;
pub mod domjudge;
pub mod kattis;
mod validator;

use crate::testdata::test_set::Test;
use anyhow::Result;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The contents of each file, by its path in the package.
pub type Package = BTreeMap<String, Vec<u8>>;

/// Pairs each test with a file stem that starts with its number, since judges sort tests by name.
fn number_tests<'a>(
    tests: impl IntoIterator<Item = &'a Test>,
) -> impl Iterator<Item = (String, &'a Test)> {
    (1..).zip(tests).map(|(number, test)| (format!("{number:03}-{}", test.name), test))
}

fn create_zip(files: &Package) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(contents)?;
    }
    Ok(archive.finish()?.into_inner())
}
