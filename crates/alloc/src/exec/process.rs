//! A child process that answers a line with a line, and that cannot outlive this one.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::CommandError;
use super::command::Invocation;
use super::message::MOST_REPLY_MIB;

const MOST_REPLY_BYTES: u64 = MOST_REPLY_MIB << 20;

/// How long a process has to end by itself, once either side has closed its pipe.
const GRACE: Duration = Duration::from_secs(2);

/// Why there is no line.
pub(super) enum Silence {
    Ended(String),
    TimedOut,
    Endless,
}

#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    watchdog: Option<Child>,
    /// To and from a thread that holds the pipes, since those have no timeouts.
    requests: Option<Sender<Vec<u8>>>,
    replies: Receiver<Vec<u8>>,
    asked: u64,
}

impl Process {
    pub(super) fn start(invocation: &Invocation) -> Result<Self, CommandError> {
        if !Path::new(".").join(&invocation.folder).is_dir() {
            return Err(CommandError::Folder(invocation.folder.clone()));
        }
        Self::spawn(invocation).map_err(|cause| CommandError::Start {
            program: invocation.words[0].clone(),
            cause: cause.to_string(),
        })
    }

    fn spawn(invocation: &Invocation) -> io::Result<Self> {
        let Invocation { words, folder, .. } = invocation;
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        if invocation.is_silenced {
            command.stderr(Stdio::null());
        }
        if !folder.as_os_str().is_empty() {
            command.current_dir(folder);
        }
        let mut watchdog = watch(&mut command)?;
        let mut child = command.spawn().inspect_err(|_| end(&mut watchdog))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (stdin, stdout) = pipes.expect("both are piped");
        let ((requests, to_write), (to_send, replies)) = (mpsc::channel(), mpsc::channel());
        let process = Self {
            child,
            watchdog,
            requests: Some(requests),
            replies,
            asked: 0,
        };
        thread::Builder::new().spawn(move || converse(stdin, stdout, &to_write, &to_send))?;
        Ok(process)
    }

    /// How many it has had.
    pub(super) fn requests(&self) -> u64 {
        self.asked
    }

    pub(super) fn exchange(
        &mut self,
        mut line: Vec<u8>,
        timeout: Duration,
    ) -> Result<Vec<u8>, Silence> {
        self.asked += 1;
        line.push(b'\n');
        // If the thread has ended, receiving will say so.
        let _ = self.requests.as_ref().map(|requests| requests.send(line));
        match self.replies.recv_timeout(timeout) {
            Ok(reply) if reply.len() as u64 > MOST_REPLY_BYTES => Err(Silence::Endless),
            Ok(reply) => Ok(reply),
            Err(RecvTimeoutError::Timeout) => Err(Silence::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(Silence::Ended(
                self.wait_briefly()
                    .unwrap_or("it closed its output".to_owned()),
            )),
        }
    }

    /// Says how it ended, if it has.
    fn wait_briefly(&mut self) -> Option<String> {
        let started = Instant::now();
        while started.elapsed() < GRACE {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status.to_string());
            }
            thread::sleep(Duration::from_millis(1));
        }
        None
    }

    /// With whatever it has started.
    pub(super) fn kill(&mut self) {
        end(&mut self.watchdog);
        // It fails only if the process is gone already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        self.wait_briefly();
        self.kill();
    }
}

/// Until either side closes its end.
fn converse(
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    requests: &Receiver<Vec<u8>>,
    replies: &Sender<Vec<u8>>,
) {
    let mut stdout = BufReader::new(stdout);
    for request in requests {
        // A process that has stopped reading may still have said why.
        let _ = stdin.write_all(&request);
        let (mut limited, mut reply) = ((&mut stdout).take(MOST_REPLY_BYTES + 1), Vec::new());
        let read = limited.read_until(b'\n', &mut reply);
        if !matches!(read, Ok(1..)) || replies.send(reply).is_err() {
            return;
        }
    }
}

/// Puts `command` in a new process group, whose leader kills it all once its stdin closes. That also
/// happens if Spillway is killed, which no handler of ours could answer.
#[cfg(unix)]
fn watch(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let watchdog = Command::new("/bin/sh")
        .args(["-c", "read -r line; kill -s KILL 0"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    command.process_group(watchdog.id().cast_signed());
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn watch(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

fn end(watchdog: &mut Option<Child>) {
    // Waiting closes its stdin.
    let _ = watchdog.take().map(|mut watchdog| watchdog.wait());
}
