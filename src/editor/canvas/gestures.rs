//! Clicks and drags on the canvas.

use std::collections::BTreeSet;

use egui::{
    Context, CursorIcon, Event, Key, Modifiers, PointerButton, Pos2, Rect, Response, Stroke,
    StrokeKind,
};

use super::paint::Brush;
use super::wiring::Wiring;
use super::{Target, View};
use crate::editor::dialogs::{Dialog, Purpose};
use crate::editor::{Editor, style};
use crate::tools::diagram::{Point, Wire};

/// How much one notch of the wheel zooms.
const ZOOM_STEP: f32 = 1.15;
/// How near to the edge a drag starts to pan, and how fast, in points a frame.
const EDGE: f32 = 14.0;
const EDGE_SPEED: f32 = 9.0;

pub enum Gesture {
    None,
    Pan,
    /// The selection, as it was when it was taken hold of at a point.
    Move {
        hold: Point,
        places: Vec<(String, Point)>,
    },
    /// With what was selected before, and stays so.
    Box {
        start: Point,
        kept: BTreeSet<String>,
    },
    Wire(Wiring),
    /// A menu is open at a point of the screen, and has been for so many frames.
    Menu(Target, Pos2, u32),
}

impl Gesture {
    pub fn lifted_wire(&self) -> Option<Wire> {
        if let Self::Wire(wiring) = self { wiring.lifted } else { None }
    }
}

/// A frame may hold a whole click, keys and all, so the keys are taken from the click itself.
fn modifiers_of_click(context: &Context) -> Modifiers {
    let of = |event: &Event| {
        if let Event::PointerButton { modifiers, .. } = event { Some(*modifiers) } else { None }
    };
    context.input(|input| input.events.iter().find_map(of).unwrap_or(input.modifiers))
}

impl Editor {
    pub(super) fn follow_pointer(&mut self, response: &Response) {
        let context = &response.ctx;
        let Some(pointer) = context.pointer_latest_pos() else { return };
        if response.contains_pointer() && self.field.is_none() && self.palette.is_none() {
            self.turn_wheel(context, pointer);
        }
        let view = self.view();
        let modifiers = modifiers_of_click(context);
        let adds = modifiers.command || modifiers.shift;
        if response.drag_started() {
            let origin = context.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let is_pan = !response.dragged_by(PointerButton::Primary)
                || context.input(|it| it.key_down(Key::Space));
            self.gesture = if is_pan { Gesture::Pan } else { self.take_hold(view, origin, adds) };
        }
        if response.dragged() || response.drag_stopped() {
            self.drag(response, pointer);
        }
        if response.drag_stopped() {
            self.let_go(pointer);
        } else if response.double_clicked() || response.triple_clicked() {
            self.double_click(view, pointer, adds);
        } else if response.clicked() {
            self.click(view, pointer, adds);
        } else if response.secondary_clicked() {
            self.right_click(view, pointer);
        }
    }

    fn turn_wheel(&mut self, context: &Context, pointer: Pos2) {
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                    self.zoom(if delta.y > 0.0 { ZOOM_STEP } else { ZOOM_STEP.recip() }, pointer);
                }
                Event::MouseWheel { delta, .. } => self.pan(40.0 * delta),
                _ => {}
            }
        }
    }

    fn id_of(&self, target: &Target) -> Option<String> {
        match *target {
            Target::Card(card) | Target::Field { card, .. } => {
                Some(self.graph.diagram.cards[card].id.clone())
            }
            Target::Pin(end) => Some(self.graph.diagram.cards[end.card].id.clone()),
            Target::Comment(comment) => Some(self.graph.diagram.comments[comment].id.clone()),
            Target::Wire(_) | Target::Nothing => None,
        }
    }

    fn take_hold(&mut self, view: View, origin: Pos2, adds: bool) -> Gesture {
        let (target, point) = (self.target_at(view, origin), view.to_canvas(origin));
        if let Target::Pin(end) = target {
            return Gesture::Wire(Wiring::from(&self.graph.diagram, end));
        }
        let id = self.id_of(&target);
        if !adds && id.as_ref().is_none_or(|id| !self.graph.selection.contains(id)) {
            self.graph.select([]);
        }
        let Some(id) = id else {
            return Gesture::Box { start: point, kept: self.graph.selection.clone() };
        };
        self.graph.selection.insert(id);
        Gesture::Move { hold: point, places: self.graph.selected_places() }
    }

    fn drag(&mut self, response: &Response, pointer: Pos2) {
        if !matches!(self.gesture, Gesture::Pan | Gesture::None) {
            let beyond = self.canvas_area.shrink(EDGE).clamp(pointer) - pointer;
            self.pan(beyond.normalized() * EDGE_SPEED);
        }
        let point = Pos2::from(self.view().to_canvas(pointer));
        match &self.gesture {
            Gesture::Pan => {
                response.ctx.set_cursor_icon(CursorIcon::Move);
                self.pan(response.drag_delta());
            }
            Gesture::Move { hold, places } => {
                let by = point - Pos2::from(*hold);
                let moved = |(id, place): &(String, Point)| {
                    (id.clone(), self.snapped((Pos2::from(*place) + by).into()))
                };
                let moved: Vec<_> = places.iter().map(moved).collect();
                self.graph.shift(&moved);
            }
            Gesture::Box { start, kept } => {
                let within = self.ids_within(Rect::from_two_pos((*start).into(), point));
                self.graph.selection = within.chain(kept.iter().cloned()).collect();
            }
            Gesture::None | Gesture::Wire(_) | Gesture::Menu(..) => {}
        }
    }

    fn let_go(&mut self, pointer: Pos2) {
        match std::mem::replace(&mut self.gesture, Gesture::None) {
            Gesture::Move { places, .. } if places != self.graph.selected_places() => {
                self.commit_move()
            }
            Gesture::Wire(wiring) => self.drop_wire(&wiring, pointer),
            _ => {}
        }
    }

    pub(in crate::editor) fn abandon_gesture(&mut self) {
        match std::mem::replace(&mut self.gesture, Gesture::None) {
            Gesture::Move { places, .. } => self.graph.shift(&places),
            Gesture::None => self.graph.select([]),
            _ => {}
        }
    }

    fn click(&mut self, view: View, pointer: Pos2, adds: bool) {
        let target = self.target_at(view, pointer);
        match self.id_of(&target) {
            Some(id) if adds && !self.graph.selection.remove(&id) => {
                _ = self.graph.selection.insert(id)
            }
            _ if adds => {}
            id => self.graph.select(id),
        }
        match target {
            Target::Field { card, row, area } if !adds => {
                self.open_field(card, row, view.to_screen(area.min))
            }
            Target::Wire(wire) => self.graph.selected_wire = Some(wire),
            _ => {}
        }
    }

    fn double_click(&mut self, view: View, pointer: Pos2, adds: bool) {
        let target = self.target_at(view, pointer);
        // Two quick clicks on different things are two clicks.
        if adds || self.id_of(&target).is_none_or(|id| !self.graph.selection.contains(&id)) {
            return self.click(view, pointer, adds);
        }
        match target {
            Target::Card(card) => match self.callee(card) {
                Some(path) => self.open_file(&path),
                None => self.dialog = Some(Dialog::rename_node(&self.graph.diagram.cards[card].id)),
            },
            Target::Comment(comment) => self.edit_comment(comment),
            _ => self.click(view, pointer, adds),
        }
    }

    pub(super) fn edit_comment(&mut self, comment: usize) {
        let comment = &self.graph.diagram.comments[comment];
        self.dialog = Some(Dialog::prompt(Purpose::EditComment(comment.id.clone()), &comment.text));
    }

    fn right_click(&mut self, view: View, pointer: Pos2) {
        let target = self.target_at(view, pointer);
        if target == Target::Nothing {
            return self.open_palette(self.snapped(view.to_canvas(pointer)), None);
        }
        let id = self.id_of(&target);
        if id.as_ref().is_none_or(|id| !self.graph.selection.contains(id)) {
            self.graph.select(id);
        }
        self.gesture = Gesture::Menu(target, pointer, 0);
    }

    pub(super) fn paint_gesture(&self, brush: &Brush, context: &Context) {
        let pointer = context.pointer_latest_pos().unwrap_or_default();
        match &self.gesture {
            Gesture::Box { start, .. } => {
                let area = Rect::from_two_pos(brush.view.to_screen(*start), pointer);
                let (fill, stroke) =
                    (style::ACCENT.gamma_multiply(0.12), Stroke::new(1.0, style::ACCENT));
                brush.painter.rect(area, 2, fill, stroke, StrokeKind::Inside);
            }
            Gesture::Wire(wiring) => self.paint_wiring(brush, wiring, pointer),
            _ => {}
        }
        if let Some((end, to)) = self.palette.as_ref().and_then(|it| it.wire.zip(Some(it.place())))
        {
            brush.loose_wire(&self.graph, end, to, None);
        }
    }
}
