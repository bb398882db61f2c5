//! The files that `grade` writes.

use super::workers::GradingRun;
use crate::export::{csv, feedback, xlsx};
use crate::files::writer::Writer;
use crate::submissions::Student;
use crate::text::{format_path, print_line};
use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};
use std::fs;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct OutputOptions {
    /// Write marks.xlsx and each student's feedback to this directory
    #[arg(long, value_name = "DIRECTORY", conflicts_with = "solution")]
    pub results: Option<PathBuf>,
    /// Write a row for each program to this file
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

impl OutputOptions {
    /// Fails if a file could not be written after grading. Creates the results directory.
    pub fn prepare(&self, students: &[Student], writer: &Writer) -> Result<()> {
        if let Some(directory) = &self.results {
            let names = list_result_names(students);
            names.iter().try_for_each(|name| writer.check_file_in(directory, name))?;
            // This tests the permissions, and lets the CSV file lie in the same directory.
            fs::create_dir_all(directory)
                .and_then(|()| tempfile::tempfile_in(directory))
                .with_context(|| format!("cannot write in {}", format_path(directory)))?;
            let is_result = |path: &PathBuf| names.iter().any(|name| directory.join(name) == *path);
            ensure!(!self.csv.iter().any(is_result), "--csv names a file that --results writes");
        }
        self.csv.iter().try_for_each(|path| writer.check_file(path))
    }

    /// Writes the files. An incomplete run does not replace the results of an earlier run.
    /// `teacher_paths` are removed from the feedback.
    pub fn save(
        &self,
        run: &GradingRun,
        students: &[Student],
        writer: &Writer,
        teacher_paths: &[PathBuf],
    ) -> Result<()> {
        let results = &run.results;
        let must_keep = |path: &PathBuf| {
            let has_results = fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
            let must_keep = has_results && !run.is_complete;
            if must_keep {
                print_line!("kept: {}, since this run is incomplete", format_path(path));
            }
            must_keep
        };
        if let Some(path) = self.csv.as_ref().filter(|path| !must_keep(path)) {
            writer.write_file(path, &csv::render(results)?)?;
            print_line!("saved: {}", format_path(path));
        }
        let Some(directory) = &self.results else { return Ok(()) };
        let workbook_path = directory.join(xlsx::FILE_NAME);
        // The workbook and the feedback are kept or replaced together, so that they agree.
        if !must_keep(&workbook_path) {
            writer.write_file_in(directory, xlsx::FILE_NAME, &xlsx::render(results)?)?;
            for (name, result) in
                feedback::list_file_names(students).iter().zip_eq(&results.students)
            {
                let text = feedback::render(results, result, teacher_paths);
                writer.write_file_in(directory, name, text.as_bytes())?;
            }
            let feedback_path = directory.join(feedback::DIRECTORY_NAME);
            print_line!(
                "saved: {} and {}",
                format_path(&workbook_path),
                format_path(&feedback_path)
            );
        }
        Ok(())
    }
}

/// Returns the paths of the files of `--results`, relative to its directory.
fn list_result_names(students: &[Student]) -> Vec<String> {
    chain!([xlsx::FILE_NAME.into()], feedback::list_file_names(students)).collect()
}
