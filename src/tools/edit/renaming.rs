//! Renames, as edits.

use super::batch::Batch;
use super::{ids, nodes};
use crate::tools::rename::{self, Objection, Plan, Request, What};

impl Batch {
    pub fn rename(&mut self, request: &Request) -> Result<(), String> {
        if request.old == request.new {
            return Ok(());
        }
        let plan = rename::plan(&self.draft, request).map_err(Objection::explained)?;
        self.follow(plan, request.within);
        Ok(())
    }

    /// `chief` is the file that undoing this should open.
    pub fn follow(&mut self, mut plan: Plan, chief: Option<&str>) {
        self.remarks.extend(plan.remarks());
        plan.files.sort_by_key(|file| Some(file.path.as_str()) != chief);
        for file in plan.files {
            if !self.draft.files.contains_key(&file.path) {
                self.taken_in.push((file.path.clone(), file.old.bytes.into()));
            }
            self.put(&file.path, Some(file.new.bytes.into()));
        }
    }

    /// The whole rename is the better, as it keeps triggers firing in the same order.
    pub fn rename_node(&mut self, path: &str, old: &str, new: &str) -> Result<(), String> {
        if old == new {
            return Ok(());
        }
        let graph = self.draft.json(path).unwrap_or_default();
        ids::check_is_free(&graph, new)?;
        self.edit_graph(path, |file, _| nodes::forget(file, new))?;
        let renamed = self.rename(&Request { what: What::Node, old, new, within: Some(path) });
        if renamed.is_ok() || rename::can_plan(&self.draft) {
            return renamed;
        }
        self.edit_graph(path, |file, graph| nodes::rename(file, graph, old, new))
    }
}
