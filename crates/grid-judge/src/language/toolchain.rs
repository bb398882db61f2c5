//! Finding the installed tools of a language, and the files that a confined process needs of them.

use crate::sandbox::policy::is_system_path;
use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};
use regex_lite::Regex;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// A compiler or an interpreter.
pub struct Tool {
    name: &'static str,
    /// Arguments that make the tool print its installation roots, and a pattern that captures each.
    /// Without them, the root is the parent of the directory of the real executable.
    root_query: Option<(&'static [&'static str], &'static str)>,
    /// The real executable; `{}` is the first root. It is set for tools that version managers
    /// replace by a shim, since a shim needs the user's home directory and environment.
    real_executable: Option<&'static str>,
    /// Glob patterns of the files that the tool needs, absolute or relative to each root. A root
    /// may be a shared prefix such as `~/.local`, so it is never readable as a whole.
    files: &'static [&'static str],
}

const PATH_ON_EACH_LINE: &str = "(?m)^(/.*)";

/// Shared libraries that a tool outside the system directories bundles.
const LIBRARIES: &str = "lib*/*.so*";

const fn describe_gcc(name: &'static str) -> Tool {
    Tool {
        name,
        root_query: Some((&["-print-file-name=include"], "(?m)^(/.*)/lib(?:64)?/gcc/")),
        real_executable: None,
        // The directory that is named after the target holds binutils and the sysroot.
        files: &[
            "lib*/gcc",
            "libexec/gcc",
            "include/c++",
            "*-linux-*",
            "bin/*-linux-*",
            "bin/as",
            "bin/ld",
            "lib*/lib*.a",
            "lib*/libsanitizer.spec",
            "lib*/lib*san_preinit.o",
            LIBRARIES,
        ],
    }
}

pub const GCC: Tool = describe_gcc("gcc");
pub const GXX: Tool = describe_gcc("g++");
pub const CC: Tool = describe_gcc("cc");

pub const RUSTC: Tool = Tool {
    name: "rustc",
    root_query: Some((&["--print=sysroot"], PATH_ON_EACH_LINE)),
    real_executable: Some("{}/bin/rustc"),
    files: &["lib*/rustlib", LIBRARIES],
};

pub const FPC: Tool = Tool {
    name: "fpc",
    root_query: None,
    real_executable: None,
    files: &["lib*/fpc", "bin/ppc*", "etc/fpc*", "/etc/fpc*"],
};

pub const GO: Tool = Tool {
    name: "go",
    root_query: Some((&["env", "GOROOT"], PATH_ON_EACH_LINE)),
    real_executable: Some("{}/bin/go"),
    files: &["pkg", "src", "lib", "go.env", "VERSION"],
};

pub const JAVA: Tool = Tool {
    name: "java",
    root_query: Some((
        &["-XshowSettings:properties", "-version"],
        "(?m)java.home = (.*?)(?:/jre)?$",
    )),
    real_executable: Some("{}/bin/java"),
    files: &["bin", "conf", "jre", "lib", "release", "../*.so*", "/etc/java*"],
};

/// Its files are those of [`JAVA`].
pub const JAVAC: Tool = Tool { name: "javac", root_query: None, real_executable: None, files: &[] };

pub const KOTLINC: Tool = Tool {
    name: "kotlinc",
    root_query: None,
    real_executable: None,
    files: &["lib/*.jar", "build.txt"],
};

pub const MONO: Tool = Tool {
    name: "mono",
    root_query: None,
    real_executable: None,
    files: &["lib/mono", "etc/mono", "/etc/mono", LIBRARIES],
};

/// Its files are those of [`MONO`].
pub const MCS: Tool = Tool { name: "mcs", root_query: None, real_executable: None, files: &[] };

pub const PYTHON: Tool = Tool {
    name: "python3",
    root_query: Some((
        &["-c", r"import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\n')"],
        PATH_ON_EACH_LINE,
    )),
    real_executable: Some("{}"),
    files: &["lib*/python3*", "pyvenv.cfg", "/etc/python3*", LIBRARIES],
};

pub const NODE: Tool = Tool {
    name: "node",
    root_query: Some((
        &["-p", r"process.execPath + '\n' + path.resolve(process.execPath, '../..')"],
        PATH_ON_EACH_LINE,
    )),
    real_executable: Some("{}"),
    files: &["ssl/openssl.cnf", LIBRARIES],
};

/// The tools of one language as they are installed on this host.
pub struct Toolchain {
    /// The first root of the first tool.
    pub root: PathBuf,
    /// The user's `PATH`, with real executables before shims.
    pub search_path: OsString,
    /// The files and directories that the tools need.
    pub readable_paths: Vec<PathBuf>,
}

impl Toolchain {
    pub fn find(tools: &[Tool]) -> Result<Toolchain> {
        let (mut roots, mut directories, mut readable_paths) = (Vec::new(), Vec::new(), Vec::new());
        for tool in tools {
            let executable = which::which(tool.name).ok();
            let executable =
                executable.with_context(|| format!("`{}` is not installed", tool.name))?;
            let tool_roots = tool.find_roots(&executable)?;
            if let Some((template, root)) = tool.real_executable.zip(tool_roots.first()) {
                let real_executable =
                    PathBuf::from(template.replace("{}", &root.to_string_lossy()));
                directories.push(real_executable.with_file_name(""));
                readable_paths.push(real_executable);
            }
            readable_paths.extend(chain!([executable], tool.list_files(&tool_roots)));
            roots.extend(tool_roots);
        }
        let user_path = env::var_os("PATH").unwrap_or_default();
        directories.extend(env::split_paths(&user_path).flat_map(std::path::absolute));
        Ok(Toolchain {
            root: roots.into_iter().next().unwrap_or_default(),
            search_path: env::join_paths(directories)?,
            readable_paths,
        })
    }
}

impl Tool {
    /// No submission is involved, so the query runs unconfined.
    fn find_roots(&self, executable: &Path) -> Result<Vec<PathBuf>> {
        let Some((arguments, pattern)) = self.root_query else {
            return Ok(fs::canonicalize(executable)?
                .ancestors()
                .skip(2)
                .take(1)
                .map_into()
                .collect());
        };
        let output = Command::new(executable).args(arguments).stdin(Stdio::null()).output()?;
        let text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
        let last_line = text.lines().last().unwrap_or_default();
        ensure!(
            output.status.success(),
            "`{}` failed with {}: {last_line}",
            self.name,
            output.status
        );
        Ok(Regex::new(pattern)?.captures_iter(&text).map(|captures| captures[1].into()).collect())
    }

    fn list_files(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let (absolute, relative): (Vec<&str>, Vec<&str>) =
            self.files.iter().partition(|pattern| pattern.starts_with('/'));
        // The system directories are readable already.
        let roots = roots.iter().filter(|root| !is_system_path(root));
        let rooted = roots.cartesian_product(relative).map(|(root, pattern)| {
            format!("{}/{pattern}", glob::Pattern::escape(&root.to_string_lossy()))
        });
        let patterns = chain!(absolute.into_iter().map_into(), rooted);
        patterns.flat_map(|pattern: String| glob::glob(&pattern)).flatten().flatten().collect()
    }
}
