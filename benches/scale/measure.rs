//! Clocks and gauges.

use std::process::Command;

use cpu_time::ProcessTime;

/// The first argument of a process that takes one measurement.
pub const ALONE: &str = "--alone";

/// The seconds of CPU time that something takes, which other processes disturb less than a clock.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = ProcessTime::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

/// The megabytes that this process has in memory.
pub fn resident() -> f64 {
    status("VmRSS:")
}

/// The same without its code, which the system may take back at any time.
pub fn resident_data() -> f64 {
    status("RssAnon:")
}

/// The most that it has had in memory.
pub fn peak() -> f64 {
    status("VmHWM:")
}

fn status(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(key));
    let kibibytes = line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok());
    kibibytes.unwrap_or(f64::NAN) * 1024.0 / 1e6
}

/// Takes a measurement in a new process, where no earlier one has left memory to use again.
pub fn in_own_process<const N: usize>(arguments: &[&str]) -> [f64; N] {
    let program = std::env::current_exe().unwrap();
    let output = Command::new(program).arg(ALONE).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let figures: Vec<f64> = printed.lines().map(|line| line.parse().unwrap()).collect();
    figures.try_into().unwrap()
}

/// Hands a measurement to [`in_own_process`].
pub fn answer(figures: &[f64]) {
    figures.iter().for_each(|figure| println!("{figure}"));
}

/// Of pairs that were each measured back to back, the one with the median ratio. A shared machine has
/// slow spells, and the least times of a short and a long run would seldom come from the same spell.
pub fn median_pair(pairs: impl IntoIterator<Item = [f64; 2]>) -> [f64; 2] {
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    pairs[pairs.len() / 2]
}
