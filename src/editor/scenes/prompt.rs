//! The dialog that asks for the name of a new scene, location or marker, or for a new name.

use std::rc::Rc;

use egui::{ComboBox, Context, Id, Key, Modal, TextEdit, Ui, vec2};

use super::Scenes;
use crate::base::Region;
use crate::base::vectors::Vector;
use crate::editor::dialogs::buttons;
use crate::editor::widgets::{dim, error_text, focus};
use crate::editor::{Command, Commands, Model, style};
use crate::tools::edit::List;
use crate::tools::stage::{Entry, Layout, NewPlace, Stage, Subject, Template};

pub struct Prompt {
    purpose: Purpose,
    name: String,
    error: Option<String>,
    is_new: bool,
}

enum Purpose {
    /// A location has an area.
    Place(Option<Region>, Template),
    Marker(Vector),
    Rename(Rc<Entry>),
}

impl Prompt {
    fn new(purpose: Purpose, name: &str) -> Self {
        Self { purpose, name: name.into(), error: None, is_new: true }
    }

    pub fn new_place(layout: &Layout, area: Option<Region>, template: Template) -> Self {
        let name = layout.free_place_name(if area.is_some() { "Room" } else { "Scene" });
        Self::new(Purpose::Place(area, template), &name)
    }

    pub fn copy_of(layout: &Layout, place: &Subject) -> Self {
        let entry = layout.places().find(|(subject, _)| subject == place);
        let name = layout.free_place_name(entry.map_or("Scene", |(_, entry)| entry.title()));
        let purpose = match *place {
            Subject::Scene(at) => Purpose::Place(None, Template::Copy(at)),
            Subject::Location(at) => {
                Purpose::Place(Some(layout.room_beside(at)), Template::Copy(at))
            }
            _ => Purpose::Place(None, Template::Nothing),
        };
        Self::new(purpose, &name)
    }

    pub fn new_marker(at: Vector) -> Self {
        Self::new(Purpose::Marker(at), "")
    }

    pub fn rename(entry: &Rc<Entry>) -> Self {
        Self::new(Purpose::Rename(entry.clone()), entry.name.as_deref().unwrap_or_default())
    }

    /// Returns which button has been pressed.
    fn show(&mut self, ui: &mut Ui, layout: &Layout) -> Option<usize> {
        let (title, help, verb) = match &self.purpose {
            Purpose::Place(Some(_), _) => {
                ("New location", "Its name, which may have spaces.", "Create")
            }
            Purpose::Place(None, _) => ("New scene", "Its name, which may have spaces.", "Create"),
            Purpose::Marker(_) => {
                ("New marker", "The name by which graphs find this point.", "Add")
            }
            Purpose::Rename(_) => ("Rename", "Every reference to it is updated too.", "Rename"),
        };
        ui.set_width(400.0);
        ui.heading(title);
        ui.label(dim(help));
        let id = Id::unique("name of a place");
        // The click that opens the dialog, or one on a choice, takes the focus away again.
        if std::mem::take(&mut self.is_new) || !ui.ctx().egui_wants_keyboard_input() {
            focus(ui.ctx(), id, &self.name);
        }
        ui.add(
            TextEdit::singleline(&mut self.name)
                .id(id)
                .desired_width(f32::INFINITY)
                .margin(vec2(6.0, 4.0)),
        );
        if let Purpose::Place(area, template) = &mut self.purpose {
            let list = if area.is_some() { List::Locations } else { List::Scenes };
            choose_template(ui, template, layout.list(&list));
        }
        self.error.iter().for_each(|error| _ = ui.label(error_text(error)));
        buttons(ui, &[verb, "Cancel"], true)
    }
}

fn choose_template(ui: &mut Ui, template: &mut Template, places: &[Rc<Entry>]) {
    let mut model = template.model().unwrap_or(0);
    let Some(name) = places.get(model).map(|entry| entry.title()) else { return };
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label("Base it on");
        let models = ComboBox::from_id_salt("model").selected_text(name).truncate();
        if models.show_index(ui, &mut model, places.len(), |at| places[at].title()).changed() {
            *template = match template {
                Template::Nothing | Template::Setup(_) => Template::Setup(model),
                Template::Copy(_) => Template::Copy(model),
                Template::Kind(_) => Template::Kind(model),
            };
        }
    });
    let choices = [
        (Template::Setup(model), "Empty, with its backdrop, components and tileset"),
        (Template::Copy(model), "A copy, with tiles and objects of its own"),
        (Template::Kind(model), "The same kind, so that a change to either shows in both"),
        (Template::Nothing, "Take nothing from it"),
    ];
    choices.into_iter().for_each(|(choice, label)| _ = ui.radio_value(template, choice, label));
}

impl Scenes {
    pub(super) fn show_prompt(
        &mut self,
        context: &Context,
        stage: &Stage,
        model: Model,
        commands: &mut Commands,
    ) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let modal =
            Modal::new(Id::unique("prompt of a stage")).frame(style::popup().inner_margin(18));
        match modal.show(context, |ui| prompt.show(ui, &stage.layout)).inner {
            Some(0) => match self.submit(&prompt, stage, model) {
                Ok(command) => commands.push(command),
                Err(cause) => {
                    self.prompt = Some(Prompt { error: Some(cause), is_new: true, ..prompt })
                }
            },
            None if !context.input(|input| input.key_pressed(Key::Escape)) => {
                self.prompt = Some(prompt)
            }
            _ => {}
        }
    }

    fn submit(&mut self, prompt: &Prompt, stage: &Stage, model: Model) -> Result<Command, String> {
        let (layout, name) = (&stage.layout, prompt.name.trim());
        match prompt.purpose {
            Purpose::Place(area, template) => {
                let edits = layout.add_place(&NewPlace { name: name.into(), area, template })?;
                let subject = match area {
                    Some(_) => Subject::Location(layout.list(&List::Locations).len()),
                    None => Subject::Scene(layout.list(&List::Scenes).len()),
                };
                self.cameras.retain(|old, _| *old != subject && *old != Subject::Map);
                self.open(subject);
                Ok(Command::Edit(edits))
            }
            Purpose::Marker(at) => Ok(self.add(Ok(stage.add_marker(name, at)?))),
            Purpose::Rename(ref entry) => {
                layout.rename(entry, name, &model.project.analysis).map(Command::Edit)
            }
        }
    }
}
