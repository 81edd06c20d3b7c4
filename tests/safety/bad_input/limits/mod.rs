//! Each limit in the manual, from both sides. `WIREPLAY_LIMIT=Nesting` tries only the rows that start so.

mod assets;
mod attachments;
mod declarations;
mod files;
mod fonts;
mod imports;
mod maps;
mod running;

use crate::bad_input::capped::CHECK;
use crate::common::{Scratch, repository};

#[derive(Clone, Copy)]
pub struct Limit {
    /// How its row in docs/reference/limits.md starts.
    row: &'static str,
    most: usize,
    /// Makes something of this size.
    make: fn(usize) -> Scratch,
    command: &'static [&'static str],
    refusal: &'static str,
    /// At the limit, and past it: whether a debug build takes seconds.
    is_slow: [bool; 2],
}

fn limit(
    row: &'static str,
    most: usize,
    refusal: &'static str,
    make: fn(usize) -> Scratch,
) -> Limit {
    Limit { row, most, make, command: CHECK, refusal, is_slow: [false; 2] }
}

impl Limit {
    fn by(self, command: &'static [&'static str]) -> Self {
        Self { command, ..self }
    }

    fn slow_to_accept(self) -> Self {
        Self { is_slow: [true, false], ..self }
    }

    fn slow(self) -> Self {
        Self { is_slow: [true; 2], ..self }
    }

    /// What is wrong, if anything.
    fn try_side(&self, excess: usize) -> Option<String> {
        let size = self.most + excess;
        println!("{}: {size}", self.row);
        let ran = (self.make)(size).capped(self.command);
        let is_right = match excess {
            0 => ran.status == 0,
            _ => ran.status != 0 && ran.stderr.contains(self.refusal),
        };
        let said =
            &ran.stderr[ran.stderr.floor_char_boundary(ran.stderr.len().saturating_sub(1200))..];
        (!is_right).then(|| format!("{} at {size} exits with {}:\n{said}", self.row, ran.status))
    }
}

fn try_sides(limits: Vec<Limit>, is_slow: bool) {
    let wanted = std::env::var("WIREPLAY_LIMIT").unwrap_or_default();
    let limits = limits.iter().filter(|limit| limit.row.starts_with(&wanted));
    let sides = limits.flat_map(|limit| [(limit, 0), (limit, 1)]);
    let chosen = sides.filter(|(limit, excess)| limit.is_slow[*excess] == is_slow);
    let wrong = Vec::from_iter(chosen.filter_map(|(limit, excess)| limit.try_side(excess)));
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

macro_rules! groups {
    ($($group:ident),*) => {
        fn all() -> Vec<Limit> {
            [$($group::limits()),*].concat()
        }

        mod quick {$(
            #[test]
            fn $group() {
                super::try_sides(super::$group::limits(), false);
            }
        )*}

        mod slow {$(
            #[test]
            #[ignore = "slow"]
            fn $group() {
                super::try_sides(super::$group::limits(), true);
            }
        )*}
    };
}

groups!(assets, attachments, declarations, files, fonts, imports, maps, running);

#[test]
fn each_limit_that_is_tried_has_a_row_in_the_manual_and_the_reverse() {
    let manual = std::fs::read_to_string(repository().join("docs/reference/limits.md")).unwrap();
    let is_of_limits = |part: &&str| part.starts_with("Limits that") || part.starts_with("Fixed");
    let tables = manual.split("\n## ").filter(is_of_limits).flat_map(|part| part.split("\n\n"));
    let rows = tables.flat_map(|table| table.lines().skip(2));
    let rows = Vec::from_iter(rows.filter_map(|row| row.strip_prefix("| ")));
    for limit in all() {
        assert!(rows.iter().any(|row| row.starts_with(limit.row)), "no row has {}", limit.row);
    }
    for row in rows {
        assert!(all().iter().any(|limit| row.starts_with(limit.row)), "nothing tries {row}");
    }
}
