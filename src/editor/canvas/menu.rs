//! The menu that a right-click on a node, a port, a wire, a comment or a frame opens.

use egui::{Area, Context, Id, Order, Ui};

use super::{Canvas, Gesture, Target};

use crate::base::words::count;
use crate::editor::panels::node_links;
use crate::editor::widgets::{bold, caption, dim, is_pressed_outside, tinted_line};
use crate::editor::{Command, Model, style};
use crate::tools::draw::Alignment::{self, Distribute, End, Middle, Start};

/// In the menu. The panel of the selected node has room for more.
const MOST_LINKS: usize = 4;

type Choice = (&'static str, Alignment);

/// Each row has the number of parts that it needs.
const ALIGNMENTS: [(&str, usize, &[Choice]); 3] = [
    ("Align", 2, &[("Left", Start(0)), ("Centre", Middle(0)), ("Right", End(0))]),
    ("", 2, &[("Top", Start(1)), ("Middle", Middle(1)), ("Bottom", End(1))]),
    ("Space", 3, &[("Across", Distribute(0)), ("Down", Distribute(1))]),
];

fn item(ui: &mut Ui, label: &str, keys: &str, make: impl FnOnce() -> Command) -> Option<Command> {
    tinted_line(ui, &[(label, style::TEXT), (keys, style::DIM)]).clicked().then(make)
}

impl Canvas {
    pub fn show_menu(&mut self, context: &Context, model: Model) -> Option<Command> {
        let Gesture::Menu(target, corner, age) = &mut self.gesture else { return None };
        *age += 1;
        let (corner, is_new) = (*corner, *age == 1);
        let area = Area::new(Id::unique(("menu", corner.x.to_bits(), corner.y.to_bits())))
            .order(Order::Foreground);
        let shown = area.fixed_pos(corner).show(context, |ui| {
            let frame = style::popup().inner_margin(4).show(ui, |ui| {
                ui.set_width(270.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                items(ui, target, model)
            });
            frame.inner
        });
        if shown.inner.is_some() || (!is_new && is_pressed_outside(context, shown.response.rect)) {
            self.gesture = Gesture::None;
        }
        shown.inner
    }
}

/// Returns the command of the item that is clicked.
fn items(ui: &mut Ui, target: &Target, model: Model) -> Option<Command> {
    let Model { project, graph, debugger } = model;
    let own = match *target {
        Target::Wire(wire) => {
            let delete = || Command::EditGraph(Vec::from_iter(graph.unlink(wire)));
            return item(ui, "Delete the wire", "Delete", delete);
        }
        Target::Pin(end) => {
            return item(ui, "Disconnect this port", "", || graph.unlink_all(|it| it == end));
        }
        Target::Nothing => return None,
        Target::Frame(_) => None,
        Target::Comment(comment) => item(ui, "Edit", "", || graph.ask_to_edit_comment(comment)),
        Target::Card(card) | Target::Field { card, .. } => {
            let node = graph.node_name(&graph.diagram.cards[card].id);
            let is_set = debugger.is_some_and(|it| it.breakpoints.condition(&node).is_some());
            let toggle = if is_set { "Remove the breakpoint" } else { "Add a breakpoint" };
            graph
                .callee(card, &project.analysis)
                .and_then(|path| item(ui, "Open the Function", "", || Command::OpenFile(path)))
                .or_else(|| item(ui, toggle, "F9", || Command::ToggleBreakpoint(node)))
                .or_else(|| item(ui, "Rename", "F2", || graph.ask_to_rename(card)))
                .or_else(|| item(ui, "Disconnect", "", || graph.unlink_all(|it| it.card == card)))
                .or_else(|| {
                    let id = &graph.selected_card()?.1.id;
                    node_links(ui, project, &graph.path, id, MOST_LINKS)
                })
        }
    };
    if !matches!(target, Target::Frame(_)) {
        ui.separator();
    }
    own.or_else(|| selection_items(ui, model))
}

/// For the left panel, while several things are selected.
pub fn selection_details(ui: &mut Ui, model: Model) -> Option<Command> {
    let graph = model.graph;
    let title = graph.selected_frame().map(|frame| graph.diagram.frames[frame].title.clone());
    ui.label(bold(
        title.unwrap_or_else(|| format!("{} selected", count(graph.selection.len(), "item"))),
    ));
    ui.spacing_mut().item_spacing.y = 1.0;
    selection_items(ui, model)
}

fn alignments(ui: &mut Ui, Model { graph, .. }: Model) -> Option<Command> {
    let (parts, mut command) = (graph.selected_parts().len(), None);
    for (title, _, choices) in ALIGNMENTS.into_iter().filter(|(_, least, _)| parts >= *least) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 4.0;
            ui.add_space(6.0);
            caption(ui, dim(title), 40.0);
            for &(label, alignment) in choices {
                if ui.button(label).clicked() {
                    command = Some(graph.align(alignment));
                }
            }
        });
    }
    command
}

fn selection_items(ui: &mut Ui, model: Model) -> Option<Command> {
    let Model { project, graph, .. } = model;
    let [frame, unframe] = match graph.selected_frame() {
        Some(_) => ["Retitle the frame", "Remove the frame"],
        None => ["Put in a new frame", "Take out of the frame"],
    };
    let is_framed = (0..graph.diagram.frames.len()).any(|frame| graph.holds_selected(frame));
    let context = ui.ctx().clone();
    let copy = || {
        graph.copy(&project.workspace, &context);
        Command::DONE
    };
    item(ui, frame, "G", || graph.ask_for_frame())
        .or_else(|| {
            is_framed.then(|| item(ui, unframe, "Shift+G", || graph.unframe_selection()))?
        })
        .or_else(|| {
            item(ui, "Collapse into a Function", "Ctrl+G", || graph.ask_to_collapse(project))
        })
        .or_else(|| alignments(ui, model))
        .or_else(|| item(ui, "Copy", "Ctrl+C", copy))
        .or_else(|| item(ui, "Duplicate", "Ctrl+D", || graph.duplicate(&project.workspace)))
        .or_else(|| item(ui, "Delete", "Delete", || graph.delete_selection()))
}
