//! Renaming the entries of `game.json`.

use super::GAME_FILE;
use super::batch::Batch;
use crate::base::Symbol;
use crate::base::words::quoted;
use crate::tools::rename;

impl Batch {
    pub fn rename_entry(
        &mut self,
        at: &[&str],
        is_key: bool,
        new: &str,
        symbol: Option<&Symbol>,
        is_used: bool,
    ) -> Result<(), String> {
        match symbol.map(|symbol| rename::plan_symbol(&self.draft, symbol, new)) {
            Some(Ok(plan)) => {
                self.follow(plan, Some(GAME_FILE));
                return Ok(());
            }
            Some(Err(why)) if is_used || rename::can_plan(&self.draft) => {
                return Err(why.explained());
            }
            _ => {}
        }
        if !is_key {
            return self.set(GAME_FILE, at, Some(&new.into()));
        }
        self.edit(GAME_FILE, |file, _| match at {
            [holder @ .., _] if file.has(&[holder, &[new]].concat()) => {
                Err(format!("The name {} is already in use.", quoted(new)))
            }
            _ => file.rename_key(at, new),
        })
    }
}
