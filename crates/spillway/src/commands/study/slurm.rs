//! The two Slurm jobs: an array of shards, and one that merges their stores and writes the reports.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use clap::ValueEnum;

use super::cluster::{Cluster, ClusterError, Job, tag};
use crate::console::print;
use crate::failure::Failure;
use crate::out_folder::create_folder;
use crate::shell::{join, quote};

struct Script {
    /// For sbatch's command line, which has no trouble with any path.
    options: Vec<String>,
    text: String,
}

pub(super) fn submit(job: &Job, count: u32, cluster: &Cluster) -> Result<(), Failure> {
    let [array, mut report] = scripts(job, count, &passed_on(&cluster.sbatch)?)?;
    // It runs even if a shard fails, so as to name it. Its name is its store's, so no two merge into one at once.
    let after = |array: &str| format!("--dependency=afterany:{array},singleton");
    if cluster.dry_run {
        report.options.push(after("ARRAY_JOB_ID"));
        let show = |script: Script| {
            format!(
                "{}# Submitted by: sbatch {}\n",
                script.text,
                join(script.options).replace('\n', " ")
            )
        };
        return print([array, report].map(show).join("\n"));
    }
    let folder = job.folder();
    create_folder(&folder)?;
    let array = sbatch(&array, "the shards")?;
    report.options.push(after(&array));
    let report = sbatch(
        &report,
        &format!("the job that follows the shards (which are job {array})"),
    )?;
    print(format!(
        "Submitted {count} shards as job {array}, and their merge and report as job {report}. Logs go to {}.\n",
        folder.display()
    ))
}

fn passed_on(lists: &[String]) -> Result<Vec<String>, ClusterError> {
    let split = |list: &String| shlex::split(list).ok_or_else(|| ClusterError::Quote(list.clone()));
    let words = lists
        .iter()
        .map(split)
        .collect::<Result<Vec<_>, _>>()?
        .concat();
    let is_ours = |word: &&String| {
        ["--arr", "-a", "--wrap"]
            .iter()
            .any(|own| word.starts_with(own))
    };
    match words.iter().find(is_ours) {
        Some(word) => Err(ClusterError::OwnOption(word.clone())),
        None => Ok(words),
    }
}

fn scripts(job: &Job, count: u32, options: &[String]) -> Result<[Script; 2], Failure> {
    let shared = job.shared;
    let text = |path: &Path| path.display().to_string();
    let program = quote(&text(&std::env::current_exe().map_err(ClusterError::Lost)?));
    let here = std::env::current_dir().map_err(ClusterError::Lost)?;
    // A task takes the cores that it was given, not all of its node's.
    let threads = shared
        .threads
        .map_or(r#""${SLURM_CPUS_ON_NODE:-1}""#.to_owned(), |it| {
            it.to_string()
        });
    let words = join(job.words.iter().cloned().chain(job.out_flag()));
    let study = format!("{program} {words} --threads {threads}");
    let merged = shared.files.store(job.quick).ok_or(Failure::NoStore)?;
    let store = quote(&format!("--store={}", text(&merged)));
    let format = shared
        .printing
        .format
        .to_possible_value()
        .expect("no format is hidden");
    let (start, end) = job.store_name(count);
    let stores = format!("{}{{1..{count}}}{end}", quote(&text(&here.join(start))));
    let script = |name: &str, directives: &str, log: &str, body: String| {
        let folder = text(&here.join(job.folder())).replace('%', "%%");
        let own = [
            "--parsable".to_owned(),
            format!("--output={folder}/{}-{log}.log", job.name()),
        ];
        Script {
            options: [&own, options].concat(),
            text: format!(
                "#!/bin/bash\n#SBATCH --job-name={name}\n{directives}#SBATCH --requeue\n#SBATCH --open-mode=append\n\
                 set -eu\ncd {}\n{body}\n",
                quote(&text(&here))
            ),
        }
    };
    Ok([
        script(
            &job.name(),
            &format!("#SBATCH --array=1-{count}\n"),
            &format!("%a-of-{count}"),
            format!(r#"exec {study} --shard "$SLURM_ARRAY_TASK_ID/{count}""#),
        ),
        script(
            &format!("report-{}", tag(&text(&here.join(&merged)))),
            "",
            "report",
            format!(
                "{program} merge --complete {store} {stores}\nexec {study} {store} --format {}",
                format.get_name()
            ),
        ),
    ])
}

/// Gives the job's id.
fn sbatch(script: &Script, job: &str) -> Result<String, ClusterError> {
    let mut command = Command::new("sbatch");
    command
        .args(&script.options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().map_err(ClusterError::NoSbatch)?;
    // It may refuse its options without reading the script, and will then say why.
    let _ = child
        .stdin
        .take()
        .map(|mut stdin| stdin.write_all(script.text.as_bytes()));
    let output = child.wait_with_output().map_err(ClusterError::NoSbatch)?;
    let [printed, said] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // The id may have a cluster's name after it, and a site's notices before it.
    let mut ids = printed
        .lines()
        .rev()
        .filter_map(|line| line.trim().split(';').next());
    let id = ids.find(|id| id.parse::<u64>().is_ok());
    id.map(str::to_owned).ok_or_else(|| ClusterError::Refused {
        job: job.to_owned(),
        said: format!("{said}{printed}").trim().to_owned(),
    })
}
