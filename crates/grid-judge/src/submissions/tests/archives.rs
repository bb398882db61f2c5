use super::{BCBOM, Fixture, KAKTUS, list_kinds, list_programs};
use crate::submissions::file::FileKind::{self, Source, Unreadable};
use itertools::Itertools;
use std::assert_matches;
use std::fs;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// The signatures of an entry's local header and of its header in the central directory.
const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";

/// Returns an uncompressed archive. A name that ends with `/` is a directory, and with `@` a link.
fn create_zip(entries: &[(impl AsRef<str>, &[u8])]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        let name = name.as_ref();
        if let Some(name) = name.strip_suffix('@') {
            writer.add_symlink(name, str::from_utf8(contents).unwrap(), options).unwrap();
        } else if name.ends_with('/') {
            writer.add_directory(name, options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(contents).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// Overwrites the bytes at `offset` from the first occurrence of `marker`.
fn patch_bytes(mut archive: Vec<u8>, marker: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let start = archive.windows(marker.len()).position(|window| window == marker).unwrap() + offset;
    archive[start..][..bytes.len()].copy_from_slice(bytes);
    archive
}

/// Returns an archive whose entry has 4 bytes, but declares `size`.
fn create_zip_with_declared_size(size: u32) -> Vec<u8> {
    let archive = create_zip(&[("kaktus.c", b"text")]);
    let archive = patch_bytes(archive, LOCAL_HEADER, 22, &size.to_le_bytes());
    patch_bytes(archive, CENTRAL_HEADER, 24, &size.to_le_bytes())
}

/// Returns the kinds of the files in a student's archive, and the number of extracted files.
fn extract_student_zip(archive: Vec<u8>) -> (Vec<FileKind>, usize) {
    let fixture = Fixture::new(&[]).with_file("class/An.zip", archive);
    let kinds = fixture.find_student().files.into_iter().map(|file| file.kind).collect();
    (kinds, fs::read_dir(fixture.get_path("scratch")).unwrap().count())
}

#[test]
fn a_class_archive_may_have_one_directory_around_it() {
    let inner = create_zip(&[("work/BCBOM.c", b""), ("work/KAKTUS.c", b"")]);
    for prefix in ["", "10A/"] {
        let entries: [(_, &[u8]); _] = [
            (format!("{prefix}An/kaktus.c"), b"code"),
            (format!("{prefix}Binh.zip"), &inner),
            (format!("{prefix}Chi/"), b""),
            (format!("{prefix}Dung\\bcbom.c"), b""),
            (format!("__MACOSX/{prefix}An/._kaktus.c"), b""),
        ];
        let fixture = Fixture::new(&[]).with_file("all.zip", create_zip(&entries));
        let class = fixture.find_class(&["all.zip"]).unwrap();
        let expected = [
            ("An", vec![KAKTUS]),
            ("Binh", vec![BCBOM, KAKTUS]),
            ("Chi", vec![]),
            ("Dung", vec![BCBOM]),
        ];
        assert_eq!(list_programs(&class), expected);
        let file = &class.students[0].files[0];
        assert_eq!(file.path, fixture.get_path(&format!("all.zip/{prefix}An/kaktus.c")));
        assert_eq!(fs::read(file.location.as_ref().unwrap()).unwrap(), b"code");
    }
}

#[test]
fn an_archive_of_one_student_is_a_class_of_one() {
    for name in ["kaktus.c", "An/kaktus.c", "An_1_assignsubmission_file_/KAKTUS/main.c"] {
        let fixture = Fixture::new(&[]).with_file("An.zip", create_zip(&[(name, b"")]));
        let class = fixture.find_class(&["An.zip"]).unwrap();
        assert_eq!(list_programs(&class), [("An", vec![KAKTUS])], "{name}");
    }
}

#[test]
fn reads_utf8_names_without_the_utf8_flag() {
    let archive = create_zip(&[("Đạt - kaktus.c", b"")]);
    let archive = patch_bytes(patch_bytes(archive, LOCAL_HEADER, 7, &[0]), CENTRAL_HEADER, 9, &[0]);
    let class = Fixture::new(&[]).with_file("all.zip", archive).find_class(&["all.zip"]).unwrap();
    assert_eq!(list_programs(&class), [("Đạt", vec![KAKTUS])]);
}

#[test]
fn does_not_extract_links_or_entries_outside_the_archive() {
    let archive = create_zip(&[("../a.c", b""), ("b.c@", b"../../private.c"), ("c.c", b"")]);
    let (kinds, extracted_count) = extract_student_zip(archive);
    assert_matches!(kinds[..], [Unreadable(_), Unreadable(_), Source]);
    assert_eq!(extracted_count, 1);
}

#[test]
fn a_damaged_archive_or_entry_affects_no_other() {
    let entries: [(_, &[u8]); _] =
        [("An/kaktus.c", b"intact"), ("Binh.zip", b"PK"), ("Chi/kaktus.c", b"")];
    let archive = patch_bytes(create_zip(&entries), b"intact", 0, b"broken");
    let class = Fixture::new(&[]).with_file("all.zip", archive).find_class(&["all.zip"]).unwrap();
    assert_matches!(
        class.students.iter().flat_map(list_kinds).collect_vec()[..],
        [("kaktus.c", Unreadable(_)), ("Binh.zip", Unreadable(_)), ("kaktus.c", Source)]
    );
    assert_matches!(extract_student_zip(create_zip_with_declared_size(2)).0[..], [Unreadable(_)]);
    assert!(Fixture::new(&["all.zip"]).find_class(&["all.zip"]).is_err());
}

#[test]
fn refuses_an_archive_past_a_limit_without_extracting_it() {
    let refuse = |reason: &str| vec![Unreadable(format!("cannot open this archive: {reason}"))];
    let too_large = create_zip_with_declared_size((128 << 20) + 1);
    let expected = refuse("129 MB of contents exceed the limit of 128 MB");
    assert_eq!(extract_student_zip(too_large), (expected, 0));

    let directories = (0..10_000).map(|index| (format!("{index}/"), &[][..])).collect_vec();
    let too_many = create_zip(&[("inner.zip", &create_zip(&directories))]);
    let expected = refuse("10001 entries exceed the limit of 10000");
    assert_eq!(extract_student_zip(too_many), (expected, 1));

    let nest = |depth| {
        let innermost = create_zip(&[("kaktus.c", b"")]);
        (1..depth).fold(innermost, |inner, _| create_zip(&[("inner.zip", &inner)]))
    };
    assert_eq!(extract_student_zip(nest(3)), (vec![Source], 3));
    let expected = refuse("it is nested more than 3 archives deep");
    assert_eq!(extract_student_zip(nest(4)), (expected, 3));

    let fixture = Fixture::new(&[]).with_file("all.zip", create_zip_with_declared_size(3 << 30));
    let error = fixture.find_class(&["all.zip"]).err().unwrap();
    assert_eq!(error.root_cause().to_string(), "3072 MB of contents exceed the limit of 2048 MB");
}

#[test]
fn finds_the_class_below_several_wrappers_and_beside_a_document() {
    for prefix in ["10A/", "download/10A/"] {
        let names =
            [format!("{prefix}An/bai1.c"), format!("{prefix}Binh/kaktus.c"), "README.txt".into()];
        let fixture =
            Fixture::new(&[]).with_file("all.zip", create_zip(&names.map(|name| (name, &b""[..]))));
        let class = fixture.find_class(&["all.zip"]).unwrap();
        assert_eq!(
            class.students.iter().map(|student| &student.name).collect_vec(),
            ["An", "Binh"]
        );
    }
}
