//! The user's extra compiler flags.

use crate::text::regex;
use anyhow::{Context, Result};
use std::path::{self, PathBuf};

/// The value of `--flags`.
#[derive(Clone, Default)]
pub struct Flags {
    /// With every path made absolute, because the compiler runs in another directory.
    pub(crate) argv: Vec<String>,
    /// The files and directories that the flags name, which a confined compiler may read.
    pub(crate) paths: Vec<PathBuf>,
}

impl Flags {
    /// Splits `text` as a shell would.
    pub fn parse(text: &str) -> Result<Flags> {
        let option_and_value = regex!(r"(?s)^(-[IL]|-F[ilu]|-isystem|-iquote|-\w+:|[\w-]+=|)(.*)");
        let mut flags = Flags::default();
        for argument in shlex::split(text).context("expected a closing quote")? {
            let (_, [option, value]) =
                option_and_value.captures(&argument).context("expected a flag")?.extract();
            match path::absolute(value) {
                Ok(path) if !value.starts_with('-') && path.exists() => {
                    flags.argv.push(format!("{option}{}", path.display()));
                    flags.paths.push(path);
                }
                _ => flags.argv.push(argument),
            }
        }
        Ok(flags)
    }

    pub(crate) fn selects_standard(&self) -> bool {
        self.argv.iter().any(|argument| regex!("^--?(std|edition)").is_match(argument))
    }
}
