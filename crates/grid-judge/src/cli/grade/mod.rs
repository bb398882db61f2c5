//! `grade`: gives one program, or a whole class, its verdicts and scores.

mod class;
mod job;
mod output;
mod single;
mod workers;

use self::class::ProgressTable;
use self::job::{DiagnosticLevel, Job, Task};
use self::output::OutputOptions;
use super::Outcome;
use crate::cli::judge_options::JudgeOptions;
use crate::export::feedback;
use crate::files::writer::OverwriteOption;
use crate::grading::SOLUTION_HELP;
use crate::grading::host::Host;
use crate::language::{header, table};
use crate::problem::{self, Problem};
use crate::sandbox::policy::Sandbox;
use crate::sandbox::runner::Runner;
use crate::submissions::Class;
use crate::submissions::archive::Extractor;
use crate::submissions::file::{FileKind, SubmittedFile};
use crate::submissions::results::{ResubmissionPolicy, Score};
use crate::testdata::import::TestFiles;
use crate::text::{format_count, format_path, print_line};
use anyhow::{Context, Result, ensure};
use clap::ArgAction;
use clap::builder::PossibleValuesParser;
use itertools::{Itertools, chain};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

/// The value of `PROBLEM` that selects every problem.
const ALL_PROBLEMS: &str = "all";

#[derive(clap::Args)]
pub struct Arguments {
    /// One problem, or several with commas. With --tests, `all` means those that have tests there
    #[arg(value_name = "PROBLEM", required = true, action = ArgAction::Set)]
    #[arg(num_args = 1, value_delimiter = ',', value_parser = create_problem_parser())]
    problem_names: Vec<String>,
    /// Programs, or classes. A class is a directory or a zip file with each student's work in it
    #[arg(value_name = "PATH", required_unless_present = "solution")]
    paths: Vec<PathBuf>,
    #[arg(long, conflicts_with = "paths", help = format!("Your own program. {SOLUTION_HELP}"))]
    solution: Option<String>,
    #[command(flatten)]
    output: OutputOptions,
    /// Use this directory of tests, or this input, in place of the test set; may be repeated
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// What to do if the versions of a student's program have different scores
    #[arg(long, value_name = "POLICY", default_value = "withhold")]
    resubmissions: ResubmissionPolicy,
    #[command(flatten)]
    overwrite: OverwriteOption,
    #[command(flatten)]
    judging: JudgeOptions,
}

fn create_problem_parser() -> PossibleValuesParser {
    chain!(problem::ALL.iter().map(|problem| problem.name()), [ALL_PROBLEMS]).into()
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let (tasks, test_files) = create_tasks(arguments)?;
    let problems = tasks.iter().map(|task| task.settings.problem).collect_vec();
    // Archives are extracted into a runner's work directory: its supervisor removes that even if
    // this process is killed, and the sandbox hides it.
    let mut scratch_owner = None;
    let mut ensure_scratch = || {
        let runner = scratch_owner.take().map_or_else(Runner::start, Ok)?;
        Ok(scratch_owner.insert(runner).work_directory())
    };
    let class = find_class(arguments, &problems, &mut Extractor::new(&mut ensure_scratch))?;

    // The ancestors of an archive entry include the archive.
    let submitted_paths = class.iter_files().flat_map(|file| file.path.ancestors());
    let other_paths = chain!(&arguments.paths, test_files.paths()).map(PathBuf::as_path);
    let writer = arguments.overwrite.protect_inputs(submitted_paths.chain(other_paths).unique());
    arguments.output.prepare(&class.students, &writer)?;
    let job = Arc::new(create_job(arguments, class, tasks)?);

    let table = (!job.is_single_program).then(|| ProgressTable::new(&job));
    table.iter().for_each(ProgressTable::print_heading);
    let run = workers::grade_class(&job, |student, problem_index, result| {
        table.iter().for_each(|table| table.print_rows(student, problem_index, result));
    })?;
    let results = &run.results;
    print_skipped(results.students.iter().flat_map(|result| result.iter_ignored_files()));
    if !job.is_single_program {
        class::print_reasons(results);
    }
    let teacher_paths = [&arguments.paths[..], &job.host.compiler.flags.paths].concat();
    let saved = arguments.output.save(&run, &job.class.students, &writer, &teacher_paths);
    if !job.is_single_program {
        class::print_scores(results);
    }
    saved?;

    let withheld_count = results.iter_scores().filter(|score| score.get_points().is_none()).count();
    ensure!(withheld_count == 0, "{} withheld", format_count(withheld_count, "score"));
    let is_all_accepted = results.iter_scores().all(|score| score == Score::Final(100));
    Ok(if is_all_accepted { Outcome::Passed } else { Outcome::Failed })
}

fn create_tasks(arguments: &Arguments) -> Result<(Vec<Task>, TestFiles)> {
    let names = arguments.problem_names.iter().unique();
    let named_problems: Option<Vec<_>> = names.map(|name| problem::find_by_name(name)).collect();
    let problems =
        arguments.judging.rule.apply(named_problems.as_deref().unwrap_or(problem::ALL))?;
    let test_files = TestFiles::find(&arguments.tests, &problems);
    let mut tasks = Vec::new();
    for (&problem, tests) in problems.iter().zip(test_files.read(&problems)?) {
        if arguments.tests.is_empty() || !tests.is_empty() {
            let imported_tests = Some(tests).filter(|tests| !tests.is_empty());
            tasks.push(Task {
                settings: arguments.judging.create_settings(problem)?,
                imported_tests,
            });
        } else {
            ensure!(named_problems.is_none(), "--tests has no test for {}", problem.name());
        }
    }
    ensure!(!tasks.is_empty(), "--tests has no test for any problem");
    Ok((tasks, test_files))
}

fn find_class(
    arguments: &Arguments,
    problems: &[&dyn Problem],
    extractor: &mut Extractor,
) -> Result<Class> {
    let Arguments { paths, solution, output, tests, judging, .. } = arguments;
    if let Some(solution) = solution {
        ensure!(problems.len() == 1, "--solution needs one problem, not {}", problems.len());
        return Ok(Class::from_solution(solution));
    }
    let flag_paths = judging.flags.as_ref().map_or(&[][..], |flags| &flags.paths);
    let canonicalize = |paths: &[PathBuf]| paths.iter().flat_map(fs::canonicalize).collect_vec();
    ensure!(
        !canonicalize(paths).iter().any(|path| canonicalize(flag_paths).contains(path)),
        "--flags names the class, which no compiler may read; move the headers to their own directory"
    );
    let feedback_path = output.results.as_ref().map(|path| path.join(feedback::DIRECTORY_NAME));
    let teacher_paths = chain!(tests, &output.results, &feedback_path, flag_paths);
    let class = Class::find(
        paths,
        problems,
        &teacher_paths.map(PathBuf::as_path).collect_vec(),
        extractor,
    )?;
    print_skipped(class.skipped_files.iter());
    ensure!(!class.students.is_empty(), "there is no program to grade");

    let languages = class.iter_programs().filter_map(|file| table::detect_language(&file.path));
    let language_names = languages.map(|language| language.name).unique().collect_vec();
    ensure!(
        judging.flags.as_ref().is_none_or(|flags| flags.argv.is_empty())
            || language_names.len() <= 1,
        "--flags is for one compiler, but there are programs in {}; grade each language separately",
        language_names.join(", ")
    );
    Ok(class)
}

fn create_job(arguments: &Arguments, class: Class, tasks: Vec<Task>) -> Result<Job> {
    let OutputOptions { results, csv } = &arguments.output;
    // An unreadable file may need a row of its own, which only the report of a class has.
    let is_single_program = results.is_none()
        && (tasks.len(), class.students.len(), class.iter_programs().count()) == (1, 1, 1)
        && !class.iter_files().any(|file| matches!(file.kind, FileKind::Unreadable(_)));
    let diagnostic_level = match (results, csv) {
        (Some(_), _) => DiagnosticLevel::Feedback,
        (None, None) if is_single_program => DiagnosticLevel::None,
        (None, _) => DiagnosticLevel::Summary,
    };
    Ok(Job {
        host: create_host(arguments, &class)?,
        class,
        tasks,
        solution: arguments.solution.clone(),
        resubmission_policy: arguments.resubmissions,
        diagnostic_level,
        is_single_program,
    })
}

fn create_host(arguments: &Arguments, class: &Class) -> Result<Host> {
    let Arguments { paths, tests, output, judging, .. } = arguments;
    let private_paths = chain!(&class.root_paths, paths, tests, &output.results, &output.csv);
    let sandbox = (!judging.no_sandbox).then(|| Sandbox::new(private_paths)).transpose();
    let sandbox =
        sandbox.context("programs cannot be confined here, so they run only with --no-sandbox")?;
    let mut host = judging.create_host(sandbox);

    let submissions = class.iter_programs().flat_map(job::load_submission);
    let header_users = submissions
        .filter(|submission| submission.source().is_some_and(header::starts_with_include));
    if header_users.take(header::MIN_SOURCES).count() == header::MIN_SOURCES {
        host.compiler.headers = Some(Default::default());
    }
    Ok(host)
}

fn print_skipped<'a>(files: impl Iterator<Item = &'a SubmittedFile>) {
    for file in files {
        print_line!("skipped {}: {}", format_path(&file.path), file.explain_omission());
    }
}
