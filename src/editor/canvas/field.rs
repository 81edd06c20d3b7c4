//! The text box for an input port's value, with its completions and its error.

use egui::{Area, Context, Id, Key, Order, Pos2, ScrollArea, TextEdit, Ui, vec2};

use crate::editor::open_graph::OpenGraph;
use crate::editor::widgets::{
    error_text, focus, is_pressed_outside, line, marked, select, select_with_arrows, take_key,
};
use crate::editor::{Command, style};
use crate::tools::diagram::{Analysis, Field, InputRow, last_word};

const WIDTH: f32 = 380.0;
const TEXT_ID: &str = "field text";

pub struct FieldEditor {
    card: usize,
    row: usize,
    corner: Pos2,
    field: Field,
    text: String,
    validity: Result<(), String>,
    /// For each: its label, the whole text that it gives, and whether choosing it commits.
    completions: Vec<(String, String, bool)>,
    chosen: Option<usize>,
    /// The frames for which it has been shown.
    age: u32,
}

impl FieldEditor {
    pub fn is_changed(&self) -> bool {
        self.text != self.field.typed
    }

    pub fn new(graph: &OpenGraph, analysis: &Analysis, card: usize, row: usize, at: Pos2) -> Self {
        let field = analysis.field(&graph.diagram, card, row);
        let (text, validity, completions, chosen) = (field.typed.clone(), Ok(()), Vec::new(), None);
        let mut editor =
            Self { card, row, corner: at, field, text, validity, completions, chosen, age: 0 };
        editor.check(graph, analysis);
        editor
    }

    /// Checks the text, and finds its completions.
    fn check(&mut self, graph: &OpenGraph, analysis: &Analysis) {
        let (OpenGraph { path, diagram, .. }, Self { card, row, field, text, .. }) =
            (graph, &*self);
        let (is_untouched, needle) = (*text == field.typed, text.trim().to_lowercase());
        let fits = |choice: &&String| is_untouched || choice.to_lowercase().contains(&needle);
        let mut fitting = Vec::from_iter(field.choices.iter().filter(fits));
        if !is_untouched {
            fitting.sort_by_key(|choice| {
                (choice.to_lowercase() != needle, !choice.to_lowercase().starts_with(&needle))
            });
        }
        let mut completions: Vec<_> =
            fitting.into_iter().map(|it| (it.clone(), it.clone(), true)).collect();
        let has_choice = !completions.is_empty();
        let stem = &text[..text.len() - last_word(text).len()];
        if field.takes_expression && !is_untouched && stem.len() < text.len() {
            let words = analysis.completions(diagram, text).into_iter();
            let words = words.map(|word| (word.clone(), format!("{stem}{word}"), false));
            completions.extend(words.filter(|(_, whole, _)| whole != text));
        }
        let validity = analysis.check_field(path, diagram, *card, *row, text);
        // Enter takes the best choice only if the typed text is not valid as it is.
        let is_miscased = completions
            .first()
            .is_some_and(|(choice, ..)| field.is_closed && choice.to_lowercase() == needle);
        let is_replaced = has_choice && !is_untouched && (validity.is_err() || is_miscased);
        self.chosen = (is_replaced && !needle.is_empty()).then_some(0);
        (self.completions, self.validity) = (completions, validity);
    }

    /// Stores even a value with an error. It fails only if a file cannot hold the text at all.
    pub fn commit(&mut self, graph: &OpenGraph, analysis: &Analysis) -> Result<Command, String> {
        if !self.is_changed() {
            return Ok(Command::DONE);
        }
        let value = analysis.read_field(&graph.diagram, self.card, self.row, &self.text);
        let value = value.inspect_err(|cause| self.validity = Err(cause.clone()))?;
        let card = &graph.diagram.cards[self.card];
        let slot = card.inputs[self.row].slot.clone();
        Ok(Command::EditGraph(vec![graph.set_slot(&card.id, slot, value)]))
    }

    /// Returns a command once it is closed.
    pub fn show(
        &mut self,
        context: &Context,
        graph: &OpenGraph,
        analysis: &Analysis,
    ) -> Option<Command> {
        let id = Id::unique(TEXT_ID);
        self.age += 1;
        if self.age == 1 {
            focus(context, id, &self.text);
        } else if !context.memory(|memory| memory.has_focus(id)) {
            context.memory_mut(|memory| memory.request_focus(id));
        }
        let has_moved = select_with_arrows(context, &mut self.chosen, self.completions.len());
        let [is_entered, is_tabbed, is_escaped] =
            [Key::Enter, Key::Tab, Key::Escape].map(|key| take_key(context, key));
        let (before, mut clicked) = (self.text.clone(), None);
        let area = Area::new(Id::unique("field")).order(Order::Foreground);
        let input = &graph.diagram.cards[self.card].inputs[self.row];
        let shown = area.fixed_pos(self.corner - vec2(12.0, 12.0)).show(context, |ui| {
            style::popup().show(ui, |ui| clicked = self.contents(ui, input, has_moved))
        });
        if self.text != before {
            self.check(graph, analysis);
        }
        let first = (!self.completions.is_empty()).then_some(0);
        let taken = clicked
            .or(self.chosen.filter(|_| is_entered))
            .or(self.chosen.or(first).filter(|_| is_tabbed));
        let mut is_done = is_entered;
        if let Some((_, whole, is_complete)) =
            taken.and_then(|at| self.completions.get(at).cloned())
        {
            let end = whole.chars().count();
            (self.text, is_done) = (whole, is_complete && !is_tabbed);
            select(context, id, end..end);
            self.check(graph, analysis);
        }
        let is_left = self.age > 1 && is_pressed_outside(context, shown.response.rect);
        if is_escaped || !(is_done || is_left) {
            return is_escaped.then_some(Command::DONE);
        }
        self.commit(graph, analysis).map_or_else(|it| is_left.then_some(Command::Fail(it)), Some)
    }

    /// Returns the index of the completion that is clicked.
    fn contents(&mut self, ui: &mut Ui, input: &InputRow, has_moved: bool) -> Option<usize> {
        ui.set_width(WIDTH);
        let hint = match (self.field.takes_literal, self.field.takes_expression) {
            (true, true) => "A value, or = and an expression",
            (true, false) => "A value",
            _ => "An expression",
        };
        let color = if self.text.starts_with('=') { style::EXPRESSION } else { style::TEXT };
        let text = TextEdit::multiline(&mut self.text).id(Id::unique(TEXT_ID)).desired_rows(1);
        let text = text.lock_focus(true).hint_text(hint).text_color(color);
        ui.add(text.desired_width(WIDTH).margin(vec2(6.0, 4.0)));
        match &self.validity {
            Err(cause) if self.chosen.is_none() && !self.text.is_empty() => {
                ui.label(error_text(cause))
            }
            _ => ui.label(marked(
                &format!("{} ({}): {}", input.slot, input.ty, input.help),
                12.0,
                style::DIM,
            )),
        };
        let mut clicked = None;
        let scroll = ScrollArea::vertical().id_salt(&self.text).max_height(200.0);
        scroll.min_scrolled_height(200.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (at, (shown, ..)) in self.completions.iter().enumerate() {
                let row = line(ui, shown, self.chosen == Some(at));
                if has_moved && self.chosen == Some(at) {
                    row.scroll_to_me(None);
                }
                clicked = clicked.or(row.clicked().then_some(at));
            }
        });
        clicked
    }
}
