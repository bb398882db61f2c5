//! The natural languages of statements and editorials. Reports are always in English.

/// A natural language, named by its ISO 639-1 code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Locale {
    /// English
    #[default]
    En,
    /// Vietnamese
    Vi,
}

impl Locale {
    /// Returns the code that `--locale` takes and that file names contain.
    pub fn as_str(self) -> &'static str {
        self.select("en", "vi")
    }

    /// Returns the argument that is in this language.
    pub fn select<T>(self, english: T, vietnamese: T) -> T {
        match self {
            Locale::En => english,
            Locale::Vi => vietnamese,
        }
    }
}
