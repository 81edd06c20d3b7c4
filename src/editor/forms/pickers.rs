//! The popups that choose a name, a key, a colour or a type.

use std::sync::Arc;

use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::Hsva;
use egui::{
    Color32, Event, Id, Popup, PopupCloseBehavior, Rect, Response, RichText, ScrollArea, Sense,
    Stroke, TextEdit, Ui, vec2,
};
use serde_json::Value;

use super::View;
use crate::base::{Color, Device, Key, Sprite, Type};
use crate::editor::assets::pictures;
use crate::editor::widgets::{LINE_HEIGHT, Tip, bold, help_text, line, section};
use crate::editor::{Project, style};
use crate::platform::window::toolkit::{is_function_key, pressed_key};
use crate::tools::form::{Form, Shape, shown};

/// A longer list has a box that filters it.
const MOST_UNFILTERED: usize = 10;

/// A button as wide as there is room for, which opens a list.
pub fn choice_button(ui: &mut Ui, text: &str, color: Color32, sprite: Option<&Sprite>) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::click());
    let (painter, look) = (ui.painter(), ui.style().interact(&response));
    painter.rect_filled(area, 4, look.weak_bg_fill);
    let mut left = area.left_center() + vec2(5.0, 0.0);
    if let Some(sprite) = sprite {
        let frame = Rect::from_center_size(left + vec2(8.0, 0.0), vec2(18.0, 18.0));
        pictures::paint_frame(painter, sprite, 0, frame);
        left.x += 22.0;
    }
    let (cut, room) = (Some(egui::TextWrapMode::Truncate), area.right() - left.x - 14.0);
    let galley = egui::WidgetText::from(text).into_galley(ui, cut, room, egui::TextStyle::Body);
    painter.galley_with_override_text_color(left - vec2(0.0, galley.size().y / 2.0), galley, color);
    let arrow =
        [(-12.0, -2.0), (-5.0, -2.0), (-8.5, 2.5)].map(|(x, y)| area.right_center() + vec2(x, y));
    painter.add(egui::Shape::convex_polygon(arrow.into(), style::DIM, Stroke::NONE));
    response
}

/// Shows a button's popup while it is open, with some state that is made when it opens. An answer closes it.
fn popup<S: Clone + Send + Sync + 'static, R>(
    (button, id): (&Response, Id),
    start: impl FnOnce() -> S,
    show: impl FnOnce(&mut Ui, &mut S) -> Option<R>,
) -> Option<R> {
    let popup = Popup::menu(button).id(id).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        let kept = ui.data(|data| data.get_temp::<S>(id)).filter(|_| !button.clicked());
        let mut state = kept.unwrap_or_else(start);
        let answer = show(ui, &mut state).inspect(|_| ui.close());
        ui.data_mut(|data| data.insert_temp(id, state));
        answer
    });
    shown?.inner
}

impl View<'_> {
    pub(super) fn pick(
        &self,
        button: &Response,
        id: Id,
        shape: &Shape,
        current: Option<&Value>,
    ) -> Option<Value> {
        if *shape == Shape::Key {
            return popup((button, id), || (), |ui, ()| keys(ui, current))
                .map(|it| it.to_string().into());
        }
        // Listing files reads the disk, so it is done once.
        let start = || (Arc::new(self.form.choices(shape)), String::new());
        popup((button, id), start, |ui, (choices, filter)| {
            ui.set_width(button.rect.width().clamp(210.0, 340.0));
            self.list(ui, shape, choices, filter, current)
        })
    }

    fn list(
        &self,
        ui: &mut Ui,
        shape: &Shape,
        choices: &[(Value, &str)],
        filter: &mut String,
        current: Option<&Value>,
    ) -> Option<Value> {
        let is_file = matches!(shape, Shape::File { .. });
        let mut is_entered = false;
        if choices.len() > MOST_UNFILTERED || is_file {
            let hint = if is_file { "Filter, or type a path" } else { "Filter" };
            let edit = TextEdit::singleline(filter).hint_text(hint).desired_width(f32::INFINITY);
            is_entered = crate::editor::widgets::take_key(ui.ctx(), egui::Key::Enter);
            ui.add(edit.margin(vec2(4.0, 3.0))).request_focus();
        }
        let wanted = filter.trim().to_lowercase();
        let is_wanted = |(value, _): &&(Value, &str)| shown(value).to_lowercase().contains(&wanted);
        let none = if let Shape::Name { none: Some(none), .. } = shape {
            Some((none.clone(), ""))
        } else {
            None
        };
        let found = Vec::from_iter(none.iter().chain(choices).filter(is_wanted));
        if is_entered && !wanted.is_empty() {
            let typed = is_file.then(|| filter.trim().into());
            return found.first().map(|(value, _)| value.clone()).or(typed);
        }
        if choices.is_empty() {
            help_text(ui, "The game has none to choose from yet.");
        }
        let height = if shape.names_sprites() { 36.0 } else { LINE_HEIGHT };
        let mut chosen = None;
        ui.spacing_mut().item_spacing.y = 1.0;
        let tallest = (found.len() as f32 * (height + 1.0)).min(320.0);
        let scroll = ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest);
        scroll.show_rows(ui, height, found.len(), |ui, rows| {
            for (value, help) in &found[rows] {
                let text = if *value == "" { "none".into() } else { shown(value) };
                let response = ui.horizontal(|ui| {
                    if shape.names_sprites() {
                        let (_, area) = ui.allocate_space(vec2(height, height));
                        let sprite = pictures::sprite(&self.model.project.analysis.catalog, &text);
                        sprite.inspect(|it| pictures::paint_frame(ui.painter(), it, 0, area));
                        let picture =
                            ui.interact(area, ui.unique_id().with("picture"), Sense::click());
                        return line(ui, text, current == Some(value)) | picture;
                    }
                    line(ui, text, current == Some(value))
                });
                chosen =
                    chosen.take().or(response.inner.tip(help).clicked().then(|| value.clone()));
            }
        });
        chosen
    }
}

fn keys(ui: &mut Ui, current: Option<&Value>) -> Option<Key> {
    let pressed = |event: &Event| match *event {
        Event::Key { key: egui::Key::Escape, .. } => None,
        Event::Key { key, pressed: true, .. } if is_function_key(key) => Key::named(key.name()),
        Event::Key {
            key: egui::Key::ControlLeft | egui::Key::ControlRight, pressed: true, ..
        } => Key::named("Control"),
        Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            pressed_key(key, physical_key.unwrap_or(key), modifiers)
        }
        _ => None,
    };
    let mut chosen = ui.input(|input| input.events.iter().find_map(pressed));
    let current = current.and_then(Value::as_str).and_then(Key::named);
    ui.set_width(500.0);
    ui.label(bold("Press a key, or choose one"));
    let devices = [
        (Device::Keyboard, "Keyboard"),
        (Device::Pointer, "Pointer"),
        (Device::Gamepad, "Gamepad"),
    ];
    for (device, title) in devices {
        section(ui, title, |_| {});
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            ui.spacing_mut().button_padding.x = 5.0;
            for key in (0..Key::NAMES.len()).map(Key::numbered).filter(|it| it.device() == device) {
                if ui.selectable_label(current == Some(key), key.to_string()).clicked() {
                    chosen = Some(key);
                }
            }
        });
    }
    chosen
}

fn swatch(ui: &mut Ui, color: Option<Color>, size: f32) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(size, size), Sense::click());
    color.inspect(|color| show_color_at(ui.painter(), style::paint(*color), area.shrink(1.0)));
    let line = if response.hovered() { style::TEXT } else { style::DIM.gamma_multiply(0.6) };
    style::paint_outlined(ui.painter(), area, 3, Color32::TRANSPARENT, line);
    response
}

/// Gives a colour when a drag in the picker ends, so that each is one step to undo.
pub fn color_picker(ui: &mut Ui, id: Id, written: Option<&str>, form: &Form) -> Option<Color> {
    let (current, mut dragged) = (written.and_then(Color::parse), None);
    let start = || (Hsva::from_srgba_unmultiplied(current.unwrap_or(Color::WHITE).0), false);
    let known = popup((&swatch(ui, current, 22.0), id), start, |ui, (mixed, is_changed)| {
        ui.set_width(260.0);
        ui.spacing_mut().slider_width = 260.0;
        *is_changed |= color_picker_hsva_2d(ui, mixed, Alpha::OnlyBlend);
        let is_busy =
            ui.input(|input| input.pointer.any_down()) || ui.ctx().egui_wants_keyboard_input();
        if !is_busy && std::mem::take(is_changed) {
            dragged = Some(Color(mixed.to_srgba_unmultiplied()));
        }
        section(ui, "In this game", |_| {});
        let used = ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            let is_clicked =
                |color: &&Color| swatch(ui, Some(**color), 18.0).tip(&color.to_string()).clicked();
            Vec::from_iter(form.colors().iter().filter(is_clicked).copied()).pop()
        });
        used.inner
    });
    known.or(dragged)
}

/// A list or a map is chosen from the outside in, so types nest to any depth.
pub fn type_picker(ui: &mut Ui, id: Id, current: &str, project: &Project) -> Option<String> {
    let button = choice_button(ui, current, ui.visuals().text_color(), None).tip(current);
    popup((&button, id), String::new, |ui, opened| {
        ui.set_width(200.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        let closed = |start: &str, inner: &str| {
            format!("{start}{inner}{}", ">".repeat(start.matches('<').count()))
        };
        let (mut openings, mut types) = (Vec::new(), Vec::new());
        if opened.ends_with("map<") {
            openings.extend(Type::KEYS.map(|key| format!("{opened}{key}, ")));
        } else {
            openings.extend(["list<", "map<"].map(|holder| format!("{opened}{holder}")));
            types.extend(Type::NAMED.iter().map(|(name, _)| *name));
            types
                .extend(project.analysis.catalog.structures.names().filter(|it| !it.contains(':')));
        }
        if !opened.is_empty() {
            ui.label(bold(closed(opened, "…")));
        }
        let (mut chosen, height) = (None, 16.0 * (LINE_HEIGHT + 1.0));
        ScrollArea::vertical().max_height(height + 60.0).min_scrolled_height(height).show(
            ui,
            |ui| {
                for opening in openings {
                    if line(ui, RichText::new(closed(&opening, "…")).color(style::ACCENT), false)
                        .clicked()
                    {
                        *opened = opening;
                    }
                }
                for ty in types {
                    if line(ui, ty, closed(opened, ty) == current).clicked() {
                        chosen = Some(closed(opened, ty));
                    }
                }
            },
        );
        chosen
    })
}
