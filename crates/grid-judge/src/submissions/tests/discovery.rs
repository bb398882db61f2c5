use super::{BCBOM, Fixture, KAKTUS, list_kinds, list_programs};
use crate::files::walk::ProblemMatch::{Unknown, Unselected};
use crate::submissions::file::FileKind::{self, *};
use itertools::Itertools;

#[test]
fn groups_loose_files_and_directories_by_student() {
    let fixture = Fixture::new(&[
        "class/Học sinh 1 - BCBOM.cpp",
        "class/Ho\u{323}c sinh 1 - KAKTUS.cpp",
        "class/kaktus - Học sinh 10.cpp",
        "class/Học sinh 2/bcbom.c",
        "class/Học sinh 2_kaktus.c",
        "class/Đạt.c",
        "class/Dũng_fuku11g.c",
    ]);
    let expected = [
        ("Dũng", vec![Unselected]),
        ("Đạt", vec![Unknown]),
        ("Học sinh 1", vec![KAKTUS, BCBOM]),
        ("Học sinh 2", vec![BCBOM, KAKTUS]),
        ("Học sinh 10", vec![KAKTUS]),
    ];
    assert_eq!(list_programs(&fixture.find_class(&["class"]).unwrap()), expected);
}

#[test]
fn groups_downloads_by_name_and_id() {
    let fixture = Fixture::new(&[
        "class/an_101_5001_bcbom.cpp",
        "class/an_101_5002_kaktus-1.cpp",
        "class/an_LATE_102_5003_kaktus.cpp",
        "class/Binh_7_assignsubmission_file_/kaktus.pas",
        "class/Binh_7_assignsubmission_onlinetext_/onlinetext.html",
        "class/Kaktus lab_s1_attempt_2027-01-04-09-15-00.txt",
        "class/Kaktus lab_s1_attempt_2027-01-04-09-15-00_bcbom.cpp",
        "class/Kaktus lab_s1_attempt_2027-01-05-09-15-00_main.cpp",
        "class/Kaktus lab_s2_attempt_2027-01-04-09-15-00.txt",
    ]);
    let expected = [
        ("an 101", vec![BCBOM, KAKTUS]),
        ("an 102", vec![KAKTUS]),
        ("Binh", vec![KAKTUS]),
        ("s1", vec![BCBOM, Unknown]),
        ("s2", vec![]),
    ];
    assert_eq!(list_programs(&fixture.find_class(&["class"]).unwrap()), expected);
}

#[test]
fn distinguishes_students_of_different_classes() {
    let fixture = Fixture::new(&["10A/An/bcbom.c", "10A/An/kaktus.c", "10B/An/bcbom.c"]);
    let expected = [("10A/An", vec![BCBOM, KAKTUS]), ("10B/An", vec![BCBOM])];
    let files = ["10A/An/bcbom.c", "10A/An/kaktus.c", "10B/An/bcbom.c"];
    for paths in [&["10A", "10B", "10A"][..], &files] {
        assert_eq!(list_programs(&fixture.find_class(paths).unwrap()), expected);
    }
}

#[test]
fn every_root_is_a_student_or_is_skipped() {
    let skipped = ["._a.c", ".git", "1.in", "marks.csv", "notes.txt", "z.c~"];
    let fixture = Fixture::new(&["class/.hidden/a.c", "class/empty/.keep", "class/swift.swift"])
        .with_file("class/pasted.txt", "int main() {}")
        .with_file("class/.git/hooks/x.c", "")
        .with_symlink("class/broken", "missing");
    let files = skipped.iter().filter(|&&name| name != ".git");
    let fixture =
        files.fold(fixture, |fixture, name| fixture.with_file(&format!("class/{name}"), ""));
    let class = fixture.find_class(&["class"]).unwrap();
    let names = class.students.iter().map(|student| &student.name).collect_vec();
    assert_eq!(names, [".hidden", "broken", "empty", "pasted", "swift"]);
    assert_eq!(class.skipped_files.iter().map(|file| &file.name).collect_vec(), skipped);
}

#[test]
fn a_source_in_a_tool_directory_counts_only_if_it_names_a_problem() {
    let fixture = Fixture::new(&[
        "class/An/.vscode/kaktus.cpp",
        "class/An/.vscode/._kaktus.cpp",
        "class/An/BCBOM/venv/lib/a.py",
        "class/An/BCBOM/venv/lib/b.py",
        "class/An/venv/bcbom/main.py",
    ])
    .with_symlink("class/An/BCBOM/venv/bin/python", "missing");
    let expected = [
        (".vscode/._kaktus.cpp", Metadata),
        (".vscode/kaktus.cpp", Source),
        ("BCBOM/venv", Auxiliary),
        ("venv/bcbom/main.py", Source),
    ];
    assert_eq!(list_kinds(&fixture.find_student()), expected);
}

#[test]
fn an_executable_counts_only_without_a_source() {
    let fixture = Fixture::new(&["class/An/bcbom.c"]);
    let fixture = ["a.out", "bcbom", "kaktus"]
        .iter()
        .fold(fixture, |fixture, name| fixture.with_file(&format!("class/An/{name}"), "\x7fELF"));
    let expected =
        [("a.out", Superseded), ("bcbom", Superseded), ("bcbom.c", Source), ("kaktus", Executable)];
    assert_eq!(list_kinds(&fixture.find_student()), expected);
}

#[test]
fn follows_only_links_that_stay_inside_the_students_directory() {
    let fixture = Fixture::new(&["private/kaktus.c", "An/src/real.txt", "An2/kaktus.c"])
        .with_symlink("class/An", "An")
        .with_symlink("An/chain.c", "An/file.c")
        .with_symlink("An/cycle.c", "An/cycle.c")
        .with_symlink("An/dangling.c", "private/missing.c")
        .with_symlink("An/directory", "private")
        .with_symlink("An/file.c", "private/kaktus.c")
        .with_symlink("An/inside.c", "An/src/real.txt")
        .with_symlink("An/parent", "")
        .with_symlink("An/prefix.c", "An2/kaktus.c")
        .with_symlink("An/self", "An")
        .with_symlink("An/through.c", "An/directory/kaktus.c");
    let student = fixture.find_student();
    let (unreadable, readable): (Vec<_>, Vec<_>) =
        student.files.iter().partition(|file| matches!(file.kind, FileKind::Unreadable(_)));
    assert_eq!(readable.iter().map(|file| &file.name).collect_vec(), ["inside.c", "src/real.txt"]);
    assert_eq!(unreadable.len(), 8);
    assert!(unreadable.iter().all(|file| file.location.is_none()));
    assert!(unreadable.iter().map(|file| &file.kind).all_equal());
}

#[test]
fn follows_a_link_directly_in_the_class_directory() {
    let fixture = Fixture::new(&["late/kaktus.c"])
        .with_symlink("class/An", "late")
        .with_symlink("class/Binh - bcbom.c", "late/kaktus.c");
    let expected = [("An", vec![KAKTUS]), ("Binh", vec![BCBOM])];
    assert_eq!(list_programs(&fixture.find_class(&["class"]).unwrap()), expected);
}

#[test]
fn neither_merges_nor_splits_students_with_similar_names() {
    let fixture = Fixture::new(&[
        "class/Binh - bcbom/main.c",
        "class/Binh - kaktus/main.c",
        "class/CHI_BCBOM.c",
        "class/Chi/kaktus.c",
        "class/Lab_le_an_attempt_2027-01-04-09-15-00_kaktus.c",
        "class/Lab_vo_an_attempt_2027-01-04-09-15-00_kaktus.c",
    ]);
    let expected = [
        ("an le", vec![KAKTUS]),
        ("an vo", vec![KAKTUS]),
        ("Binh", vec![BCBOM, KAKTUS]),
        ("Chi", vec![BCBOM, KAKTUS]),
    ];
    assert_eq!(list_programs(&fixture.find_class(&["class"]).unwrap()), expected);
}

#[test]
fn finds_students_inside_a_directory_for_each_problem() {
    let fixture =
        Fixture::new(&["class/kaktus/An.c", "class/kaktus/Binh/main.c", "class/bcbom/An.c"]);
    let expected = [("An", vec![BCBOM, KAKTUS]), ("Binh", vec![KAKTUS])];
    assert_eq!(list_programs(&fixture.find_class(&["class"]).unwrap()), expected);
}

#[test]
fn a_class_name_selects_a_problem_only_if_it_is_nothing_else() {
    let fixture = Fixture::new(&["week3-kaktus/An/bai1.c", "KAKTUS/Binh/bai1.c"]);
    let expected = [("An", vec![Unknown]), ("Binh", vec![KAKTUS])];
    assert_eq!(list_programs(&fixture.find_class(&["week3-kaktus", "KAKTUS"]).unwrap()), expected);
}
