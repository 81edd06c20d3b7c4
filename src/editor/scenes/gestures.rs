//! Clicks and drags in the view.

use std::rc::Rc;

use egui::{CursorIcon, Key, Modifiers, PointerButton, Pos2, Rect, Response};

use super::overlay::{Handle, REACH, handles};
use super::{Prompt, Scenes, View};
use crate::base::vectors::{Vector, length, minus, plus};
use crate::editor::pointing::modifiers_of_click;
use crate::editor::{Command, Model};
use crate::tools::edit::List;
use crate::tools::stage::{Address, Change, Role, Selection, Snap, Stage, Subject, Template};

/// How fast the view pans while a drag is beyond its edge, in points a frame.
const EDGE_SPEED: f32 = 8.0;

#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    Pan,
    /// `kept` was selected before the drag, and stays selected.
    Box {
        start: Vector,
        kept: Selection,
    },
    /// An item is held by one of its handles, or else is being moved with the rest of the selection.
    Drag {
        item: usize,
        handle: Option<Handle>,
        start: Vector,
    },
}

/// A kind that follows the pointer until it is put down.
pub struct Placing {
    pub kind: String,
    /// If not, it was clicked, and each click in the view places one.
    pub is_dragged: bool,
    /// With one of the kind added, as the item at this index.
    stage: (Stage, usize),
}

impl Placing {
    pub fn new(stage: &Stage, kind: &str, is_dragged: bool) -> Result<Self, String> {
        stage.check_kind(kind)?;
        Ok(Self { kind: kind.into(), is_dragged, stage: stage.with_new(&stage.own_list()?, kind) })
    }

    pub fn again(self, stage: &Stage) -> Option<Self> {
        Self::new(stage, &self.kind, self.is_dragged).ok()
    }
}

impl Scenes {
    pub(super) fn snap(&self, stage: &Stage, modifiers: Modifiers) -> Option<Snap> {
        (self.options.snaps != modifiers.command).then(|| self.grid(stage))
    }

    fn show_changes(&mut self, stage: &Stage, changes: Vec<Change>) {
        if self.preview.as_ref().is_none_or(|(old, _)| *old != changes) {
            let changed = Rc::new(stage.changed(&changes));
            self.preview = Some((changes, changed));
        }
    }

    pub(super) fn interact(
        &mut self,
        response: &Response,
        view: &mut View,
        stage: &Rc<Stage>,
        model: Model,
    ) -> Option<Command> {
        let context = &response.ctx;
        let pointer = context.pointer_latest_pos().unwrap_or(Pos2::ZERO);
        if response.drag_started() {
            let origin = context.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let is_pan = !response.dragged_by(PointerButton::Primary)
                || context.input(|input| input.key_down(Key::Space));
            self.gesture = match &self.placing {
                _ if is_pan => Gesture::Pan,
                Some(_) => Gesture::None,
                None => self.begin(stage, *view, origin, modifiers_of_click(&response.ctx)),
            };
        }
        if (response.dragged() || response.drag_stopped())
            && let Err(cause) = self.drag(response, view, stage, pointer)
        {
            (self.gesture, self.preview) = (Gesture::None, None);
            return Some(Command::Fail(cause));
        }
        let ended = response.drag_stopped().then(|| std::mem::take(&mut self.gesture));
        if let Some(Gesture::Drag { .. }) = ended {
            return self.preview.take().map(|(changes, _)| Command::Edit(stage.edits(&changes)));
        }
        if self.placing.is_some() {
            return self.place(response, view.to_world(pointer), stage, ended);
        }
        if matches!(self.gesture, Gesture::None) {
            self.preview = None;
        }
        let (point, mut command) = (view.to_world(pointer), None);
        if response.clicked() || response.secondary_clicked() {
            let is_near = length(minus(point, self.clicked)) <= view.length(6.0);
            let is_double = is_near && (response.double_clicked() || response.triple_clicked());
            let hits = stage.pick(point, view.length(REACH), &self.selection);
            self.clicked = point;
            if is_double && !modifiers_of_click(&response.ctx).any() {
                command = self.open_at(stage, &hits);
            } else {
                self.click(response, stage, &hits);
            }
        }
        response.context_menu(|ui| command = self.show_menu(ui, stage, model));
        command
    }

    fn begin(&mut self, stage: &Stage, view: View, origin: Pos2, modifiers: Modifiers) -> Gesture {
        let start = view.to_world(origin);
        if let Some((item, handle)) = handles(stage, view, &self.selection).at(origin) {
            return Gesture::Drag { item, handle: Some(handle), start };
        }
        let hits = stage.pick(start, view.length(REACH), &self.selection);
        let is_selected = |at: &usize| self.selection.contains(&stage.items[*at].entry.address);
        let is_backdrop = |at: &usize| stage.is_backdrop(&stage.items[*at]);
        let (small, large): (Vec<usize>, _) = hits.iter().partition(|it| !is_backdrop(it));
        // A backdrop moves only once it is selected, or there would be nowhere to start a box.
        let is_loose = |at: &usize| {
            let item = &stage.items[*at];
            item.role == Role::Object && (is_selected(at) || item.is_location())
        };
        let held = small.iter().copied().find(is_selected).or(small.first().copied());
        let held = held.or_else(|| large.into_iter().find(is_loose));
        if !(modifiers.command || modifiers.shift || held.as_ref().is_some_and(is_selected)) {
            self.selection.clear();
        }
        let Some(item) = held else { return Gesture::Box { start, kept: self.selection.clone() } };
        self.selection.insert(stage.items[item].entry.address.clone());
        Gesture::Drag { item, handle: None, start }
    }

    fn drag(
        &mut self,
        response: &Response,
        view: &mut View,
        stage: &Stage,
        pointer: Pos2,
    ) -> Result<(), String> {
        if matches!(self.gesture, Gesture::Box { .. } | Gesture::Drag { .. }) {
            view.pan((view.area.clamp(pointer) - pointer).normalized() * EDGE_SPEED);
        }
        let (point, modifiers) = (view.to_world(pointer), modifiers_of_click(&response.ctx));
        let snap = self.snap(stage, modifiers);
        match self.gesture {
            Gesture::None => {}
            Gesture::Pan => {
                response.ctx.set_cursor_icon(CursorIcon::Move);
                view.pan(response.drag_delta());
            }
            Gesture::Box { start, ref kept } => {
                let area = view.region(Rect::from_two_pos(view.to_screen(start), pointer));
                self.selection = &stage.enclosed(area) | kept;
            }
            Gesture::Drag { item, handle, start } => {
                let way = minus(point, start);
                let changes = match handle {
                    None => {
                        let mut by = stage.snapped(item, way, snap, &self.selection);
                        if modifiers.shift {
                            by[usize::from(way[0].abs() > way[1].abs())] = 0.0;
                        }
                        stage.moved(&self.selection, by)
                    }
                    Some(Handle::Size(side)) => {
                        let to = plus(stage.items[item].outline.point(side), way);
                        stage.resized(item, side, to, snap, modifiers.shift)
                    }
                    Some(Handle::Turn) => {
                        stage.turned(item, [start, point], snap.map_or(1.0, |_| 15.0))
                    }
                };
                self.show_changes(stage, changes?);
            }
        }
        Ok(())
    }

    fn place(
        &mut self,
        response: &Response,
        point: Vector,
        stage: &Stage,
        ended: Option<Gesture>,
    ) -> Option<Command> {
        let placing = self.placing.take().filter(|_| !response.secondary_clicked())?;
        let ((with_new, at), is_inside) = (&placing.stage, response.contains_pointer());
        let (item, snap) =
            (&with_new.items[*at], self.snap(stage, modifiers_of_click(&response.ctx)));
        let by =
            with_new.snapped(*at, minus(point, item.transform.position), snap, &self.selection);
        if is_inside {
            let moved = with_new.moved(&[item.entry.address.clone()].into(), by);
            self.show_changes(with_new, moved.unwrap_or_default());
        } else {
            self.preview = None;
        }
        let is_over = placing.is_dragged && !response.ctx.input(|it| it.pointer.primary_down());
        let is_put = is_over || response.clicked() || matches!(ended, Some(Gesture::None));
        let command = (is_put && is_inside).then(|| self.add(with_new.placed(*at, by)));
        self.placing = (!is_over).then_some(placing);
        command
    }

    fn click(&mut self, response: &Response, stage: &Stage, hits: &[usize]) {
        let first = hits.first().map(|&at| &stage.items[at]).filter(|it| it.role == Role::Object);
        let (address, modifiers) =
            (first.map(|it| it.entry.address.clone()), modifiers_of_click(&response.ctx));
        let is_selected = |at: &usize| self.selection.contains(&stage.items[*at].entry.address);
        if response.secondary_clicked() && hits.iter().any(is_selected) {
            return;
        }
        if !(modifiers.command || modifiers.shift) {
            self.selection.clear();
        }
        match address {
            Some(address) => self.toggle(address),
            None if response.clicked() => {
                self.prompt = stage.vacancy(self.clicked).map(|(area, beside)| {
                    let template = beside.map_or(Template::Nothing, Template::Setup);
                    Prompt::new_place(&stage.layout, Some(area), template)
                })
            }
            None => {}
        }
    }

    pub(super) fn toggle(&mut self, address: Address) {
        if !self.selection.remove(&address) {
            self.selection.insert(address);
        }
    }

    /// A double-click opens the next room, if it is on that.
    fn open_at(&mut self, stage: &Stage, hits: &[usize]) -> Option<Command> {
        let is_there = |at: &usize| {
            let item = &stage.items[*at];
            item.is_location() && item.outline.bounds().contains(self.clicked)
        };
        let small = hits.iter().copied().find(|&at| !stage.is_backdrop(&stage.items[at]));
        let tiled = hits.iter().copied().find(|&at| stage.items[at].transform.tilemap.is_some());
        let location = (0..stage.items.len()).find(is_there);
        let at = match stage.subject {
            Subject::Map => location,
            _ => small.or(tiled).or(hits.first().copied()).or(location),
        };
        self.open_item(stage, at?)
    }

    /// Opens a location, or else an object's tilemap, its children or its kind.
    pub(super) fn open_item(&mut self, stage: &Stage, at: usize) -> Option<Command> {
        let (item, kind) = (&stage.items[at], &stage.items[at].entry.kind);
        let has_children = !stage.layout.list(&List::Contents(kind.clone())).is_empty();
        match (&item.entry.address, &item.transform.tilemap) {
            (Address::Entry(List::Locations, index), _) if item.role != Role::Subject => {
                self.open(Subject::Location(*index))
            }
            (_, Some(tilemap)) => return Some(Command::show(&["tilemaps", &tilemap.name])),
            _ if item.role != Role::Object || !stage.layout.has_kind(kind) => {}
            _ if has_children => self.open(stage.layout.subject_for(kind)),
            _ => return Some(Command::show(&["objects", kind])),
        }
        None
    }
}
