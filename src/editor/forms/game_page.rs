//! The Game page: every section of `game.json` that no other page shows.

use egui::{Align2, Frame, ScrollArea, Ui, vec2};

use super::{current, form, form_without, reveal};
use crate::base::words::capitalised;
use crate::editor::widgets::{broken_file, help_text, line, section, tool};
use crate::editor::{Command, Commands, GAME_FILE, Model, Page, style};
use crate::tools::form::{Field, Form, Shape};

const OF_OTHER_PAGES: [&str; 10] = [
    "sprites",
    "animations",
    "sounds",
    "fonts",
    "tilesets",
    "tilemaps",
    "objects",
    "scene",
    "scenes",
    "map",
];
const GENERAL: &str = "General";

/// Which part of the file a page has open.
#[derive(Default)]
pub struct Opened {
    pub at: Vec<String>,
    /// A click in the list takes effect after the form has been shown once more. A quick tap would
    /// otherwise drop what was being typed there.
    pub next: Option<Vec<String>>,
    needs_revealing: bool,
}

impl Opened {
    pub fn turn_to(&mut self, at: &[String]) {
        *self = Self { at: at.into(), next: None, needs_revealing: true };
    }

    /// Fills the middle of the window with a card that scrolls.
    pub fn show(&mut self, ui: &mut Ui, depth: usize, contents: impl FnOnce(&mut Ui)) {
        if std::mem::take(&mut self.needs_revealing) {
            reveal(ui.ctx(), &self.at);
        }
        let scroll = ScrollArea::vertical().id_salt(&self.at[..depth.min(self.at.len())]);
        scroll.auto_shrink(false).show(ui, |ui| {
            let card = Frame::NONE.fill(style::PANEL).corner_radius(8).inner_margin(14);
            card.outer_margin(12).show(ui, |ui| {
                ui.set_width(ui.available_width().min(860.0));
                contents(ui);
            });
        });
        if let Some(next) = self.next.take() {
            self.at = next;
        }
    }
}

/// A line of a list of parts, with a note at its right end, or else a mark if the part has problems.
pub fn part_line(
    ui: &mut Ui,
    text: &str,
    note: &str,
    worst: Option<bool>,
    is_open: bool,
) -> egui::Response {
    let response = line(ui, text, is_open);
    let end = response.rect.right_center() - vec2(8.0, 0.0);
    let (painter, font) = (ui.painter(), style::font(12.0, false));
    let note = painter.text(end, Align2::RIGHT_CENTER, note, font, style::DIM);
    if let Some(is_error) = worst {
        let color = if is_error { style::ERROR } else { style::WARNING };
        painter.circle_filled(note.left_center() - vec2(8.0, 0.0), 3.5, color);
    }
    response
}

#[derive(Default)]
pub struct GamePage(Opened);

/// What is too large to be a line among the general settings.
fn is_section(field: &Field) -> bool {
    field.shapes().iter().any(Shape::is_group) && !field.is_rare()
}

impl GamePage {
    fn open_section<'f>(&self, form: &'f Form) -> Option<&'f Field> {
        form.field(self.0.at.get(..1)?).filter(|field| is_section(field))
    }
}

impl Page for GamePage {
    fn title(&self) -> &'static str {
        "Game"
    }

    fn show_side(&mut self, ui: &mut Ui, model: Model, _: &mut Commands) {
        section(ui, GAME_FILE, |_| {});
        let Some(form) = current(ui.ctx(), model) else { return };
        let (sections, general): (Vec<_>, Vec<_>) =
            form.sections().iter().partition(|it| is_section(it));
        let open = self.open_section(&form).map(|field| &field.label);
        ScrollArea::vertical().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let own = form.problems(&[], false).map(|it| it.is_error());
            let worst = general.iter().filter_map(|it| form.worst(&it.at)).chain(own).max();
            if part_line(ui, GENERAL, "", worst, open.is_none()).clicked() {
                self.0.next = Some(Vec::new());
            }
            for field in sections.iter().filter(|it| !OF_OTHER_PAGES.contains(&it.label.as_str())) {
                let count = match (field.shape(), field.parts(&form).len()) {
                    (Shape::List(_) | Shape::Named(_), count @ 1..) => count.to_string(),
                    _ => String::new(),
                };
                let (title, is_open) = (capitalised(&field.label), open == Some(&field.label));
                if part_line(ui, &title, &count, form.worst(&field.at), is_open).clicked() {
                    self.0.next = Some(field.at.clone());
                }
            }
        });
    }

    fn show_middle(&mut self, ui: &mut Ui, model: Model, commands: &mut Commands) {
        let Some(whole) = current(ui.ctx(), model) else {
            return broken_file(ui, "the file does not hold a valid JSON object", GAME_FILE);
        };
        let open = self.open_section(&whole);
        self.0.show(ui, 1, |ui| {
            let Some(field) = open else {
                ui.heading(GENERAL);
                help_text(ui, "Dim values are defaults, which the file leaves out.");
                ui.add_space(4.0);
                let sections = whole.sections().iter().filter(|it| is_section(it));
                let sections = Vec::from_iter(sections.map(|it| it.label.as_str()));
                return form_without(ui, model, &[], &sections, commands);
            };
            ui.horizontal(|ui| {
                ui.heading(capitalised(&field.label));
                let help = "Take this section out of the file";
                if field.is_written
                    && matches!(field.shape(), Shape::Record(_))
                    && tool(ui, "Remove", help, true)
                {
                    commands.push(Command::Edit(field.delete(&whole)));
                }
            });
            help_text(ui, field.help());
            ui.add_space(4.0);
            form(ui, model, &[&field.label], commands);
        });
    }

    fn turn_to(&mut self, at: &[String], _: Model) -> bool {
        let is_own = at.first().is_none_or(|key| !OF_OTHER_PAGES.contains(&key.as_str()));
        is_own.then(|| self.0.turn_to(at)).is_some()
    }
}
