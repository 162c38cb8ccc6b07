//! `--slurm` against a Slurm of one node, which lives in a temporary folder and on loopback.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::succeed;
use crate::support::{Folder, records};

pub(crate) struct Slurm {
    daemons: Vec<Child>,
    folder: Folder,
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(1800),
            "still waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Slurm {
    pub(crate) fn start() -> Self {
        let mut slurm = Self {
            daemons: Vec::new(),
            folder: Folder::new(),
        };
        let root = slurm.folder.path("").display().to_string();
        let [user, host] = [["id", "-un"], ["hostname", "-s"]]
            .map(|[program, flag]| succeed(Command::new(program).arg(flag)).trim().to_owned());
        let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller, node] = free.map(|listener| listener.local_addr().unwrap().port());
        let settings = format!(
            "ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmctldPort={controller} SlurmdPort={node}
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny SlurmUser={user} SlurmdUser={user}
             AuthInfo=socket={root}munge.socket,cred_expire=5 StateSaveLocation={root}state SlurmdSpoolDir={root}spool
             SlurmctldPidFile={root}controller.pid SlurmdPidFile={root}node.pid
             ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none MailProg=/bin/true
             SelectType=select/cons_tres SelectTypeParameters=CR_CPU SlurmdParameters=config_overrides
             SchedulerParameters=sched_interval=1,batch_sched_delay=0"
        );
        let settings = Vec::from_iter(settings.split_whitespace()).join("\n");
        let nodes = format!(
            "NodeName={host} NodeAddr=127.0.0.1 CPUs=2\nPartitionName=short Nodes=ALL Default=YES"
        );
        slurm
            .folder
            .write("slurm.conf", format!("{settings}\n{nodes}\n"));
        slurm
            .folder
            .write("munge.key", format!("{root:?}{controller:064}"));
        std::fs::set_permissions(
            slurm.folder.path("munge.key"),
            PermissionsExt::from_mode(0o600),
        )
        .unwrap();
        let files = ["key", "pid", "seed"]
            .map(|kind| format!("--{kind}-file={root}munge.{kind}"))
            .join(" ");
        slurm.launch(&format!(
            "munged --foreground --force --socket={root}munge.socket {files}"
        ));
        wait_until("munged listens", || {
            slurm.is_up() && slurm.folder.path("munge.socket").exists()
        });
        slurm.launch("slurmctld -D");
        slurm.launch("slurmd -D");
        wait_until("the node is idle", || {
            slurm.is_up() && slurm.command("sinfo -h -o %t").output().unwrap().stdout == b"idle\n"
        });
        slurm
    }

    fn is_up(&mut self) -> bool {
        let has_ended = self
            .daemons
            .iter_mut()
            .any(|daemon| daemon.try_wait().unwrap().is_some());
        assert!(
            !has_ended,
            "a daemon has ended: {}",
            self.folder.read("log")
        );
        true
    }

    pub(crate) fn configuration(&self) -> PathBuf {
        self.folder.path("slurm.conf")
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .env("SLURM_CONF", self.configuration())
            .stdin(Stdio::null());
        command.env(
            "PATH",
            format!("{}:/usr/sbin", std::env::var("PATH").unwrap()),
        );
        command
    }

    fn launch(&mut self, line: &str) {
        let log = std::fs::File::options()
            .create(true)
            .append(true)
            .open(self.folder.path("log"));
        self.daemons.push(
            self.command(line)
                .stdout(Stdio::null())
                .stderr(log.unwrap())
                .spawn()
                .unwrap(),
        );
    }

    fn ok(&self, line: &str) -> String {
        succeed(&mut self.command(line))
    }

    pub(crate) fn drain(&self) {
        wait_until("the queue is empty", || self.ok("squeue -h").is_empty());
    }

    /// Gives the array's id.
    fn submit(&self, folder: &Folder, line: &str) -> String {
        let said = succeed(folder.command(line).env("SLURM_CONF", self.configuration()));
        said.split_once("as job ")
            .unwrap()
            .1
            .split(',')
            .next()
            .unwrap()
            .to_owned()
    }
}

impl Drop for Slurm {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            // Asked, so that each takes its helpers with it.
            let _ = Command::new("kill").arg(daemon.id().to_string()).status();
            let _ = daemon.wait();
        }
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_sharded_table_has_the_same_bytes_though_a_task_is_requeued() {
    let (slurm, folder) = (Slurm::start(), Folder::new());
    let study = "reproduce table-6.3 --programs rkf45 solve";
    let array = slurm.submit(
        &folder,
        &format!("{study} --slurm 3 --sbatch=--comment=ours"),
    );
    assert!(
        slurm
            .ok("squeue -h -o %k")
            .lines()
            .all(|comment| comment == "ours")
    );
    let trials = |column: &str| {
        let info = folder.run(
            &format!(
                "store info --format csv --store {}",
                folder.find("reports/shards", "-1-of-3.sqlite")
            ),
            "",
        );
        records(&info.stdout)
            .first()
            .map_or(0, |build| build[column].parse::<u64>().unwrap())
    };
    wait_until("the first task has stored trials", || trials("trials") > 0);
    slurm.ok(&format!("scontrol requeue {array}_1"));
    wait_until("it is queued again", || {
        slurm.ok(&format!("squeue -h -j {array}_1 -o %t")) == "PD\n"
    });
    slurm.drain();
    assert_eq!(
        folder
            .read(&folder.find("reports/shards", "-1-of-3.log"))
            .matches("shard 1/3: up to")
            .count(),
        2
    );

    let printed = folder.ok(&format!("{study} --out local"));
    assert!(
        folder
            .read(&folder.find("reports/shards", "-report.log"))
            .ends_with(&printed)
    );
    let variant = folder.find("reports/variants", "");
    for file in [
        "table-6.3.csv",
        "table-6.3.md",
        "table-6.3.tex",
        "table-6.3-routines.csv",
        "index.html",
    ] {
        assert!(
            folder.read(&format!("{variant}/{file}")) == folder.read(&format!("local/{file}")),
            "{file}"
        );
    }

    let array = slurm.submit(
        &folder,
        "reproduce table-6.3 --quick --programs fmin --slurm 2 --sbatch=--hold",
    );
    slurm.ok(&format!("scancel {array}_2"));
    let held = slurm.ok("squeue -h -r -o %i");
    held.lines()
        .for_each(|job| drop(slurm.ok(&format!("scontrol release {job}"))));
    slurm.drain();
    let log = folder.read(&folder.find("reports/quick/shards", "-report.log"));
    assert!(
        log.contains("shard 2/2 of") && log.contains("is missing"),
        "{log}"
    );
    assert!(!folder.path("reports/quick/table-6.3.csv").exists());

    let mut refused =
        folder.command("reproduce table-6.3 --programs fmin --slurm 2 --sbatch=--partition=none");
    let refused = refused
        .env("SLURM_CONF", slurm.configuration())
        .output()
        .unwrap();
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("invalid partition"));
}
