//! The layout of one card, measured from its top left corner.

use super::area::{Area, snapped_up};
use super::text::Style;
use crate::base::{Color, Type};
use crate::lang::registry::Sort;
use crate::tools::diagram::{Card, Content, ExitRow, InputRow, Look, Pin, Point};
use crate::tools::edit::Slot;

/// The middle of the title's first line, where the flow comes in and goes on.
pub const TITLE_Y: f32 = 14.0;
/// From the title bar's bottom up to the middle of the type and the id.
pub const CAPTION_RISE: f32 = 11.0;
/// From a card's side to its words, which leaves room for half a port.
pub const MARGIN: f32 = 13.0;
/// Between words that share a line.
pub const SPACING: f32 = 8.0;
pub const FIELD_PADDING: f32 = 6.0;
pub const SWATCH_ROOM: f32 = 18.0;
pub const NOTE_PADDING: f32 = 6.0;
pub const COMMENT_PADDING: f32 = 12.0;

/// Flow ports lie multiples of 10 apart, so a wire between cards on the grid can be level.
const EXIT_HEIGHT: f32 = 20.0;
const FIRST_ROW: f32 = TITLE_Y + 40.0 - EXIT_HEIGHT / 2.0;
const BELOW_TITLE: f32 = 3.0;
/// A longer title wraps, unless the card is wider anyway.
const TITLE_WIDTH: f32 = 220.0;
const ROW_HEIGHT: f32 = 22.0;
const NARROWEST: f32 = 110.0;
/// Fields and notes wrap to keep within this. Only a long name makes a card wider.
const WIDEST: f32 = 300.0;
const WIDEST_NAME: f32 = 420.0;
const WIDEST_LABEL: f32 = 150.0;
const NARROWEST_FIELD: f32 = 40.0;
const LEAST_WRAPPING_WIDTH: f32 = 180.0;
const FIELD_MARGIN: f32 = 8.0;
const NOTE_WIDTH: f32 = 210.0;
const MOST_LINES: usize = 12;

pub struct Face {
    pub size: Point,
    pub title: Vec<String>,
    /// Of the title bar, which has the type and the id too.
    pub title_height: f32,
    pub type_name: String,
    pub id: String,
    pub rows: Vec<Row>,
    pub note: Option<(Area, Vec<String>)>,
}

pub struct Row {
    pub pin: Pin,
    /// The middle of its first line.
    pub y: f32,
    pub has_port: bool,
    pub label: String,
    pub field: Option<Field>,
}

/// What an input holds, and where a click edits it.
pub struct Field {
    pub area: Area,
    /// Empty if it has nothing to show, not even a box.
    pub lines: Vec<String>,
    pub swatch: Option<Color>,
}

impl Row {
    fn port(pin: Pin, y: f32, label: &str) -> Row {
        Row { pin, y, has_port: true, label: Style::PLAIN.cut(label, WIDEST_NAME), field: None }
    }

    pub fn is_in_title(&self) -> bool {
        self.y <= TITLE_Y
    }
}

impl Face {
    pub fn of(card: &Card) -> Face {
        let mut face = Face {
            size: [NARROWEST, FIRST_ROW],
            title: Vec::new(),
            title_height: FIRST_ROW - BELOW_TITLE,
            type_name: Style::CAPTION.cut(&card.type_name, WIDEST_NAME),
            id: Style::CAPTION.cut(&card.id, WIDEST_NAME),
            rows: Vec::new(),
            note: None,
        };
        face.add_flow(card);
        face.add_inputs(card);
        face.add_outputs(card);
        let is_bare = face.rows.iter().all(Row::is_in_title);
        face.size[1] = if is_bare { face.title_height } else { face.size[1] + 5.0 };
        face.add_title(card);
        face.add_note(card);
        face.size[0] = snapped_up(face.size[0]);
        for field in face.rows.iter_mut().filter_map(|row| row.field.as_mut()) {
            field.area.max[0] = face.size[0] - FIELD_MARGIN;
        }
        face
    }

    /// Where a row meets the card's border.
    pub fn port(&self, row: &Row) -> Point {
        [if row.pin.is_output() { self.size[0] } else { 0.0 }, row.y]
    }

    fn widen(&mut self, width: f32) {
        self.size[0] = self.size[0].max(width);
    }

    fn add_flow(&mut self, card: &Card) {
        if card.has_flow_input {
            self.rows.push(Row::port(Pin::FlowIn, TITLE_Y, ""));
        }
        for (index, exit) in card.exits.iter().enumerate() {
            let is_next = matches!(&exit.slot, Slot::Key(key) if key == "next");
            if index == 0 && is_next && exit.broken.is_none() {
                self.rows.push(Row::port(Pin::Exit(0), TITLE_Y, &exit.label));
            } else {
                self.add_on_right(Pin::Exit(index), &exit_label(exit));
            }
        }
    }

    fn add_inputs(&mut self, card: &Card) {
        let shown = || card.inputs.iter().enumerate().filter(|(_, input)| !input.is_folded);
        let labels = shown().map(|(_, input)| Style::PLAIN.width(&input.label));
        let label_width = labels.fold(0.0, f32::max).min(WIDEST_LABEL).ceil();
        let left = MARGIN + label_width + SPACING;
        for (index, input) in shown() {
            let (top, swatch) = (self.size[1], swatch(input));
            let trim = 2.0 * FIELD_PADDING + swatch.map_or(0.0, |_| SWATCH_ROOM);
            let room = (WIDEST - left - trim - FIELD_MARGIN).max(LEAST_WRAPPING_WIDTH);
            let lines = field_text(input)
                .map_or(Vec::new(), |text| Style::PLAIN.wrap(&text, room, MOST_LINES));
            let more_lines = lines.len().saturating_sub(1) as f32;
            self.size[1] += ROW_HEIGHT + more_lines * Style::PLAIN.line_height;
            let field_width = (Style::PLAIN.widest(&lines) + trim).max(NARROWEST_FIELD);
            self.widen(left + field_width + FIELD_MARGIN);

            let is_wired = input.content == Content::Wired;
            let start = if lines.is_empty() { FIELD_MARGIN } else { left };
            let area = Area { min: [start, top + 1.0], max: [start, self.size[1] - 1.0] };
            self.rows.push(Row {
                pin: Pin::Input(index),
                y: top + ROW_HEIGHT / 2.0,
                has_port: is_wired || input.sort != Sort::Parameter,
                label: Style::PLAIN.cut(&input.label, label_width),
                field: (!is_wired).then_some(Field { area, lines, swatch }),
            });
        }
    }

    fn add_outputs(&mut self, card: &Card) {
        // The one result of a data node needs no name, and stands where `next` would.
        if let (Look::Data, [only], []) = (card.look, &card.outputs[..], &card.exits[..])
            && only.name == "value"
        {
            return self.rows.push(Row::port(Pin::Output(0), TITLE_Y, ""));
        }
        for (index, output) in card.outputs.iter().enumerate() {
            self.add_on_right(Pin::Output(index), &output.name);
        }
    }

    fn add_on_right(&mut self, pin: Pin, label: &str) {
        let row = Row::port(pin, self.size[1] + EXIT_HEIGHT / 2.0, label);
        self.widen(Style::PLAIN.width(&row.label) + 2.0 * MARGIN);
        self.size[1] += EXIT_HEIGHT;
        self.rows.push(row);
    }

    /// It comes after the rows, because it wraps to their width, and moves them down if it does.
    fn add_title(&mut self, card: &Card) {
        let labels = self.rows.iter().filter(|row| row.is_in_title() && !row.label.is_empty());
        let labels: f32 = labels.map(|row| 2.0 * SPACING + Style::PLAIN.width(&row.label)).sum();
        let caption =
            Style::CAPTION.width(&self.type_name) + SPACING + Style::CAPTION.width(&self.id);
        self.widen(caption + 2.0 * MARGIN);
        let room = (self.size[0] - labels - 2.0 * MARGIN).max(TITLE_WIDTH);
        self.title = Style::TITLE.wrap(&card.title, room, MOST_LINES);
        self.widen(Style::TITLE.widest(&self.title) + labels + 2.0 * MARGIN);

        let more = snapped_up((self.title.len() - 1) as f32 * Style::TITLE.line_height);
        self.title_height += more;
        self.size[1] += more;
        for row in self.rows.iter_mut().filter(|row| !row.is_in_title()) {
            row.y += more;
            row.field.iter_mut().for_each(|field| field.area = field.area.moved([0.0, more]));
        }
    }

    fn add_note(&mut self, card: &Card) {
        let Some(note) = card.note.as_deref().filter(|note| !note.trim().is_empty()) else {
            return;
        };
        // A longer note gets a wider card, so that it does not become a column of words.
        let wanted = if note.len() > 100 { WIDEST - 20.0 } else { NOTE_WIDTH };
        let room = snapped_up(self.size[0].max(wanted)) - 2.0 * MARGIN;
        let lines = Style::SMALL.wrap(note, room, MOST_LINES);
        self.widen(Style::SMALL.widest(&lines) + 2.0 * MARGIN);
        let height = lines.len() as f32 * Style::SMALL.line_height + 2.0 * NOTE_PADDING;
        let area = Area::at([0.0, self.size[1]], [snapped_up(self.size[0]), height]);
        self.size[1] += height;
        self.note = Some((area, lines));
    }
}

/// A comment's size and lines.
pub fn comment_face(text: &str) -> (Point, Vec<String>) {
    let lines = Style::PROSE.wrap(text, 380.0, 60);
    let width = snapped_up(Style::PROSE.widest(&lines) + 2.0 * COMMENT_PADDING).max(NARROWEST);
    ([width, lines.len() as f32 * Style::PROSE.line_height + 2.0 * COMMENT_PADDING], lines)
}

fn exit_label(exit: &ExitRow) -> String {
    match &exit.broken {
        Some(target) => format!("{} → {target}", exit.label).trim_start().into(),
        None => exit.label.clone(),
    }
}

fn field_text(input: &InputRow) -> Option<String> {
    Some(match &input.content {
        Content::Wired => return None,
        Content::Default(_) | Content::Missing if input.sort == Sort::PortOnly => return None,
        Content::Missing => "missing".into(),
        Content::Broken(source) => format!("← {source}"),
        Content::Expression(expression) => format!("= {expression}"),
        Content::Literal(text) | Content::Default(text) => text.clone(),
    })
}

fn swatch(input: &InputRow) -> Option<Color> {
    match (&input.content, &input.ty) {
        (Content::Literal(text) | Content::Default(text), Type::Color | Type::Any) => {
            Color::parse(text.trim_matches('"'))
        }
        _ => None,
    }
}
