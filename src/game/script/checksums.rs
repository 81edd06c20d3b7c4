//! The checksums of a run of steps, as a recording writes them: `5be0cd19 1f83d9ab*9`.

/// Each checksum, and how many steps in a row have it.
pub type Runs = Vec<(u32, u64)>;

pub fn parse(written: &str) -> Option<Runs> {
    let run = |word: &str| {
        let (checksum, steps) = word.split_once('*').unwrap_or((word, "1"));
        Some((u32::from_str_radix(checksum, 16).ok()?, steps.parse().ok()?))
    };
    written.split_whitespace().map(run).collect()
}

pub fn write(runs: &Runs) -> String {
    let word = |&(checksum, steps): &(u32, u64)| {
        if steps == 1 { format!("{checksum:08x}") } else { format!("{checksum:08x}*{steps}") }
    };
    runs.iter().map(word).collect::<Vec<_>>().join(" ")
}

pub fn steps_in(runs: &Runs) -> u64 {
    runs.iter().fold(0, |sum, (_, steps)| sum.saturating_add(*steps))
}

/// Adds one more step.
pub fn push(runs: &mut Runs, checksum: u32) {
    match runs.last_mut() {
        Some((last, steps)) if *last == checksum => *steps += 1,
        _ => runs.push((checksum, 1)),
    }
}
