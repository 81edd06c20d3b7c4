//! The page of `game.json`: the game's variables, its events, and the components of its objects.

use egui::{Frame, RichText, ScrollArea, Ui};
use serde_json::{Value, json};

use super::declarations::{Declarations, Form, keys};
use super::graph::{components, text_edit};
use super::none_yet;
use crate::content::format::GraphKind;
use crate::editor::dialogs::{Dialog, Purpose};
use crate::editor::widgets::{Entry, bold, caption, choice_menu, icon_button, section};
use crate::editor::{Editor, GAME_FILE, style};
use crate::tools::edit::Edit;

impl Editor {
    pub(in crate::editor) fn game_file_page(&mut self, ui: &mut Ui) {
        let Some(game) = self.project.workspace.json(GAME_FILE) else {
            let words = "game.json is not valid JSON. Mend it in a text editor; it is read again when you save it.";
            ui.centered_and_justified(|ui| ui.label(RichText::new(words).color(style::ERROR)));
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let page = Frame::NONE.fill(style::PANEL).corner_radius(8).inner_margin(16).outer_margin(16);
            page.show(ui, |ui| {
                ui.set_width(ui.available_width().min(680.0));
                ui.heading(self.project.name());
                let about = Entry::prose(game["about"].as_str().unwrap_or_default(), "What the game is");
                if let Some(about) = about.show(ui, "about the game") {
                    self.apply(vec![text_edit(GAME_FILE, &["about"], &about)]);
                }
                let variables = Declarations { path: GAME_FILE, at: keys(&["variables"]), form: Form::Variable("$") };
                self.declarations(ui, "Game variables", &variables);
                self.events(ui, &game["events"]);
                self.objects(ui, &game["objects"]);
                ui.add_space(8.0);
                none_yet(ui, "Sprites, scenes, tables and the rest are written in game.json, which is read again whenever it is saved.");
            });
        });
    }

    fn events(&mut self, ui: &mut Ui, events: &Value) {
        if section(ui, "Events", |ui| icon_button(ui, "+", "Declare an event")) {
            let (path, at) = (GAME_FILE.into(), keys(&["events"]));
            self.dialog = Some(Dialog::prompt(
                Purpose::Declare { what: "event", path, at, value: json!({}) },
                "",
            ));
        }
        if events.as_object().is_none_or(|events| events.is_empty()) {
            none_yet(ui, "An event needs declaring only if it carries values.");
        }
        for name in events.as_object().into_iter().flat_map(|events| events.keys()) {
            let values = Declarations {
                path: GAME_FILE,
                at: keys(&["events", name]),
                form: Form::ValueOf(name),
            };
            ui.horizontal(|ui| {
                if let Some(new) =
                    Entry::new(name, "name", (ui.available_width() - 130.0).min(240.0))
                        .show(ui, ("event", name))
                {
                    self.apply(vec![Edit::rename_event(name, new.trim())]);
                }
                if ui.button("Add a value").clicked() {
                    self.ask_for_name(&values);
                }
                if icon_button(ui, "×", "Delete its declaration") {
                    self.apply(vec![Edit::Remove {
                        path: GAME_FILE.into(),
                        at: values.at.clone(),
                    }]);
                }
            });
            ui.indent(name, |ui| {
                ui.set_max_width(ui.available_width().min(340.0));
                self.declaration_rows(ui, &values);
            });
        }
    }

    fn objects(&mut self, ui: &mut Ui, kinds: &Value) {
        section(ui, "Objects and their components", |_| {});
        let graphs = self.project.workspace.graphs();
        let all: Vec<_> =
            graphs.iter().filter(|graph| graph.kind == GraphKind::Component).collect();
        for (kind, json) in kinds.as_object().into_iter().flatten() {
            let (old, mut new) = (components(json), components(json));
            ui.horizontal_wrapped(|ui| {
                caption(ui, bold(kind), 130.0);
                for (at, name) in old.iter().enumerate() {
                    let mut actions = vec!["Open", "Take off"];
                    actions.extend((at > 0).then_some("Move earlier"));
                    match choice_menu(ui, name, actions.into_iter()) {
                        Some(0) => all
                            .iter()
                            .filter(|it| it.name == *name)
                            .for_each(|it| self.open_file(&it.path)),
                        Some(1) => _ = new.remove(at),
                        Some(_) => new.swap(at - 1, at),
                        None => {}
                    }
                }
                let lacking: Vec<&str> = all
                    .iter()
                    .map(|it| it.name.as_str())
                    .filter(|it| !old.iter().any(|own| own == it))
                    .collect();
                if !lacking.is_empty() {
                    new.extend(
                        choice_menu(ui, "+", lacking.iter().copied())
                            .map(|at| lacking[at].to_string()),
                    );
                }
            });
            if new != old {
                self.set_components(kind, new);
            }
        }
    }
}
