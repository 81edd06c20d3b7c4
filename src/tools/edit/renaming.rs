//! Renames, as edits.

use super::batch::Batch;
use super::{ids, nodes};
use crate::base::words::capitalised;
use crate::tools::rename::{self, Objection, Request, What};

impl Batch {
    pub fn rename(&mut self, request: &Request) -> Result<(), String> {
        if request.old == request.new {
            return Ok(());
        }
        let mut plan = rename::plan(&self.draft, request).map_err(explained)?;
        plan.files.sort_by_key(|file| Some(file.path.as_str()) != request.within);
        for file in plan.files {
            if !self.draft.files.contains_key(&file.path) {
                self.taken_in.push((file.path.clone(), file.old.bytes.into()));
            }
            self.put(&file.path, Some(file.new.bytes.into()));
        }
        self.remarks.extend(plan.warnings.iter().chain(&plan.notes).map(|remark| sentence(remark)));
        if plan.has_snapshots {
            self.remarks
                .push(sentence("traces hold names, so run `wireplay test --update` after saving"));
        }
        Ok(())
    }

    /// The whole rename is the better, as it keeps triggers firing in the same order.
    pub fn rename_node(&mut self, path: &str, old: &str, new: &str) -> Result<(), String> {
        if old == new {
            return Ok(());
        }
        let graph = self.draft.json(path).unwrap_or_default();
        ids::check_is_free(&graph, new)?;
        // A place left over from a node that has gone would become a repeated key.
        self.edit_graph(path, |file, _| file.remove(&["layout", new]))?;
        let renamed = self.rename(&Request { what: What::Node, old, new, within: Some(path) });
        if renamed.is_ok() || rename::can_plan(&self.draft) {
            return renamed;
        }
        self.edit_graph(path, |file, graph| nodes::rename(file, graph, old, new))
    }
}

fn explained(Objection { report, message, help }: Objection) -> String {
    let first = report.iter().flat_map(|report| report.problems()).find(|it| it.is_error());
    let message = message.replace("the errors above", "an error");
    let cause = first.map(|error| format!(": {} ({})", error.message(), error.location()));
    let help = help.or_else(|| first?.help.clone());
    let sentences = [Some(message + &cause.unwrap_or_default()), help];
    sentences.iter().flatten().map(|text| sentence(text)).collect::<Vec<_>>().join(" ")
}

fn sentence(text: &str) -> String {
    capitalised(text) + if text.ends_with(['.', '?']) { "" } else { "." }
}
