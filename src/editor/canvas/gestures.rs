//! Clicks and drags on the canvas.

use std::collections::BTreeSet;

use egui::{Context, CursorIcon, Key, PointerButton, Pos2, Rect, Response};

use super::paint::Brush;
use super::wire_drag::WireDrag;
use super::{Canvas, FieldEditor, Palette, Target, View, target_at};
use crate::editor::open_graph::{OpenGraph, rect};
use crate::editor::pointing::{Motion, modifiers_of_click, wheel_motions};
use crate::editor::{Command, style};
use crate::tools::diagram::{Analysis, Point, Wire};

/// How near to the edge a drag starts to pan, and how fast, in points a frame.
const EDGE: f32 = 14.0;
const EDGE_SPEED: f32 = 9.0;

pub enum Gesture {
    None,
    Pan,
    /// Where the drag began, and where the selected cards were then.
    Move {
        start: Point,
        places: Vec<(String, Point)>,
    },
    /// `kept` was selected before the drag, and stays selected.
    Box {
        start: Point,
        kept: BTreeSet<String>,
    },
    Wire(WireDrag),
    /// A menu is open at a point of the screen, and has been for so many frames.
    Menu(Target, Pos2, u32),
}

impl Gesture {
    pub fn lifted_wire(&self) -> Option<Wire> {
        if let Self::Wire(drag) = self { drag.lifted } else { None }
    }

    fn begin(graph: &mut OpenGraph, view: View, origin: Pos2, adds: bool) -> Self {
        let (target, start) = (target_at(graph, view, origin), view.to_canvas(origin));
        if let Target::Pin(end) = target {
            return Self::Wire(WireDrag::new(&graph.diagram, end));
        }
        let ids = target.ids(&graph.diagram);
        if !adds && !is_selected(graph, &ids) {
            graph.select([]);
        }
        if ids.is_empty() {
            return Self::Box { start, kept: graph.selection.clone() };
        }
        graph.selection.extend(ids);
        Self::Move { start, places: graph.selected_places() }
    }

    pub fn paint(&self, brush: &Brush, context: &Context) {
        let pointer = context.pointer_latest_pos().unwrap_or_default();
        match self {
            Self::Box { start, .. } => {
                let area = Rect::from_two_pos(brush.view.to_screen(*start), pointer);
                let fill = style::ACCENT.gamma_multiply(0.12);
                style::paint_outlined(&brush.painter, area, 2, fill, style::ACCENT);
            }
            Self::Move { .. } => {
                if let Some(frame) = brush.graph.drop_frame(brush.view.to_canvas(pointer)) {
                    brush.ring(brush.view.rect(brush.graph.geometry.frames[frame]), style::GOOD);
                }
            }
            Self::Wire(drag) => drag.paint(brush, pointer),
            _ => {}
        }
    }
}

fn is_selected(graph: &OpenGraph, ids: &[String]) -> bool {
    !ids.is_empty() && ids.iter().all(|id| graph.selection.contains(id))
}

impl Canvas {
    pub fn interact(
        &mut self,
        response: &Response,
        graph: &mut OpenGraph,
        analysis: &Analysis,
    ) -> Option<Command> {
        let context = &response.ctx;
        let pointer = context.pointer_latest_pos()?;
        if response.contains_pointer() && !self.has_popup() {
            self.turn_wheel(context, graph, pointer);
        }
        let (view, modifiers) = (self.view(graph), modifiers_of_click(context));
        let adds = modifiers.command || modifiers.shift;
        if response.drag_started() {
            let origin = context.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let is_pan = !response.dragged_by(PointerButton::Primary)
                || context.input(|it| it.key_down(Key::Space));
            self.gesture =
                if is_pan { Gesture::Pan } else { Gesture::begin(graph, view, origin, adds) };
        }
        if response.dragged() || response.drag_stopped() {
            self.drag(response, graph, pointer);
        }
        if response.drag_stopped() {
            return self.end_drag(graph, pointer);
        }
        let is_double = response.double_clicked() || response.triple_clicked();
        if is_double || response.clicked() {
            let target = target_at(graph, view, pointer);
            // Two quick clicks on different things are two single clicks.
            let is_double = is_double && !adds && is_selected(graph, &target.ids(&graph.diagram));
            match target {
                Target::Card(card) if is_double => {
                    let open = graph.callee(card, analysis).map(Command::OpenFile);
                    return open.or_else(|| Some(graph.ask_to_rename(card)));
                }
                Target::Comment(at) if is_double => return Some(graph.ask_to_edit_comment(at)),
                Target::Frame(at) if is_double => return Some(graph.ask_to_retitle(at)),
                Target::Field { card, row, area } if !adds => {
                    let corner = view.to_screen(area.min);
                    self.field = Some(FieldEditor::new(graph, analysis, card, row, corner));
                }
                _ => {}
            }
            select(graph, &target, adds);
        } else if response.secondary_clicked() {
            self.right_click(graph, view, pointer);
        }
        None
    }

    fn turn_wheel(&self, context: &Context, graph: &mut OpenGraph, pointer: Pos2) {
        for motion in wheel_motions(context) {
            match motion {
                Motion::Pan(by) => self.pan(graph, by),
                Motion::Zoom(factor) => self.zoom(graph, factor, pointer),
            }
        }
    }

    fn drag(&self, response: &Response, graph: &mut OpenGraph, pointer: Pos2) {
        if !matches!(self.gesture, Gesture::Pan | Gesture::None) {
            let beyond = self.area.shrink(EDGE).clamp(pointer) - pointer;
            self.pan(graph, beyond.normalized() * EDGE_SPEED);
        }
        let point = Pos2::from(self.view(graph).to_canvas(pointer));
        match &self.gesture {
            Gesture::Pan => {
                response.ctx.set_cursor_icon(CursorIcon::Move);
                self.pan(graph, response.drag_delta());
            }
            Gesture::Move { start, places } => {
                let by = point - Pos2::from(*start);
                let moved = |(id, place): &(String, Point)| {
                    (id.clone(), self.snapped((Pos2::from(*place) + by).into()))
                };
                graph.shift(&Vec::from_iter(places.iter().map(moved)));
            }
            Gesture::Box { start, kept } => {
                let area = Rect::from_two_pos((*start).into(), point);
                let within = graph.areas().filter(|(_, own)| area.intersects(rect(*own)));
                graph.selection = within.map(|(id, _)| id).chain(kept).cloned().collect();
            }
            Gesture::None | Gesture::Wire(_) | Gesture::Menu(..) => {}
        }
    }

    fn end_drag(&mut self, graph: &mut OpenGraph, pointer: Pos2) -> Option<Command> {
        let view = self.view(graph);
        match std::mem::replace(&mut self.gesture, Gesture::None) {
            Gesture::Move { places, .. } if places != graph.selected_places() => {
                Some(graph.commit_move(view.to_canvas(pointer)))
            }
            Gesture::Wire(drag) => drag.release(graph, view, pointer, &mut self.palette),
            _ => None,
        }
    }

    pub(super) fn cancel_gesture(&mut self, graph: &mut OpenGraph) {
        match std::mem::replace(&mut self.gesture, Gesture::None) {
            Gesture::Move { places, .. } => graph.shift(&places),
            Gesture::None => graph.select([]),
            _ => {}
        }
    }

    fn right_click(&mut self, graph: &mut OpenGraph, view: View, pointer: Pos2) {
        let target = target_at(graph, view, pointer);
        if target == Target::Nothing {
            self.palette = Some(Palette::new(self.snapped(view.to_canvas(pointer)), None));
            return;
        }
        let ids = target.ids(&graph.diagram);
        if !is_selected(graph, &ids) {
            graph.select(ids);
        }
        self.gesture = Gesture::Menu(target, pointer, 0);
    }
}

fn select(graph: &mut OpenGraph, target: &Target, adds: bool) {
    match target.ids(&graph.diagram) {
        ids if !adds => graph.select(ids),
        ids if is_selected(graph, &ids) => graph.selection.retain(|id| !ids.contains(id)),
        ids => graph.selection.extend(ids),
    }
    if let Target::Wire(wire) = *target {
        graph.selected_wire = Some(wire);
    }
}
