//! The variables of the running game, to read, to change and to ask about.

use egui::{CollapsingHeader, RichText, Ui};

use super::none_yet;
use crate::base::{Id, ObjectId};
use crate::editor::widgets::{Entry, caption, choice_menu, icon_button, rounded, section};
use crate::editor::{Editor, style};
use crate::lang::check::Operation;
use crate::lang::program::Program;
use crate::lang::vm::watch::Instance;
use crate::tools::debug::Settable;
use crate::world::{Property, Variable, Watched, World};

const MOST_LISTED_OBJECTS: usize = 500;

/// A variable's name, its value in words, and where it is.
type Row = (String, String, Settable);

fn row(world: &World, name: &str, watched: Watched) -> Option<Row> {
    Some((name.into(), world.show(&world.read_watched(watched)?), Settable::World(watched)))
}

fn fields(world: &World, program: &Program, id: ObjectId) -> Vec<Row> {
    let Some(object) = world.objects.get(id) else { return Vec::new() };
    let catalog = &world.catalog;
    let field = |(field, _): &(_, _)| {
        let (name, watched) =
            (catalog.fields.name(*field), Watched::Variable(Variable::Field(id, *field)));
        let Some((component, trigger)) = name.rsplit_once('/') else {
            return row(world, name, watched);
        };
        let graph = catalog.kinds[object.kind]
            .components
            .iter()
            .map(|it| &program.graphs[it.index()])
            .find(|it| *it.name == *component)?;
        let node = graph.flow_order.iter().find(|&&node| graph.id(node) == trigger)?;
        let Operation::Trigger(fires) = graph.operation(*node) else { return None };
        let mode =
            fires.modes.as_ref()?.names.get(world.read_watched(watched)?.to_scalar() as usize)?;
        Some((format!("mode of {trigger}"), mode.to_string(), Settable::World(watched)))
    };
    catalog.kinds[object.kind].fields.iter().filter_map(field).collect()
}

impl Editor {
    pub(super) fn variables(&mut self, ui: &mut Ui) {
        let Some(debugger) = &self.session.debugger else { return };
        let (world, halt) = (debugger.world(), debugger.stop().map(|stop| &stop.halt));
        let held = halt.into_iter().flat_map(|halt| &halt.held);
        let held: Vec<Row> = held
            .map(|(it, words)| (it.name.clone(), words.clone(), Settable::Held(it.clone())))
            .collect();
        let globals = world.catalog.globals.iter().filter_map(|(id, _)| {
            row(
                world,
                &format!("${}", world.catalog.globals.name(id)),
                Watched::Variable(Variable::Global(id)),
            )
        });
        let globals: Vec<Row> =
            row(world, "state", Watched::State).into_iter().chain(globals).collect();
        let running = halt.and_then(|halt| halt.instance());
        let chosen = debugger.focus().instance;
        if !held.is_empty() {
            section(ui, "In this flow", |_| {});
            self.variable_rows(ui, &held);
        }
        if let Some(running) = running.filter(|running| Some(*running) != chosen) {
            section(ui, &format!("Running on {}", self.instance_name(running)), |_| {});
            self.instance_rows(ui, running);
        }
        let title = chosen.map_or("No object is chosen".into(), |it| {
            format!("Chosen: {}", self.instance_name(it))
        });
        section(ui, &title, |ui| self.chooser(ui, chosen.is_some()));
        match chosen {
            Some(chosen) => self.instance_rows(ui, chosen),
            None => none_yet(ui, "Click one in the game to see its variables, and only its flows."),
        }
        section(ui, "Game", |_| {});
        self.variable_rows(ui, &globals);
    }

    fn instance_name(&self, instance: Instance) -> String {
        match (instance, &self.session.debugger) {
            (Instance::Object(id), Some(debugger)) => debugger.world().object_name(id),
            (Instance::Cell([x, y]), _) => format!("cell [{x}, {y}]"),
            _ => String::new(),
        }
    }

    fn chooser(&mut self, ui: &mut Ui, has_chosen: bool) {
        if has_chosen && icon_button(ui, "×", "Show the flows of all objects") {
            self.choose(None, false);
        }
        let Some(world) = self.session.debugger.as_ref().map(|debugger| debugger.world()) else {
            return;
        };
        let objects = std::cell::LazyCell::new(|| {
            let mut objects = world.objects.in_order();
            objects.sort_by_key(|&id| {
                world.catalog.kinds[world.objects[id].kind].components.is_empty()
            });
            objects
                .into_iter()
                .take(MOST_LISTED_OBJECTS)
                .map(|id| (id, world.object_name(id)))
                .collect::<Vec<_>>()
        });
        let names =
            std::iter::once(()).flat_map(|()| objects.iter().map(|(_, name)| name.as_str()));
        if let Some(id) = choice_menu(ui, "Choose", names).map(|at| objects[at].0) {
            self.choose(Some(Instance::Object(id)), true);
        }
    }

    fn instance_rows(&mut self, ui: &mut Ui, instance: Instance) {
        let Some(debugger) = &self.session.debugger else { return };
        let world = debugger.world();
        let id = match instance {
            Instance::Object(id) if world.objects.get(id).is_some() => id,
            Instance::Object(_) => return none_yet(ui, "It does not exist at this moment."),
            Instance::Cell(at) if (0..2).all(|axis| at[axis] < world.grid.shape.size[axis]) => {
                let [_, fade, hue, extra] = world.grid.read(Some(at)).0;
                ui.label(format!(
                    "{}; fade {fade}, hue {hue}, extra {extra}",
                    world.show_cell(Some(at))
                ));
                return;
            }
            Instance::Cell(_) => return,
        };
        let own = fields(world, debugger.program(), id);
        let property =
            |&it: &Property| row(world, it.name(), Watched::Variable(Variable::Transform(id, it)));
        let properties: Vec<Row> = Property::ALL.iter().filter_map(property).collect();
        let is_chosen = debugger.focus().instance == Some(instance);
        self.variable_rows(ui, &own);
        self.variable_rows(ui, &properties[..1]);
        let rest = CollapsingHeader::new("The rest of its transform").id_salt(is_chosen);
        rest.show(ui, |ui| self.variable_rows(ui, &properties[1..]));
    }

    fn variable_rows(&mut self, ui: &mut Ui, rows: &[Row]) {
        for (name, words, place) in rows {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                caption(ui, RichText::new(name).color(style::TEXT), 0.38 * ui.available_width())
                    .on_hover_text(format!("{name} = {words}"));
                self.value_box(ui, words, place, ui.available_width() - 60.0);
                if let Settable::World(watched) = place
                    && ui.small_button("Who?").on_hover_text("Who changed this?").clicked()
                {
                    self.ask_who(*watched);
                }
            });
        }
    }

    pub(super) fn ask_who(&mut self, watched: Watched) {
        self.session.debugger.iter_mut().for_each(|debugger| debugger.who_wrote(watched, true));
    }

    pub(super) fn value_box(&mut self, ui: &mut Ui, words: &str, place: &Settable, width: f32) {
        let typed = Entry::new(&rounded(words), "", width).show(ui, format!("{place:?}"));
        let Some((typed, debugger)) = typed.zip(self.session.debugger.as_mut()) else { return };
        match debugger.set(place, &typed) {
            Ok(()) => {
                self.notices.tell("Changed for this play only. The game's files stay as they are")
            }
            Err(cause) => self.notices.refuse(cause),
        }
    }
}
