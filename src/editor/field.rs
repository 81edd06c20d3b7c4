//! The box in which an input is typed, with its choices and what is wrong with it so far.

use egui::{Area, Context, Id, Key, Order, Pos2, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::widgets::{arrow_through, dim, focus, is_pressed_outside, line, select, take_key};
use super::{Editor, style};
use crate::base::words::capitalised;
use crate::tools::diagram::{Field, last_word};

const WIDTH: f32 = 380.0;
const TEXT_ID: &str = "field text";

pub struct FieldEditor {
    card: usize,
    row: usize,
    corner: Pos2,
    field: Field,
    text: String,
    verdict: Result<(), String>,
    /// Each with the whole text that it would make, and whether that is then complete.
    offered: Vec<(String, String, bool)>,
    chosen: Option<usize>,
    /// The frames for which it has been shown.
    age: u32,
}

impl FieldEditor {
    pub fn is_changed(&self) -> bool {
        self.text != self.field.typed
    }
}

impl Editor {
    pub(super) fn open_field(&mut self, card: usize, row: usize, corner: Pos2) {
        let field = self.project.analysis.field(&self.graph.diagram, card, row);
        let (text, offered, chosen) = (field.typed.clone(), Vec::new(), None);
        let mut editor = FieldEditor {
            card,
            row,
            corner,
            field,
            text,
            verdict: Ok(()),
            offered,
            chosen,
            age: 0,
        };
        self.examine(&mut editor);
        self.field = Some(editor);
    }

    fn examine(&self, editor: &mut FieldEditor) {
        let (analysis, path, diagram) =
            (&self.project.analysis, &self.graph.path, &self.graph.diagram);
        let FieldEditor { card, row, field, text, .. } = &*editor;
        let (is_untouched, sought) = (*text == field.typed, text.trim().to_lowercase());
        let mut fitting: Vec<&String> = field
            .choices
            .iter()
            .filter(|choice| is_untouched || choice.to_lowercase().contains(&sought))
            .collect();
        if !is_untouched {
            fitting.sort_by_key(|choice| {
                (choice.to_lowercase() != sought, !choice.to_lowercase().starts_with(&sought))
            });
        }
        let mut offered: Vec<_> =
            fitting.into_iter().map(|it| (it.clone(), it.clone(), true)).collect();
        let has_choice = !offered.is_empty();
        let stem = &text[..text.len() - last_word(text).len()];
        if field.takes_expression && !is_untouched && stem.len() < text.len() {
            let words = analysis.completions(diagram, text).into_iter();
            offered.extend(
                words
                    .map(|word| (word.clone(), format!("{stem}{word}"), false))
                    .filter(|(_, whole, _)| whole != text),
            );
        }
        let verdict = analysis.check_field(path, diagram, *card, *row, text);
        // Enter takes the best choice only in place of what could not stand as it is.
        let is_miscased = offered
            .first()
            .is_some_and(|(choice, ..)| field.is_closed && choice.to_lowercase() == sought);
        editor.chosen = (has_choice
            && !is_untouched
            && !sought.is_empty()
            && (verdict.is_err() || is_miscased))
            .then_some(0);
        (editor.offered, editor.verdict) = (offered, verdict);
    }

    /// Writes what is being typed, even with an error, if a file can hold it at all.
    pub(super) fn commit_field(&mut self) {
        let Some(mut editor) = self.field.take().filter(FieldEditor::is_changed) else {
            return;
        };
        let diagram = &self.graph.diagram;
        match self.project.analysis.read_field(diagram, editor.card, editor.row, &editor.text) {
            Ok(value) => {
                let card = &diagram.cards[editor.card];
                self.edit_graph(vec![self.setting(
                    &card.id,
                    card.inputs[editor.row].slot.clone(),
                    value,
                )]);
            }
            Err(cause) => {
                editor.verdict = Err(cause);
                self.field = Some(editor);
            }
        }
    }

    pub(super) fn show_field(&mut self, context: &Context) {
        let Some(mut editor) = self.field.take() else { return };
        let id = Id::new(TEXT_ID);
        editor.age += 1;
        if editor.age == 1 {
            focus(context, id, &editor.text);
        } else if !context.memory(|memory| memory.has_focus(id)) {
            context.memory_mut(|memory| memory.request_focus(id));
        }
        let has_moved = arrow_through(context, &mut editor.chosen, editor.offered.len());
        let [is_entered, is_tabbed, is_escaped] =
            [Key::Enter, Key::Tab, Key::Escape].map(|key| take_key(context, key));
        let (before, mut clicked) = (editor.text.clone(), None);
        let area = Area::new(Id::new("field"))
            .order(Order::Foreground)
            .fixed_pos(editor.corner - vec2(12.0, 12.0));
        let shown = area.show(context, |ui| {
            style::popup().show(ui, |ui| clicked = self.field_box(ui, &mut editor, has_moved))
        });
        if editor.text != before {
            self.examine(&mut editor);
        }
        let first = (!editor.offered.is_empty()).then_some(0);
        let taken = clicked
            .or(editor.chosen.filter(|_| is_entered))
            .or(editor.chosen.or(first).filter(|_| is_tabbed));
        let mut is_done = is_entered;
        if let Some((_, whole, is_complete)) = taken.and_then(|at| editor.offered.get(at).cloned())
        {
            let end = whole.chars().count();
            (editor.text, is_done) = (whole, is_complete && !is_tabbed);
            select(context, id, end..end);
            self.examine(&mut editor);
        }
        let is_left = editor.age > 1 && is_pressed_outside(context, shown.response.rect);
        self.field = Some(editor).filter(|_| !is_escaped);
        if is_done || is_left {
            self.commit_field();
        }
        if let Some(Err(cause)) = self.field.take_if(|_| is_left).map(|editor| editor.verdict) {
            self.notices.refuse(cause);
        }
    }

    /// Gives the offer that is clicked.
    fn field_box(&self, ui: &mut Ui, editor: &mut FieldEditor, has_moved: bool) -> Option<usize> {
        let input = &self.graph.diagram.cards[editor.card].inputs[editor.row];
        ui.set_width(WIDTH);
        let hint = match (editor.field.takes_literal, editor.field.takes_expression) {
            (true, true) => "A value, or = and an expression",
            (true, false) => "A value",
            _ => "An expression",
        };
        let color = if editor.text.starts_with('=') { style::EXPRESSION } else { style::TEXT };
        let text = TextEdit::multiline(&mut editor.text)
            .id(Id::new(TEXT_ID))
            .desired_rows(1)
            .lock_focus(true);
        ui.add(text.hint_text(hint).text_color(color).desired_width(WIDTH).margin(vec2(6.0, 4.0)));
        match &editor.verdict {
            Err(cause) if editor.chosen.is_none() && !editor.text.is_empty() => {
                ui.label(RichText::new(capitalised(cause)).color(style::ERROR).small())
            }
            _ => ui.label(dim(format!("{} ({}): {}", input.slot, input.ty, input.help)).small()),
        };
        let mut clicked = None;
        ScrollArea::vertical()
            .id_salt(&editor.text)
            .max_height(200.0)
            .min_scrolled_height(200.0)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (at, (shown, ..)) in editor.offered.iter().enumerate() {
                    let row = line(ui, shown, editor.chosen == Some(at));
                    if has_moved && editor.chosen == Some(at) {
                        row.scroll_to_me(None);
                    }
                    clicked = clicked.or(row.clicked().then_some(at));
                }
            });
        clicked
    }
}
