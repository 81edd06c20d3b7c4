//! The list of scenes and locations.

use egui::{ScrollArea, Ui};

use super::actions::{find_uses, menu_item};
use super::{Prompt, Scenes};
use crate::editor::widgets::{icon_button, line, section, tinted};
use crate::editor::{Command, Commands, Model, style};
use crate::tools::edit::List;
use crate::tools::stage::{Address, Stage, Subject, Template};

impl Scenes {
    pub(super) fn show_places(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        model: Model,
        commands: &mut Commands,
    ) {
        ScrollArea::vertical().id_salt("places").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let layout = &stage.layout;
            let (scenes, locations) = (layout.list(&List::Scenes), layout.list(&List::Locations));
            let mut row =
                |page: &mut Self, ui: &mut Ui, subject: Subject, name: &str, note: &str| {
                    let words = tinted(&[(name, style::TEXT), (note, style::DIM)]);
                    let response = line(ui, words, stage.subject == subject);
                    if matches!(subject, Subject::Scene(_) | Subject::Location(_)) {
                        response.context_menu(|ui| {
                            commands.extend(page.show_place_menu(ui, stage, &subject, model))
                        });
                    }
                    if stage.subject == subject
                        && page.listed.replace(subject.clone()).as_ref() != Some(&subject)
                    {
                        response.scroll_to_me(None);
                    }
                    if response.clicked() {
                        page.open(subject);
                    }
                };
            let note = |at: usize| if at == 0 { "start" } else { "" };
            if section(ui, "Scenes", |ui| icon_button(ui, "+", "Add a scene")) {
                self.prompt = Some(Prompt::new_place(layout, None, Template::Nothing));
            }
            let always = if scenes.is_empty() && locations.is_empty() {
                "The game"
            } else {
                "Always in play"
            };
            row(self, ui, Subject::Always, always, "");
            for (at, entry) in scenes.iter().enumerate() {
                row(self, ui, Subject::Scene(at), entry.title(), note(at));
            }
            if section(ui, "Locations", |ui| icon_button(ui, "+", "Add a location")) {
                let beside = if let Subject::Location(at) = stage.subject { at } else { 0 };
                let template =
                    if locations.is_empty() { Template::Nothing } else { Template::Setup(beside) };
                self.prompt =
                    Some(Prompt::new_place(layout, Some(layout.room_beside(beside)), template));
            }
            row(self, ui, Subject::Map, "The map", "");
            for (at, entry) in locations.iter().enumerate() {
                row(self, ui, Subject::Location(at), entry.title(), note(at));
            }
            if let Subject::Kind(kind) = &stage.subject {
                section(ui, "Children of a kind", |_| {});
                row(self, ui, stage.subject.clone(), kind, "");
            }
        });
    }

    /// The items of a menu that act on a scene or a location.
    pub(super) fn show_place_menu(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        place: &Subject,
        model: Model,
    ) -> Option<Command> {
        let (_, entry) = stage.layout.places().find(|(subject, _)| subject == place)?;
        let Address::Entry(list, at) = &entry.address else { return None };
        if stage.subject != *place && menu_item(ui, "Open", "") {
            self.open(place.clone());
        }
        if menu_item(ui, "Rename", "") {
            self.prompt = Some(Prompt::rename(entry));
        }
        if menu_item(ui, "Duplicate", "") {
            self.prompt = Some(Prompt::copy_of(&stage.layout, place));
        }
        if let Some(command) = find_uses(ui, entry) {
            return Some(command);
        }
        let starts = *at > 0 && menu_item(ui, "Start the game here", "");
        let deletes = menu_item(ui, "Delete", "");
        if !starts && !deletes {
            return None;
        }
        // Places are known by their indexes, which are about to change.
        let renumbered = |own: usize| match own.cmp(at) {
            std::cmp::Ordering::Equal => 0,
            std::cmp::Ordering::Less => own + usize::from(starts),
            std::cmp::Ordering::Greater => own - usize::from(deletes),
        };
        self.open(match (&stage.subject, list) {
            (Subject::Location(_), _) if deletes && stage.subject == *place => Subject::Map,
            (&Subject::Location(own), List::Locations) => Subject::Location(renumbered(own)),
            (&Subject::Scene(own), List::Scenes) => Subject::Scene(renumbered(own)),
            (other, _) => other.clone(),
        });
        self.cameras.retain(|subject, _| *subject == Subject::Map);
        Some(match starts {
            true => Command::Edit(stage.layout.start_in(list, *at)),
            false => {
                Command::Edit(stage.layout.delete_places(list, &[*at], &model.project.analysis))
            }
        })
    }
}
