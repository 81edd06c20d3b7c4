//! All about the selected node, with the ports that its card leaves out.

use egui::{Button, RichText, Ui, vec2};
use serde_json::{Value, json};

use super::declarations::keys;
use super::graph::text_edit;
use crate::base::words::capitalised;
use crate::editor::widgets::{Entry, bold, caption, dim, icon_button, section};
use crate::editor::{Editor, style};
use crate::tools::debug::Breakpoints;
use crate::tools::diagram::{Card, Content, InputRow};
use crate::tools::edit::{Edit, Slot};

impl Editor {
    pub(super) fn node_details(&mut self, ui: &mut Ui, index: usize) {
        let (diagram, path) = (self.graph.diagram.clone(), self.graph.path.clone());
        let card = &diagram.cards[index];
        let definition = self.project.analysis.registry().get(&card.type_name).cloned();
        ui.label(bold(&card.type_name));
        definition.iter().for_each(|node| _ = ui.label(dim(node.help).small()));
        card.error
            .iter()
            .for_each(|error| _ = ui.label(RichText::new(capitalised(error)).color(style::ERROR)));
        if !card.is_reached {
            ui.label(
                RichText::new("No trigger reaches it, so it never runs.")
                    .color(style::WARNING)
                    .small(),
            );
        }
        if let Some(callee) =
            self.callee(index).filter(|_| ui.button("Open the function").clicked())
        {
            return self.open_file(&callee);
        }
        let label_width = 0.36 * ui.available_width();
        let renamed = ui.horizontal(|ui| {
            caption(ui, "id", label_width);
            Entry::new(&card.id, "id", ui.available_width()).show(ui, (&path, &card.id, "id"))
        });
        if let Some(new) = renamed.inner {
            return self.rename_node(&card.id, new.trim());
        }
        for (row, input) in card.inputs.iter().enumerate() {
            ui.horizontal(|ui| {
                caption(ui, &input.label, label_width).on_hover_text(&input.help);
                let field = Button::new(content(input))
                    .truncate()
                    .min_size(vec2(ui.available_width(), 0.0));
                let field = ui.add(field);
                if field.clicked() {
                    self.open_field(index, row, field.rect.min);
                }
            });
        }
        if definition.is_some_and(|node| node.has_modes()) {
            self.modes(ui, card);
        }
        section(ui, "Note", |_| {});
        let note = Entry::prose(card.note.as_deref().unwrap_or_default(), "Why it is so");
        if let Some(note) = note.show(ui, (&path, &card.id, "note")) {
            self.edit_graph(vec![text_edit(&path, &["nodes", &card.id, "note"], &note)]);
        }
        self.breakpoint(ui, card);
    }

    fn modes(&mut self, ui: &mut Ui, card: &Card) {
        let path = self.graph.path.clone();
        let node =
            self.project.workspace.json(&path).unwrap_or_default()["nodes"][&card.id].clone();
        let names: Vec<&String> =
            node["modes"].as_object().into_iter().flat_map(|modes| modes.keys()).collect();
        let set =
            |editor: &Self, slot: Slot, value: Option<Value>| editor.setting(&card.id, slot, value);
        let mode = |name: &str| Slot::Entry("modes".into(), name.into());
        section(ui, "Modes", |_| {});
        for name in &names {
            ui.horizontal(|ui| {
                let renamed = Entry::new(name, "name", ui.available_width() - 26.0)
                    .show(ui, (&path, &card.id, "modes", name));
                renamed.iter().for_each(|new| self.rename_mode(&card.id, name, new.trim()));
                if !icon_button(ui, "×", "Delete this mode") {
                    return;
                }
                let other = names.iter().find(|other| *other != name);
                let mut edits = vec![Edit::Remove {
                    path: path.clone(),
                    at: keys(&["nodes", &card.id, "modes", name]),
                }];
                if other.is_none() || node["mode"] == **name {
                    edits.push(set(self, Slot::key("mode"), other.map(|other| json!(other))));
                }
                let flow = Some(node["modes"][name].clone())
                    .filter(|flow| other.is_none() && !flow.is_null());
                edits.extend(flow.map(|flow| set(self, Slot::key("next"), Some(flow))));
                self.edit_graph(edits);
            });
        }
        let added =
            Entry::new("", "Add a mode", ui.available_width()).show(ui, (&path, &card.id, "mode"));
        if let Some(name) = added
            .as_deref()
            .map(str::trim)
            .filter(|name| node["modes"].get(name).is_none() && !name.is_empty())
        {
            // The first mode takes over the flow that the trigger had.
            let mut edits = vec![
                set(self, mode(name), Some(node["next"].clone())),
                set(self, Slot::key("next"), None),
            ];
            edits.extend(names.is_empty().then(|| set(self, Slot::key("mode"), Some(json!(name)))));
            self.edit_graph(edits);
        }
    }

    fn rename_mode(&mut self, trigger: &str, old: &str, new: &str) {
        let (path, file) = (
            self.graph.path.clone(),
            self.project.workspace.json(&self.graph.path).unwrap_or_default(),
        );
        let modes = &file["nodes"][trigger]["modes"];
        if new.is_empty() || modes.get(new).is_some() {
            return self.notices.refuse("A mode needs a name of its own");
        }
        let mut edits = vec![
            self.setting(
                trigger,
                Slot::Entry("modes".into(), new.into()),
                Some(modes[old].clone()),
            ),
            Edit::Remove { path, at: keys(&["nodes", trigger, "modes", old]) },
        ];
        let nodes = file["nodes"].as_object().into_iter().flatten();
        let naming = nodes.filter(|(id, node)| {
            (*id == trigger || node["trigger"] == trigger) && node["mode"] == old
        });
        edits.extend(naming.map(|(id, _)| self.setting(id, Slot::key("mode"), Some(json!(new)))));
        self.edit_graph(edits);
    }

    fn breakpoint(&mut self, ui: &mut Ui, card: &Card) {
        let node = self.node_name(&card.id);
        let Some(debugger) = &mut self.session.debugger else { return };
        let old = debugger.breakpoints.condition(&node).map(String::from);
        let mut is_set = old.is_some();
        ui.add_space(4.0);
        ui.checkbox(&mut is_set, "Breakpoint")
            .on_hover_text("Stop just before this node acts (F9)");
        let mut new = is_set.then(|| old.clone().unwrap_or_default());
        if let Some(condition) = &mut new {
            let key = (&self.graph.path, &card.id, "condition");
            let typed = Entry::new(condition, "Only if, such as $score > 10", ui.available_width())
                .show(ui, key);
            *condition = typed.unwrap_or(condition.clone());
            ui.label(dim("A breakpoint is not saved with the graph.").small());
            let checked = Entry::typed(ui, key).unwrap_or(condition.clone());
            if let Err(cause) = Breakpoints::check(debugger.latest(), &node, &checked) {
                ui.label(RichText::new(capitalised(&cause)).color(style::ERROR).small());
            }
        }
        if new != old {
            debugger.breakpoints.set(node, new);
        }
    }
}

fn content(input: &InputRow) -> RichText {
    match &input.content {
        Content::Wired => dim("wired"),
        Content::Broken(from) => RichText::new(from).color(style::ERROR),
        Content::Expression(text) => RichText::new(format!("= {text}")).color(style::EXPRESSION),
        Content::Literal(text) => RichText::new(text).color(style::TEXT),
        Content::Default(text) => dim(text),
        Content::Missing => RichText::new("required").color(style::ERROR),
    }
}
