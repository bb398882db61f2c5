//! Programs that read one file and write another, as school contests require.

use crate::problem::Problem;
use crate::sandbox::runner::Execution;
use anyhow::{Result, ensure};
use itertools::{Itertools, iproduct};

const MAX_NAME_BYTES: usize = 200;

/// The accepted file names. The programs come from Windows, so letter case is ignored.
#[derive(Clone)]
pub struct FileNames {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

impl FileNames {
    /// Each of `options` is `IN`, `IN,OUT`, or empty for the problem's default names.
    pub fn parse(problem: &dyn Problem, options: &[String]) -> Result<FileNames> {
        let [default_input, default_output] = get_default_names(problem);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for option in options {
            let (input, output) = option.split_once(',').unwrap_or((option, ""));
            for (names, name, default) in
                [(&mut inputs, input, &default_input), (&mut outputs, output, &default_output)]
            {
                let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(default);
                ensure!(
                    is_plain_name(name),
                    "--files expects names without a directory, found {name:?}"
                );
                names.push(name.to_owned());
            }
        }
        for (input, output) in iproduct!(&inputs, &outputs) {
            ensure!(
                !is_same_name(input, output),
                "--files names {input:?} as both input and output"
            );
        }
        Ok(FileNames { inputs, outputs })
    }

    pub fn is_input(&self, name: &str) -> bool {
        self.inputs.iter().any(|input| is_same_name(input, name))
    }

    /// Replaces standard output by an output file, unless only the file is blank.
    pub fn redirect_output(&self, execution: &mut Execution) {
        let is_blank = |bytes: &[u8]| bytes.trim_ascii().is_empty();
        let files = execution.created_files.iter_mut();
        let files =
            files.filter(|file| self.outputs.iter().any(|name| is_same_name(name, &file.name)));
        if let Some(file) = files.min_by_key(|file| is_blank(&file.contents))
            && (!is_blank(&file.contents) || is_blank(&execution.stdout))
        {
            execution.stdout = std::mem::take(&mut file.contents);
            execution.output_file = Some(file.name.clone());
        }
    }
}

/// Returns each of `names` with its stem and its extension in upper and in lower case.
pub fn list_common_spellings(names: &[String]) -> Vec<String> {
    let vary_case = |part: &str| [part.to_owned(), part.to_uppercase(), part.to_lowercase()];
    let spellings = names.iter().flat_map(|name| {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(0));
        iproduct!(vary_case(stem), vary_case(extension)).map(|(stem, extension)| stem + &extension)
    });
    spellings.unique().collect()
}

/// Returns `PROBLEM.INP` and `PROBLEM.OUT`.
pub fn get_default_names(problem: &dyn Problem) -> [String; 2] {
    ["INP", "OUT"].map(|extension| format!("{}.{extension}", problem.name().to_uppercase()))
}

pub fn is_same_name(left: &str, right: &str) -> bool {
    left.to_lowercase() == right.to_lowercase()
}

/// Returns true if `name` is a file directly in the working directory, and fits `--files`.
pub fn is_plain_name(name: &str) -> bool {
    name.len() < MAX_NAME_BYTES
        && !name.contains(['/', ',', '\0'])
        && !name.trim_matches('.').is_empty()
}
