//! Small pieces that several panels are made of.

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align, Button, Color32, Context, FontId, Id, Key, Label, Layout, Modifiers, Response, RichText,
    Sense, TextEdit, TextFormat, Ui, vec2,
};

use super::style;
use crate::base::words::capitalised;

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(style::font(13.0, true)).color(style::TEXT)
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(style::DIM)
}

/// Text in which whatever stands between backticks is shown as code.
pub fn marked(text: &str, size: f32, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    append_marked(&mut job, text, size, color);
    job
}

pub fn append_marked(job: &mut LayoutJob, text: &str, size: f32, color: Color32) {
    let pieces = Vec::from_iter(text.split('`'));
    for (at, piece) in pieces.iter().enumerate() {
        let mut format = TextFormat::simple(style::font(size, false), color);
        format.valign = Align::Center;
        match (at % 2 == 1, at + 1 == pieces.len()) {
            (true, true) => job.append("`", 0.0, format.clone()),
            (true, false) => {
                format.font_id = FontId::monospace(size - 1.0);
                format.color = color.lerp_to_gamma(style::TEXT, 0.4);
            }
            (false, _) => {}
        }
        job.append(piece, 0.0, format);
    }
}

pub trait Tip {
    /// Adds a tooltip of [`marked`] text, unless that is empty.
    fn tip(self, help: &str) -> Self;
}

impl Tip for Response {
    fn tip(self, help: &str) -> Self {
        let show = |ui: &mut Ui| {
            ui.set_max_width(380.0);
            ui.label(marked(help, 13.0, ui.visuals().text_color()));
        };
        if help.is_empty() { self } else { self.on_hover_ui(show).on_disabled_hover_ui(show) }
    }
}

pub fn help_text(ui: &mut Ui, text: &str) {
    ui.label(marked(text, 12.0, style::DIM));
}

pub fn caution(ui: &mut Ui, text: &str) {
    ui.label(marked(text, 12.0, style::WARNING));
}

pub fn error_text(message: &str) -> LayoutJob {
    marked(&capitalised(message), 13.0, style::ERROR)
}

/// Fills the page of a file that cannot be shown.
pub fn broken_file(ui: &mut Ui, cause: &str, path: &str) {
    let text = format!("{cause}\n\nFix {path} in a text editor. It is reloaded when you save it.");
    ui.centered_and_justified(|ui| ui.label(error_text(&text)));
}

pub const ICON_WIDTH: f32 = 18.0;

pub fn icon_button(ui: &mut Ui, icon: &str, help: &str) -> bool {
    ui.add(Button::new(icon).frame(false).min_size(vec2(ICON_WIDTH, 18.0))).tip(help).clicked()
}

/// A heading, with whatever `right` adds at its right end.
pub fn section<R>(ui: &mut Ui, title: &str, right: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(4.0);
    let heading =
        RichText::new(title.to_uppercase()).font(style::font(11.0, true)).color(style::DIM);
    let row = ui.horizontal(|ui| {
        ui.label(heading);
        ui.with_layout(Layout::right_to_left(Align::Center), right).inner
    });
    row.inner
}

pub const LINE_HEIGHT: f32 = 21.0;

/// A line as wide as there is room for, cut short if need be, that can be clicked.
pub fn line(ui: &mut Ui, text: impl Into<egui::WidgetText>, is_chosen: bool) -> Response {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::click());
    if ui.is_rect_visible(area) {
        let hovered = response.hovered().then_some(ui.visuals().widgets.inactive.bg_fill);
        let fill = is_chosen.then_some(ui.visuals().selection.bg_fill).or(hovered);
        ui.painter().rect_filled(area, 4, fill.unwrap_or(Color32::TRANSPARENT));
        let cut = Some(egui::TextWrapMode::Truncate);
        let galley = text.into().into_galley(ui, cut, area.width() - 12.0, egui::TextStyle::Body);
        let corner = area.left_center() + vec2(6.0, -galley.size().y / 2.0);
        let color = if is_chosen { style::TEXT } else { ui.visuals().text_color() };
        ui.painter().galley(corner, galley, color);
    }
    response
}

/// A [`line`] in several colours.
pub fn tinted_line(ui: &mut Ui, parts: &[(&str, Color32)]) -> Response {
    line(ui, tinted(parts), false)
}

/// Text in several colours, for a [`line`].
pub fn tinted(parts: &[(&str, Color32)]) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (text, color) in parts.iter().filter(|(text, _)| !text.is_empty()) {
        let gap = if job.is_empty() { 0.0 } else { 8.0 };
        job.append(text, gap, TextFormat::simple(style::font(13.0, false), *color));
    }
    job
}

/// A label that is exactly `width` wide.
pub fn caption(ui: &mut Ui, text: impl Into<egui::WidgetText>, width: f32) -> Response {
    let layout = Layout::left_to_right(Align::Center);
    let cell = ui.allocate_ui_with_layout(vec2(width, 20.0), layout, |ui| {
        ui.set_width(width);
        ui.add(Label::new(text).truncate().sense(Sense::click()))
    });
    cell.inner
}

/// One line of exactly `width`, which what is added to it cannot widen.
pub fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, area) = ui.allocate_space(vec2(width, 22.0));
    let layout = Layout::left_to_right(Align::Center);
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout)))
}

pub fn select(context: &Context, id: Id, characters: std::ops::Range<usize>) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    let [start, end] = [characters.start, characters.end].map(CCursor::new);
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    state.store(context, id);
}

/// Focuses a text box, and selects all of its text.
pub fn focus(context: &Context, id: Id, text: &str) {
    context.memory_mut(|memory| memory.request_focus(id));
    select(context, id, 0..text.chars().count());
}

pub fn take_key(context: &Context, key: Key) -> bool {
    context.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Moves the selection in a list of `count` items by the arrow keys. Returns whether one was pressed.
pub fn select_with_arrows(context: &Context, chosen: &mut Option<usize>, count: usize) -> bool {
    let (is_down, is_up) = (take_key(context, Key::ArrowDown), take_key(context, Key::ArrowUp));
    let last = count.checked_sub(1);
    *chosen = match *chosen {
        None if is_down => last.map(|_| 0),
        Some(at) if is_down => last.map(|last| last.min(at + 1)),
        Some(at) if is_up => last.map(|_| at.saturating_sub(1)),
        other => other.filter(|&at| at < count),
    };
    is_down || is_up
}

/// The seconds after which typed prose is committed as an edit, and so backed up.
const PROSE_DELAY: f64 = 2.0;

/// The state of an [`Entry`] while it has focus.
#[derive(Clone)]
struct Typing {
    text: String,
    /// What Escape restores, once part of the text has been committed.
    original: Option<String>,
    /// The time of the first change that has not been committed.
    since: Option<f64>,
}

/// A text box that returns its text when it loses focus, unless Escape was pressed. Prose takes
/// long to write, so it is also returned every few seconds.
pub struct Entry<'a> {
    current: &'a str,
    hint: &'a str,
    width: f32,
    is_prose: bool,
    color: Option<Color32>,
}

impl<'a> Entry<'a> {
    pub fn new(current: &'a str, hint: &'a str, width: f32) -> Self {
        Self { current, hint, width, is_prose: false, color: None }
    }

    pub fn colored(self, color: impl Into<Option<Color32>>) -> Self {
        Self { color: color.into(), ..self }
    }

    pub fn prose(current: &'a str, hint: &'a str) -> Self {
        Self { is_prose: true, ..Self::new(current, hint, f32::INFINITY) }
    }

    /// What is in the box with this key while it is being typed in.
    pub fn typed(ui: &Ui, key: impl egui::AsIdSalt) -> Option<String> {
        ui.data(|data| data.get_temp(Id::unique(key))).map(|typing: Typing| typing.text)
    }

    pub fn show(self, ui: &mut Ui, key: impl egui::AsIdSalt) -> Option<String> {
        let id = Id::unique(key);
        let typing: Option<Typing> = ui.data(|data| data.get_temp(id));
        ui.data_mut(|data| data.remove::<Typing>(id));
        let was_typing = typing.is_some();
        let untouched = || Typing { text: self.current.into(), original: None, since: None };
        let Typing { mut text, mut original, since } = typing.unwrap_or_else(untouched);
        let edit = match self.is_prose {
            true => TextEdit::multiline(&mut text).desired_rows(2),
            false => TextEdit::singleline(&mut text),
        };
        let edit = edit.id(id).hint_text(self.hint).desired_width(self.width);
        let color = self.color.filter(|_| !was_typing);
        let response = ui.add(edit.text_color_opt(color).margin(vec2(4.0, 3.0)));
        // egui would wait for the click to end, and by then that may have taken this box away.
        if was_typing && is_pressed_outside(ui.ctx(), response.rect) {
            response.surrender_focus();
        }
        // The response's own answer is also false while another window is in front.
        if ui.memory(|memory| memory.has_focus(id)) {
            if !was_typing && !self.is_prose {
                select(ui.ctx(), id, 0..text.chars().count());
            }
            let now = ui.input(|input| input.time);
            let mut since = since.or(response.changed().then_some(now));
            let due = since.take_if(|since| self.is_prose && now - *since >= PROSE_DELAY);
            let committed = due.map(|_| text.clone());
            original = original.or(due.map(|_| self.current.into()));
            ui.data_mut(|data| data.insert_temp(id, Typing { text, original, since }));
            return committed;
        }
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let committed = if is_cancelled { original } else { Some(text) };
        committed.filter(|text| was_typing && text != self.current)
    }
}

pub fn tabs<T: Copy + Eq>(ui: &mut Ui, chosen: Option<T>, tabs: &[(T, RichText)]) -> Option<T> {
    tabs.iter().fold(None, |clicked, (tab, title)| {
        let label = ui.selectable_label(chosen == Some(*tab), title.clone());
        label.clicked().then_some(*tab).or(clicked)
    })
}

/// Cuts each number in a printed value to two decimals, unless it is in a text or has an exponent.
pub fn rounded(value: &str) -> String {
    if value.contains('"') || value.contains("e-") || value.contains("e+") {
        return value.into();
    }
    let mut decimals: Option<u32> = None;
    let is_kept = |character: &char| {
        decimals = match character {
            '.' => Some(0),
            '0'..='9' => decimals.map(|count| count + 1),
            _ => None,
        };
        decimals.is_none_or(|count| count <= 2)
    };
    value.chars().filter(is_kept).collect()
}

pub fn tool(ui: &mut Ui, label: &str, help: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(label)).tip(help).clicked()
}

/// A button that opens a list, and returns the index of the item that is chosen.
pub fn choice_menu<'a>(
    ui: &mut Ui,
    label: &str,
    choices: impl Iterator<Item = &'a str>,
) -> Option<usize> {
    let mut chosen = None;
    ui.menu_button(label, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (at, choice) in choices.enumerate() {
                if ui.button(choice).clicked() {
                    chosen = Some(at);
                    ui.close();
                }
            }
        });
    });
    chosen
}

pub fn is_pressed_outside(context: &Context, area: egui::Rect) -> bool {
    let is_outside = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pos, pressed: true, .. } if !area.contains(*pos));
    context.input(|input| input.events.iter().any(is_outside))
}
