//! The counted limits that keep a game from hanging or filling memory.

use super::words::grouped;
use super::{Fault, Outcome, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub work: u64,
    pub visit: u64,
    pub depth: u64,
    pub text: u64,
    pub items: u64,
    pub objects: u64,
    pub waits: u64,
    pub bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Limits {
    pub const DEFAULT: Limits = Limits {
        work: 100_000_000,
        visit: 1_000_000,
        depth: 1024,
        text: 1 << 20,
        items: 1_000_000,
        objects: 1_000_000,
        waits: 1_000_000,
        bytes: 1 << 30,
    };

    pub const CEILING: Limits = Limits {
        work: 10_000_000_000,
        visit: 10_000_000_000,
        depth: 100_000,
        text: 64 << 20,
        items: 16_000_000,
        objects: 16_000_000,
        waits: 16_000_000,
        bytes: 2 << 30,
    };

    /// The fault for passing the limit called `name` in `game.json`.
    #[cold]
    pub fn passed(name: &str, before: &str, limit: u64, after: &str) -> Fault {
        Fault::limit(format!("{before} {} {after}", grouped(limit)))
            .with_help(format!("if that is meant, raise `limits.{name}` in game.json"))
    }

    #[cold]
    pub fn out_of_work(&self) -> Fault {
        Self::passed("work", "this step took more than", self.work, "units of work").with_help(
"look for a loop that never ends or lacks a `wait`; if so much is meant, raise `limits.work` in game.json".to_string())
    }

    #[cold]
    pub fn out_of_bytes(&self) -> Fault {
        Self::passed("bytes", "the game's values would take more than", self.bytes, "bytes")
    }
}

/// What a running game may still use.
#[derive(Clone, Debug)]
pub struct Budget {
    pub limits: Limits,
    /// Work left in this step. Below zero, the limit has been passed.
    pub work: i64,
    /// No less than the bytes in use: the last true count, plus everything allocated since.
    pub bytes: u64,
    /// Whether the last true count was over the limit.
    pub is_full: bool,
}

impl Budget {
    /// Bytes that are copied or compared for one unit of work.
    pub const BYTES_PER_WORK: u64 = 64;

    pub fn new(limits: Limits) -> Self {
        Self { limits, work: limits.work as i64, bytes: 0, is_full: false }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Outcome {
        self.work -= work as i64;
        if self.work < 0 { Err(self.limits.out_of_work()) } else { Ok(()) }
    }

    /// Counts the work of reading through `bytes` of text or items.
    #[inline]
    pub fn go_through(&mut self, bytes: u64) -> Outcome {
        self.spend(bytes / Self::BYTES_PER_WORK)
    }

    #[inline]
    pub fn allocate(&mut self, bytes: u64) -> Outcome {
        if self.is_full {
            return Err(self.limits.out_of_bytes());
        }
        self.bytes += bytes;
        self.go_through(bytes)
    }

    /// Makes a text, within the game's limits.
    #[inline]
    pub fn new_text(&mut self, text: &str) -> Outcome<Text> {
        self.allow_text(text.len())?;
        self.allocate(text.len() as u64)?;
        Ok(text.into())
    }

    /// Counts room that holds nothing. Names decide how much of it a layout has, so a little is no work.
    #[inline]
    pub fn allocate_gaps(&mut self, bytes: u64) -> Outcome {
        const BYTES_PER_WORK: u64 = 1024;
        self.bytes += bytes;
        self.spend(bytes / BYTES_PER_WORK)
    }

    #[inline]
    pub fn allow_bytes(&self, bytes: u64) -> Outcome {
        if bytes > self.limits.bytes { Err(self.limits.out_of_bytes()) } else { Ok(()) }
    }

    #[inline]
    pub fn allow_items(&self, count: usize) -> Outcome {
        self.allow_parts(count, "a list or a table holds at most", "items")
    }

    #[inline]
    pub fn allow_entries(&self, count: usize) -> Outcome {
        self.allow_parts(count, "a map holds at most", "entries")
    }

    #[inline]
    fn allow_parts(&self, count: usize, rule: &str, parts: &str) -> Outcome {
        let most = self.limits.items;
        if count as u64 > most { Err(Limits::passed("items", rule, most, parts)) } else { Ok(()) }
    }

    #[inline]
    pub fn allow_text(&self, bytes: usize) -> Outcome {
        let most = self.limits.text;
        if bytes as u64 > most {
            return Err(Limits::passed("text", "a text holds at most", most, "bytes"));
        }
        Ok(())
    }
}
