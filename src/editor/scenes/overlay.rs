//! What is painted under and over the game's own picture of a stage.

use egui::epaint::EllipseShape;
use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2,
};

use super::View;
use crate::base::Region;
use crate::base::vectors::Vector;
use crate::editor::style;
use crate::tools::draw::theme;
use crate::tools::stage::{Address, Item, Outline, Role, Selection, Snap, Stage, Subject};
use crate::world::Collider;

/// How near the pointer must come to something small, in points.
pub const REACH: f32 = 5.0;
/// Names are left off when more pins than this are in view.
const MOST_LABELS: usize = 60;
/// More outlines than this would hide the picture, and slow each frame.
const MOST_OUTLINES: usize = 3000;
const LABEL_PADDING: Vec2 = vec2(8.0, 2.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// A corner or a side, as in [`Outline::point`].
    Size(Vector),
    Turn,
}

/// An item's handles, and where they are.
#[derive(Default)]
pub struct Handles(usize, Vec<(Handle, Pos2)>);

impl Handles {
    pub fn at(&self, pointer: Pos2) -> Option<(usize, Handle)> {
        let near = self.1.iter().find(|(_, point)| point.distance(pointer) <= REACH + 1.5);
        near.map(|&(handle, _)| (self.0, handle))
    }
}

/// Only an object that is selected by itself has any.
pub fn handles(stage: &Stage, view: View, selection: &Selection) -> Handles {
    let only =
        selection.first().filter(|it| selection.len() == 1 && matches!(it, Address::Entry(..)));
    let Some(at) = only.and_then(|address| stage.find(address)) else { return Handles::default() };
    let item = &stage.items[at];
    let is_fixed =
        item.role != Role::Object || item.is_location() || item.transform.tilemap.is_some();
    if is_fixed || !item.outline.has_area() {
        return Handles::default();
    }
    // They stand off from a small object, so that it can still be dragged.
    let size = item.outline.size.map(|side| (side + view.length(6.0)).max(view.length(20.0)));
    let outline = Outline { size, ..item.outline };
    let has_room = |side: &Vector| {
        *side != [0.0; 2] && (0..2).all(|it| side[it] != 0.0 || size[it] > view.length(36.0))
    };
    let sides = [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| [x, y]));
    let sizes = sides.filter(has_room).map(|side| (Handle::Size(side), side));
    let all = sizes.chain([(Handle::Turn, [0.0, -1.0 - view.length(36.0) / size[1]])]);
    Handles(at, all.map(|(handle, side)| (handle, view.to_screen(outline.point(side)))).collect())
}

pub struct Overlay<'a> {
    pub painter: Painter,
    pub view: View,
    pub stage: &'a Stage,
}

impl Overlay<'_> {
    fn in_view(&self) -> impl Iterator<Item = &Item> {
        let seen = self.view.region(self.view.area.expand(20.0));
        let is_seen = move |item: &&Item| {
            let reach = item.outline.size[0] + item.outline.size[1] + 1.0;
            Region::around(item.outline.center, [reach; 2]).overlaps(seen)
        };
        self.stage.items.iter().filter(is_seen)
    }

    fn locations(&self) -> impl Iterator<Item = (&Item, Rect)> {
        let locations = self.in_view().filter(|item| item.is_location());
        locations.map(|item| (item, self.view.rect(item.outline.bounds())))
    }

    /// What the player can come to see, of a scene or a location.
    fn lit(&self) -> Option<Rect> {
        self.stage.screen.map(|_| self.view.rect(self.stage.extent()))
    }

    pub fn paint_background(&self) {
        let color = style::paint(self.stage.layout.catalog.screen.background).to_opaque();
        let whole = matches!(self.stage.subject, Subject::Kind(_)).then_some(self.view.area);
        for area in self.locations().map(|(_, area)| area).chain(self.lit()).chain(whole) {
            self.painter.rect_filled(area, 0, color);
        }
    }

    /// Dims what is out of sight, and marks the edges of the screen and of locations.
    pub fn paint_edges(&self) {
        let line = |area, color| {
            self.painter.rect_stroke(area, 0, Stroke::new(1.0, color), StrokeKind::Outside)
        };
        if let Some(lit) = self.lit() {
            let (veil, all) =
                (style::paint(theme::BACKGROUND).gamma_multiply(0.62), self.view.area);
            let middle = Rect::from_x_y_ranges(all.x_range(), lit.y_range());
            let beside = [middle.with_max_x(lit.left()), middle.with_min_x(lit.right())];
            for part in
                beside.into_iter().chain([all.with_max_y(lit.top()), all.with_min_y(lit.bottom())])
            {
                self.painter.rect_filled(part, 0, veil);
            }
        }
        for (item, area) in self.locations() {
            line(area, style::DIM.gamma_multiply(0.6));
            let is_named =
                item.role == Role::Object || matches!(self.stage.subject, Subject::Location(_));
            let seen = area.intersect(self.view.area);
            if is_named && item.role != Role::Subject && seen.width() > 40.0 && seen.height() > 24.0
            {
                let is_first = matches!(item.entry.address, Address::Entry(_, 0));
                let name =
                    format!("{}{}", item.entry.title(), if is_first { " (start)" } else { "" });
                let inside = Overlay { painter: self.painter.with_clip_rect(seen), ..*self };
                inside.paint_label(
                    seen.left_top() + vec2(3.0, 3.0),
                    Align2::LEFT_TOP,
                    &name,
                    style::TEXT,
                );
            }
        }
        if let Some(window) = self.stage.window {
            self.paint_dashes(&window.into(), style::TEXT.gamma_multiply(0.5));
        }
        if let Some(screen) = self.stage.screen {
            let (area, words) =
                (self.view.rect(screen), format!("Screen, {} × {}", screen.width, screen.height));
            line(area, style::TEXT.gamma_multiply(0.8));
            let corner = area.left_top() - vec2(0.0, 4.0);
            self.painter.text(
                corner,
                Align2::LEFT_BOTTOM,
                words,
                style::font(11.0, false),
                style::DIM,
            );
        }
        if let Subject::Kind(_) = self.stage.subject {
            let (origin, stroke) =
                (self.view.to_screen([0.0; 2]), Stroke::new(1.0, style::DIM.gamma_multiply(0.4)));
            self.painter.hline(self.view.area.x_range(), origin.y, stroke);
            self.painter.vline(origin.x, self.view.area.y_range(), stroke);
        }
    }

    pub fn paint_grid(&self, Snap { corner, step, .. }: Snap) {
        let (gap, area) = ((step * self.view.camera.zoom) as f32, self.view.area);
        let (start, stroke) =
            (self.view.to_world(area.min), Stroke::new(1.0, Color32::from_white_alpha(14)));
        let first = [0, 1].map(|it| corner[it] + ((start[it] - corner[it]) / step).ceil() * step);
        let first = self.view.to_screen(first);
        let count = if gap < 6.0 { 0 } else { (area.size().max_elem() / gap) as u32 + 1 };
        for along in (0..count).map(|line| line as f32 * gap) {
            self.painter.vline(first.x + along, area.y_range(), stroke);
            self.painter.hline(area.x_range(), first.y + along, stroke);
        }
    }

    fn corners(&self, outline: &Outline) -> Vec<Pos2> {
        outline.corners().map(|corner| self.view.to_screen(corner)).into()
    }

    fn paint_outline(&self, outline: &Outline, width: f32, color: Color32) {
        self.painter.add(Shape::closed_line(self.corners(outline), Stroke::new(width, color)));
    }

    fn paint_dashes(&self, outline: &Outline, color: Color32) {
        let mut corners = self.corners(outline);
        corners.push(corners[0]);
        // A huge outline would otherwise have a huge number of dashes.
        let dash = (corners[0].distance(corners[2]) / 400.0).max(4.0);
        self.painter.extend(Shape::dashed_line(&corners, Stroke::new(1.0, color), dash, dash));
    }

    pub fn paint_colliders(&self) {
        let color = style::GOOD.gamma_multiply(0.8);
        for item in self.in_view().filter(|item| item.role != Role::Scenery).take(MOST_OUTLINES) {
            let Some(outline) = Outline::of_collider(&item.transform) else { continue };
            if item.transform.collider == Collider::Circle {
                let radius = Vec2::splat((outline.size[0] * self.view.camera.zoom / 2.0) as f32);
                self.painter.add(EllipseShape::stroke(
                    self.view.to_screen(outline.center),
                    radius,
                    (1.0, color),
                ));
            } else {
                self.paint_outline(&outline, 1.0, color);
            }
        }
    }

    /// Stands in for markers, and for objects that are hidden or draw nothing.
    pub fn paint_pins(&self) {
        let pinned = Vec::from_iter(self.in_view().filter(|it| it.needs_pin()).take(MOST_OUTLINES));
        let mut labels = Vec::new();
        for item in &pinned {
            let color = match self.stage.layout.has_kind(&item.entry.kind) {
                _ if item.is_marker() => style::LIVE,
                true => style::EXPRESSION,
                false => style::ERROR,
            };
            if item.outline.has_area() {
                self.paint_dashes(&item.outline, color.gamma_multiply(0.5));
            }
            let at = self.view.to_screen(item.transform.position);
            let diamond = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + 6.0 * way);
            self.painter.add(Shape::convex_polygon(diamond.into(), color, (1.0, Color32::BLACK)));
            if pinned.len() <= MOST_LABELS {
                labels.push((at, item.entry.title(), color));
            }
        }
        // Going from the top, each name moves down past those that it would cover.
        labels.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let mut taken = Vec::<Rect>::new();
        for (at, name, color) in labels {
            let words = self.painter.layout_no_wrap(name.into(), style::font(11.5, false), color);
            let size = words.size() + LABEL_PADDING;
            let left = (at.x + 8.0).min(self.view.area.right() - size.x);
            let mut area = Rect::from_min_size(Pos2::new(left, at.y + 6.0), size);
            while let Some(other) = taken.iter().find(|other| other.intersects(area)) {
                area = Rect::from_min_size(Pos2::new(left, other.bottom() + 1.0), size);
            }
            self.paint_label(area.min, Align2::LEFT_TOP, name, color);
            taken.push(area);
        }
    }

    fn paint_highlight(&self, item: &Item, width: f32, color: Color32) {
        if item.outline.has_area() {
            self.paint_outline(&item.outline, width, color);
        }
        if item.needs_pin() {
            self.painter.circle_stroke(
                self.view.to_screen(item.transform.position),
                9.0,
                (width, color),
            );
        }
    }

    pub fn paint_selection(&self, selection: &Selection) {
        let is_selected =
            |item: &Item| item.role == Role::Object && selection.contains(&item.entry.address);
        for item in self.in_view().filter(|_| !selection.is_empty()) {
            if is_selected(item) {
                self.paint_highlight(item, 1.5, style::ACCENT);
            }
            let parent = item.parent.map(|at| &self.stage.items[at]);
            if let Some(parent) = parent.filter(|parent| is_selected(parent) || is_selected(item)) {
                let ends = [parent, item].map(|it| self.view.to_screen(it.transform.position));
                self.painter.line_segment(ends, (1.0, style::ACCENT.gamma_multiply(0.7)));
                self.painter.circle_filled(ends[1], 2.5, style::ACCENT);
            }
        }
        for (handle, at) in handles(self.stage, self.view, selection).1 {
            let (area, radius) = if handle == Handle::Turn { (9.0, 5) } else { (7.0, 1) };
            let area = Rect::from_center_size(at, Vec2::splat(area));
            style::paint_outlined(&self.painter, area, radius, Color32::WHITE, style::ACCENT);
        }
    }

    /// Shows what a click or a drag would take hold of.
    pub fn paint_hover(&self, pointer: Pos2, selection: &Selection) {
        let (stage, point) = (self.stage, self.view.to_world(pointer));
        if let Some((at, handle)) = handles(stage, self.view, selection).at(pointer) {
            use CursorIcon::{Alias, ResizeHorizontal, ResizeNeSw, ResizeNwSe, ResizeVertical};
            let way = pointer - self.view.to_screen(stage.items[at].outline.center);
            let cursor = match handle {
                Handle::Turn => Alias,
                Handle::Size([x, y]) if x * y == 0.0 && way.x.abs() > way.y.abs() => {
                    ResizeHorizontal
                }
                Handle::Size([x, y]) if x * y == 0.0 => ResizeVertical,
                Handle::Size(_) if way.x * way.y > 0.0 => ResizeNwSe,
                Handle::Size(_) => ResizeNeSw,
            };
            self.painter.ctx().set_cursor_icon(cursor);
        } else if let Some(&at) = stage.pick(point, self.view.length(REACH), selection).first() {
            if stage.items[at].role == Role::Object {
                self.paint_highlight(&stage.items[at], 1.0, style::ACCENT.gamma_multiply(0.7));
            }
        } else if let Some((area, _)) = stage.vacancy(point) {
            let middle = self.view.rect(area).center();
            self.paint_dashes(&area.into(), style::ACCENT);
            self.painter.text(
                middle,
                Align2::CENTER_CENTER,
                "+ Add",
                style::font(13.0, true),
                style::ACCENT,
            );
        }
    }

    pub fn paint_box(&self, start: Vector, end: Pos2) {
        let area = Rect::from_two_pos(self.view.to_screen(start), end);
        style::paint_outlined(
            &self.painter,
            area,
            2,
            style::ACCENT.gamma_multiply(0.12),
            style::ACCENT,
        );
    }

    /// Words on a dark ground, so that they can be read over any picture.
    pub fn paint_label(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        let room = self.view.area.width() - 24.0;
        let galley = self.painter.layout(text.into(), style::font(11.5, false), color, room);
        let area = anchor.anchor_size(at, galley.size() + LABEL_PADDING);
        self.painter.rect_filled(area, 3, Color32::from_black_alpha(170));
        self.painter.galley(area.min + LABEL_PADDING / 2.0, galley, color);
    }
}
