use super::*;
use crate::Compiler;
use std::fs;
use std::process::Command;
use xtask::fixtures::FIXTURE_TIMEOUT;
use xtask::process;

/// Shortens `source`, and asserts that it compiles without warnings, prints `expected_output`, and
/// retains no identifier that contains `long`, in any letter case.
#[track_caller]
fn assert_shortened_output(source: &str, expected_output: &str) {
    let source = format!("#![allow(unused, nonstandard_style)]\n{source}");
    let shortened = ShortNames::assign(&source).unwrap().apply(source.parse().unwrap()).to_string();
    assert!(!shortened.to_lowercase().contains("long"), "{shortened}");

    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("main.rs"), &shortened).unwrap();
    Compiler::from_path("rustc".as_ref()).unwrap().compile_main(directory.path(), &[]).unwrap();
    let mut program = Command::new(directory.path().join("main"));
    let output = process::run_with_timeout(&mut program, FIXTURE_TIMEOUT).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected_output, "{shortened}");
}

#[test]
fn shortens_every_kind_of_declaration() {
    let source = r#"
        const LONG_CONSTANT: u8 = 1;
        type LongAlias = LongStruct<u8>;
        struct LongStruct<LongParameter> { long_field: LongParameter }
        enum LongEnum { LongUnit, LongVariant { long_payload: u8 } }
        trait LongTrait { const LONG_MEMBER: u8; fn long_required(&self) -> u8; }
        impl LongTrait for LongAlias {
            const LONG_MEMBER: u8 = 2;
            fn long_required(&self) -> u8 { self.long_field + Self::LONG_MEMBER }
        }
        impl LongAlias { fn long_new(long_field: u8) -> Self { LongStruct { long_field } } }
        fn long_function(long_argument: LongEnum) -> u8 {
            match long_argument {
                LongEnum::LongVariant { long_payload: LONG_CONSTANT } => 4,
                LongEnum::LongVariant { mut long_payload } => long_payload,
                LongEnum::LongUnit => self::long_function(LongEnum::LongVariant { long_payload: 1 }),
            }
        }
        fn main() {
            let long_vector = vec![long_function(LongEnum::LongUnit); 2];
            print!("{}", LongAlias::long_new(long_vector[1]).long_required());
        }"#;
    assert_shortened_output(source, "6");
}

/// Renaming every `len` would still compile, but the first call would then resolve to `LongTrait`.
#[test]
fn keeps_method_name_that_also_resolves_to_std() {
    let source = r#"
        trait LongTrait { fn len(&self) -> usize { 100 } }
        impl<T> LongTrait for T {}
        fn main() { print!("{} {}", vec![1].len(), 5.len()); }"#;
    assert_shortened_output(source, "1 100");
}

#[test]
fn keeps_names_of_std_fields_trait_members_and_prelude_items() {
    let source = r#"
        use std::ops::Range;
        enum LongEnum { None }
        struct LongStruct { start: u8, next: u8 }
        impl Iterator for LongStruct {
            type Item = u8;
            fn next(&mut self) -> Option<u8> { Some(self.start + self.next) }
        }
        fn long_function(drop: u8, char: char, end: u8) -> Range<u8> { Range { end, ..drop..9 } }
        fn main() {
            let long_range = long_function(2, 'a', 3);
            for long_sum in (LongStruct { start: long_range.start, next: 5 }).take(1) {
                drop(LongEnum::None);
                match Some(long_sum) { None => {} Some(long_sum) => print!("{}", long_sum) }
            }
        }"#;
    assert_shortened_output(source, "7");
}

#[test]
fn keeps_names_that_macros_and_format_strings_read() {
    let source = r#"
        macro_rules! call { ($method:ident) => { "abc".$method() } }
        #[derive(Debug)]
        struct Point { row: u8 }
        fn main() {
            let (len, value, width, quoted, long_row) = (0, 7, 3, 0, 1);
            print!("{value:0width$} {} {} ", call!(len), stringify!(quoted));
            print!("{:?}", Point { row: long_row });
        }"#;
    assert_shortened_output(source, "007 3 quoted Point { row: 1 }");
}

/// With enough methods, one would be renamed to `eq`, and the call would resolve to `PartialEq`.
#[test]
fn short_names_collide_with_no_keyword_or_std_method() {
    let indices = 0..400;
    let methods =
        indices.clone().map(|i| format!("fn long_{i}(&mut self) {{ self.0 += 1 }}")).join("");
    let calls = indices.map(|i| format!("a.long_{i}();")).join("");
    let source = format!(
        "#[derive(PartialEq, PartialOrd)] struct S(u32); impl S {{ {methods} }}
        fn main() {{ let mut a = S(0); {calls} print!(\"{{}}\", a.0); }}"
    );
    assert_shortened_output(&source, "400");
}

#[test]
fn reports_compile_errors_in_the_source() {
    let error = ShortNames::assign("fn main() {} fn main() {}").err().unwrap().to_string();
    assert!(error.contains("`main` is defined multiple times"), "{error}");
}
