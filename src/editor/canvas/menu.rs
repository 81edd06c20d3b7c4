//! The menu that a right-click on a node, a port, a wire or a comment opens.

use egui::{Area, Context, Id, Order, Ui};

use super::{Canvas, Gesture, Target};

use crate::editor::widgets::{is_pressed_outside, tinted_line};
use crate::editor::{Command, Model, style};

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
                ui.set_width(210.0);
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
fn items(
    ui: &mut Ui,
    target: &Target,
    Model { project, graph, debugger }: Model,
) -> Option<Command> {
    let own = match *target {
        Target::Wire(wire) => {
            let delete = || Command::EditGraph(Vec::from_iter(graph.unlink(wire)));
            return item(ui, "Delete the wire", "Delete", delete);
        }
        Target::Pin(end) => {
            return item(ui, "Disconnect this port", "", || graph.unlink_all(|it| it == end));
        }
        Target::Nothing => return None,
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
        }
    };
    let context = ui.ctx().clone();
    let copy = || {
        graph.copy(&project.workspace, &context);
        Command::DONE
    };
    own.or_else(|| item(ui, "Copy", "Ctrl+C", copy))
        .or_else(|| item(ui, "Duplicate", "Ctrl+D", || graph.duplicate(&project.workspace)))
        .or_else(|| item(ui, "Delete", "Delete", || graph.delete_selection()))
}
