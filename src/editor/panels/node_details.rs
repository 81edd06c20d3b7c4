//! All about the selected node, with the ports that its card leaves out.

use egui::{Button, RichText, Ui, vec2};
use serde_json::{Value, json};

use super::graph_details::text_edit;
use super::node_links;
use crate::base::words::{capitalised, quoted};
use crate::content::format::json::entries;
use crate::editor::canvas::FieldEditor;
use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{
    Entry, Tip, bold, caption, caution, dim, error_text, help_text, icon_button, section,
};
use crate::editor::{Command, Commands, Model, style};
use crate::lang::registry::Wires;
use crate::tools::debug::{Breakpoints, Debugger};
use crate::tools::diagram::{Content, InputRow};
use crate::tools::edit::{Edit, Slot};

pub fn node_details(ui: &mut Ui, model: Model, index: usize, commands: &mut Commands) {
    let Model { project, graph, debugger } = model;
    let (path, card) = (&graph.path, &graph.diagram.cards[index]);
    let definition = project.analysis.registry().get(&card.type_name);
    ui.label(bold(&card.type_name));
    definition.iter().for_each(|node| help_text(ui, node.help));
    card.error.iter().for_each(|error| _ = ui.label(error_text(error)));
    if !card.is_reached {
        caution(ui, "No trigger leads to this node, so it never runs.");
    }
    let callee = graph.callee(index, &project.analysis);
    if let Some(callee) = callee.filter(|_| ui.button("Open the Function").clicked()) {
        return commands.push(Command::OpenFile(callee));
    }
    let label_width = 0.36 * ui.available_width();
    let renamed = ui.horizontal(|ui| {
        caption(ui, "id", label_width);
        Entry::new(&card.id, "id", ui.available_width()).show(ui, (path, &card.id, "id"))
    });
    if let Some(new) = renamed.inner {
        return commands.push(Command::RenameNode(card.id.clone(), new.trim().into()));
    }
    for (row, input) in card.inputs.iter().enumerate() {
        ui.horizontal(|ui| {
            caption(ui, &input.label, label_width).tip(&input.help);
            let size = vec2(ui.available_width(), 0.0);
            let field = ui.add(Button::new(content(input)).truncate().min_size(size));
            if field.clicked() {
                let field = FieldEditor::new(graph, &project.analysis, index, row, field.rect.min);
                commands.push(Command::OpenField(Box::new(field)));
            }
        });
    }
    if definition.is_some_and(|node| node.has_modes()) {
        let file = project.workspace.json(path).unwrap_or_default();
        modes(ui, graph, &file["nodes"], &card.id, commands);
    }
    for flow in definition.iter().flat_map(|node| &node.flows).filter(|it| it.wires == Wires::Named)
    {
        let file = project.workspace.json(path).unwrap_or_default();
        cases(ui, graph, &card.id, flow.name, &file["nodes"][&card.id][flow.name], commands);
    }
    if !project.analysis.names_in(path, &card.id).is_empty() {
        section(ui, "Elsewhere", |_| {});
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            commands.extend(node_links(ui, project, path, &card.id, 12));
        });
    }
    section(ui, "Note", |_| {});
    let note = Entry::prose(card.note.as_deref().unwrap_or_default(), "A note about this node");
    if let Some(note) = note.show(ui, (path, &card.id, "note")) {
        let edit = text_edit(path, &["nodes", &card.id, "note"], &note);
        commands.push(Command::EditGraph(vec![edit]));
    }
    commands.extend(debugger.and_then(|debugger| breakpoint(ui, graph, &card.id, debugger)));
}

/// The names in a flow output that has a wire for each, which is `written` under `key`.
fn cases(
    ui: &mut Ui,
    graph: &OpenGraph,
    id: &str,
    key: &str,
    written: &Value,
    commands: &mut Commands,
) {
    let path = &graph.path;
    let remove = |name: &str| Edit::set(path, &["nodes", id, key, name], None);
    let add = |name: &str, flow: &Value, replaced: Option<&str>| {
        if written.get(name).is_some() {
            return Command::Fail(format!("This node already has the case {}", quoted(name)));
        }
        let set = graph.set_slot(id, Slot::Entry(key.into(), name.into()), Some(flow.clone()));
        Command::EditGraph([set].into_iter().chain(replaced.map(remove)).collect())
    };
    section(ui, &capitalised(key), |_| {});
    for (name, flow) in entries(written) {
        ui.horizontal(|ui| {
            let entry = Entry::new(name, "empty text", ui.available_width() - 26.0);
            let renamed = entry.show(ui, (path, id, key, name));
            commands.extend(renamed.map(|new| add(new.trim(), flow, Some(name))));
            if icon_button(ui, "×", "Delete this case") {
                commands.push(Command::EditGraph(vec![remove(name)]));
            }
        });
    }
    let added = Entry::new("", "Add a case", ui.available_width()).show(ui, (path, id, key));
    let added = added.as_deref().map(str::trim).filter(|name| !name.is_empty());
    commands.extend(added.map(|name| add(name, &Value::Null, None)));
}

fn modes(ui: &mut Ui, graph: &OpenGraph, nodes: &Value, id: &str, commands: &mut Commands) {
    let (path, node) = (&graph.path, &nodes[id]);
    let names = Vec::from_iter(entries(&node["modes"]).map(|(name, _)| name));
    let set = |key: &str, value: Option<Value>| graph.set_slot(id, Slot::key(key), value);
    section(ui, "Modes", |_| {});
    for name in &names {
        ui.horizontal(|ui| {
            let entry = Entry::new(name, "name", ui.available_width() - 26.0);
            let renamed = entry.show(ui, (path, id, "modes", name));
            commands.extend(renamed.map(|new| rename_mode(graph, nodes, id, name, new.trim())));
            if !icon_button(ui, "×", "Delete this mode") {
                return;
            }
            let other = names.iter().find(|other| *other != name);
            let mut edits = vec![remove_mode(graph, id, name)];
            if other.is_none() || node["mode"] == **name {
                edits.push(set("mode", other.map(|other| json!(other))));
            }
            if other.is_none() && !node["modes"][name].is_null() {
                edits.push(set("next", Some(node["modes"][name].clone())));
            }
            commands.push(Command::EditGraph(edits));
        });
    }
    let added = Entry::new("", "Add a mode", ui.available_width()).show(ui, (path, id, "mode"));
    let name = added.as_deref().unwrap_or_default().trim();
    if !name.is_empty() && node["modes"].get(name).is_none() {
        // The first mode takes over the flow that the trigger had.
        let mut edits = vec![set_mode(graph, id, name, &node["next"]), set("next", None)];
        edits.extend(names.is_empty().then(|| set("mode", Some(json!(name)))));
        commands.push(Command::EditGraph(edits));
    }
}

fn set_mode(graph: &OpenGraph, trigger: &str, name: &str, flow: &Value) -> Edit {
    graph.set_slot(trigger, Slot::Entry("modes".into(), name.into()), Some(flow.clone()))
}

fn remove_mode(graph: &OpenGraph, trigger: &str, name: &str) -> Edit {
    Edit::set(&graph.path, &["nodes", trigger, "modes", name], None)
}

fn rename_mode(graph: &OpenGraph, nodes: &Value, trigger: &str, old: &str, new: &str) -> Command {
    let modes = &nodes[trigger]["modes"];
    if new.is_empty() || modes.get(new).is_some() {
        return Command::Fail("A mode needs a name that no other mode of this trigger has".into());
    }
    let mut edits =
        vec![set_mode(graph, trigger, new, &modes[old]), remove_mode(graph, trigger, old)];
    let users = entries(nodes)
        .filter(|(id, node)| (*id == trigger || node["trigger"] == trigger) && node["mode"] == old);
    edits.extend(users.map(|(id, _)| graph.set_slot(id, Slot::key("mode"), Some(json!(new)))));
    Command::EditGraph(edits)
}

fn breakpoint(ui: &mut Ui, graph: &OpenGraph, id: &str, debugger: &Debugger) -> Option<Command> {
    let node = graph.node_name(id);
    let old = debugger.breakpoints.condition(&node).map(String::from);
    let mut is_set = old.is_some();
    ui.add_space(4.0);
    ui.checkbox(&mut is_set, "Breakpoint").on_hover_text("Stop just before this node acts (F9)");
    let mut new = is_set.then(|| old.clone().unwrap_or_default());
    if let Some(condition) = &mut new {
        let key = (&graph.path, id, "condition");
        let entry = Entry::new(condition, "Condition, such as $score > 10", ui.available_width());
        *condition = entry.show(ui, key).unwrap_or(condition.clone());
        help_text(ui, "A breakpoint is not saved with the graph.");
        let checked = Entry::typed(ui, key).unwrap_or(condition.clone());
        if let Err(cause) = Breakpoints::check(debugger.latest(), &node, &checked) {
            ui.label(error_text(&cause));
        }
    }
    (new != old).then(|| Command::debug(|it| it.breakpoints.set(node, new)))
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
