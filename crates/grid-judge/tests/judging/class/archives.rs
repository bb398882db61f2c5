//! Classes and submissions in zip archives.

use super::{
    GRADE_BOTH, SOLUTION, VERDICT, assert_status, create_directory_with_tests, read_kaktus_source,
    read_score_sheet,
};
use crate::support::{CORRECT_SOURCE, TestDirectory, extend_solver};
use std::fs;
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn create_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn rows_name_the_archive_and_the_entry() {
    let directory = create_directory_with_tests().with_executable("built", CORRECT_SOURCE);
    let (bcbom, kaktus) = (CORRECT_SOURCE.as_bytes(), read_kaktus_source().into_bytes());
    let archive = create_zip(&[
        ("10A/An/bài làm.zip", &create_zip(&[("x/BCBOM.c", bcbom), ("x/KAKTUS.c", &kaktus)])),
        ("10A/Binh - kaktus.zip", b"PK"),
        ("10A/Chi/bcbom", &fs::read(directory.path("built")).unwrap()),
        ("10A/Chi/kaktus.c", b"int main( {"),
        ("10A/Dung/bcbom", b"#!/missing/interpreter"),
    ]);
    let directory = directory.with_file("all.zip", archive);
    let output = directory.run(&GRADE_BOTH.replace("class", "all.zip"));
    assert_status(&output, 2);
    let expected = [
        "all.zip/10A/An/bài làm.zip/x/BCBOM.c|accepted",
        "all.zip/10A/An/bài làm.zip/x/KAKTUS.c|accepted",
        "all.zip/10A/Binh - kaktus.zip|no program",
        "all.zip/10A/Binh - kaktus.zip|not judged",
        "all.zip/10A/Chi/bcbom|accepted",
        "all.zip/10A/Chi/kaktus.c|compile error",
        "all.zip/10A/Dung/bcbom|not judged",
        "all.zip/10A/Dung|no program",
    ];
    assert_eq!(directory.read_csv_columns(&[SOLUTION, VERDICT]), expected);
    assert_eq!(read_score_sheet(&directory)[1], "'An' 100 100 200");
    let all_text =
        output.text + &directory.read("marks.csv") + &directory.read("results/feedback/Chi.txt");
    assert!(!all_text.contains("scratch"), "{all_text}");
}

#[test]
fn a_program_cannot_read_a_classmates_extracted_source() {
    let directory = TestDirectory::new();
    let pattern = directory.path("tmp/*/*/*classmate.c");
    let main = format!(
        "#include <glob.h>\nint main(void) {{ glob_t paths; \
         return glob({pattern:?}, 0, 0, &paths) == 0 && fopen(paths.gl_pathv[0], \"r\") ? 7 : solve(); }}"
    );
    let (classmate, reader) = (CORRECT_SOURCE.as_bytes(), extend_solver(&main));
    let archive = create_zip(&[("classmate.c", classmate), ("reader.c", reader.as_bytes())]);
    let directory = directory.with_file("all.zip", archive);
    // `-I.` makes the test's directory readable, with the temporary directory inside it.
    let grade = "grade bcbom all.zip --tests boards.in --flags -I. --csv marks.csv --force";
    directory.run(grade);
    assert_eq!(directory.read_csv_columns(&[VERDICT]), ["accepted", "accepted"]);
    directory.run(&format!("{grade} --no-sandbox"));
    assert_eq!(directory.read_csv_columns(&[VERDICT]), ["accepted", "runtime error"]);
}
