//! Shows how time and memory grow with a game: `cargo bench --bench scale`. Name `idle`, `tenfold`,
//! `squares`, `paths`, `memory` or `recording` after `--` for one part alone. Memory is measured only on Linux.

mod games;
mod idle;
mod measure;
mod memory;
mod paths;
mod recording;
mod squares;
mod tenfold;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [measure::ALONE, "tenfold", case, count] => tenfold::alone(case, count.parse().unwrap()),
        [measure::ALONE, "crowd", case] => memory::crowd_alone(case),
        [measure::ALONE, "hour"] => memory::hour_alone(),
        [measure::ALONE, "replay", folder] => recording::replay_alone(folder),
        wanted => {
            let parts: [(&str, fn()); 6] = [
                ("idle", idle::report),
                ("tenfold", tenfold::report),
                ("squares", squares::report),
                ("paths", paths::report),
                ("memory", memory::report),
                ("recording", recording::report),
            ];
            for (name, report) in parts {
                if wanted.is_empty() || wanted.contains(&name) {
                    report();
                    println!();
                }
            }
        }
    }
}
