//! Java's naming rules: the name of the source file, and the class to run.

use crate::files::reader::read_at_most;
use crate::text::regex;
use anyhow::Result;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use walkdir::WalkDir;
use zip::ZipArchive;

/// javac requires the file to be named after its public top-level class.
pub fn choose_file_name(code: &str) -> String {
    let token = regex!(
        r#"//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'\\?.'|[{}]|\bpublic\s+(?:\w+\s+)*?(?:class|enum|interface|record)\s+([^\s{<(/]+)"#
    );
    let mut depth = 0;
    for captures in token.captures_iter(code) {
        match (&captures[0], captures.get(1)) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            (_, Some(name)) if depth == 0 => return format!("{}.java", name.as_str()),
            _ => {}
        }
    }
    "Main.java".into()
}

/// Returns the qualified name of the class to run. Of several with a `main`, it is the first of
/// `preferred_names`, or else one that is not nested, takes arguments, and reads input. If no class
/// has a `main`, running the result makes Java report that.
pub fn find_main_class(directory: &Path, preferred_names: &[&str]) -> Result<String> {
    let compute_rank = |(class, code): &(String, String)| {
        let name = class.rsplit('.').next().unwrap_or_default();
        let preference =
            preferred_names.iter().position(|&preferred| preferred == name).unwrap_or(usize::MAX);
        let takes_arguments = code.contains("([Ljava/lang/String;)V");
        let reads_input = regex!("InputStream|Scanner|Reader").is_match(code);
        (preference, name.contains('$'), !takes_arguments, !reads_input)
    };
    // A class file holds the name of each method as text, after its length.
    let with_main =
        read_classes(directory)?.into_iter().filter(|(_, code)| code.contains("\x04main"));
    Ok(with_main.min_by_key(compute_rank).map_or(preferred_names[0].into(), |(class, _)| class))
}

/// Returns the name and bytecode of each class in `directory` or in a jar there, without Kotlin's own.
fn read_classes(directory: &Path) -> Result<Vec<(String, String)>> {
    let mut classes = Vec::new();
    let mut add_class = |path: &str, file: &mut dyn Read| {
        if let Some(name) = path.strip_suffix(".class").filter(|name| !name.starts_with("kotlin/"))
        {
            let code = read_at_most(file, u64::MAX)?;
            classes.push((name.replace('/', "."), String::from_utf8_lossy(&code).into_owned()));
        }
        anyhow::Ok(())
    };
    for entry in WalkDir::new(directory).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() == Some("jar".as_ref()) {
            let mut jar = ZipArchive::new(BufReader::new(File::open(path)?))?;
            for index in 0..jar.len() {
                let mut file = jar.by_index(index)?;
                let name = file.name()?.into_owned();
                add_class(&name, &mut file)?;
            }
        } else if path.is_file() {
            add_class(&path.strip_prefix(directory)?.to_string_lossy(), &mut File::open(&path)?)?;
        }
    }
    Ok(classes)
}

#[cfg(test)]
mod tests {
    use super::choose_file_name;

    #[test]
    fn names_file_after_top_level_public_class() {
        assert_eq!(
            choose_file_name("class A { public class B {} } public final class C<T> {}"),
            "C.java"
        );
        assert_eq!(
            choose_file_name(r#"class A { char c = '}'; public static class B {} }"#),
            "Main.java"
        );
        assert_eq!(
            choose_file_name(r#"class A { String s = "{"; } public class Bài1{}"#),
            "Bài1.java"
        );
    }
}
