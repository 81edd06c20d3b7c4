//! The variables of the running game, to read, to change and to ask about.

use egui::{CollapsingHeader, RichText, Ui};

use super::game_view::has_logic;
use crate::base::{Id, ObjectId};
use crate::editor::widgets::{
    Entry, caption, choice_menu, help_text, icon_button, rounded, section,
};
use crate::editor::{Command, Commands, style};
use crate::lang::check::Operation;
use crate::lang::program::Program;
use crate::lang::vm::watch::Instance;
use crate::tools::debug::{Debugger, Settable};
use crate::world::{Property, Variable, Watched, World};

const MOST_LISTED_OBJECTS: usize = 500;

/// A variable's name, its printed value, and where it is.
type Row = (String, String, Settable);

fn row(world: &World, name: &str, watched: Watched) -> Option<Row> {
    Some((name.into(), world.show(&watched.read(world)?), Settable::World(watched)))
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
        let components = catalog.kinds[object.kind].components.iter();
        let graph =
            components.map(|it| &program.graphs[it.index()]).find(|it| *it.name == *component)?;
        let node = graph.flow_order.iter().find(|&&node| graph.id(node) == trigger)?;
        let Operation::Trigger(fires) = graph.operation(*node) else { return None };
        let mode = fires.modes.as_ref()?.names.get(watched.read(world)?.to_scalar() as usize)?;
        Some((format!("mode of {trigger}"), mode.to_string(), Settable::World(watched)))
    };
    catalog.kinds[object.kind].fields.iter().filter_map(field).collect()
}

pub fn show(ui: &mut Ui, debugger: &Debugger, commands: &mut Commands) {
    let (world, halt) = (debugger.world(), debugger.stop().map(|stop| &stop.halt));
    let held = halt.into_iter().flat_map(|halt| &halt.held);
    let held = Vec::from_iter(
        held.map(|(it, words)| (it.name.clone(), words.clone(), Settable::Held(it.clone()))),
    );
    let globals = world.catalog.globals.iter().filter_map(|(id, _)| {
        let name = format!("${}", world.catalog.globals.name(id));
        row(world, &name, Watched::Variable(Variable::Global(id)))
    });
    let globals: Vec<Row> =
        row(world, "state", Watched::State).into_iter().chain(globals).collect();
    let running = halt.and_then(|halt| halt.instance());
    let chosen = debugger.focus().instance;
    if !held.is_empty() {
        section(ui, "In this flow", |_| {});
        variable_rows(ui, &held, commands);
    }
    if let Some(running) = running.filter(|running| Some(*running) != chosen) {
        section(ui, &format!("Running on {}", instance_name(world, running)), |_| {});
        instance_rows(ui, debugger, running, commands);
    }
    let title = chosen.map_or("No object is selected".into(), |it| {
        format!("Selected: {}", instance_name(world, it))
    });
    section(ui, &title, |ui| object_menu(ui, world, chosen.is_some(), commands));
    match chosen {
        Some(chosen) => instance_rows(ui, debugger, chosen, commands),
        None => {
            help_text(ui, "Click an object in the game to see its variables and only its flows.")
        }
    }
    section(ui, "Game", |_| {});
    variable_rows(ui, &globals, commands);
}

fn instance_name(world: &World, instance: Instance) -> String {
    match instance {
        Instance::Object(id) => world.printer().object_name(id),
        Instance::Cell([x, y]) => format!("cell [{x}, {y}]"),
    }
}

fn object_menu(ui: &mut Ui, world: &World, has_selection: bool, commands: &mut Commands) {
    if has_selection && icon_button(ui, "×", "Show the flows of all objects") {
        commands.push(Command::SelectInstance(None, false));
    }
    let objects = std::cell::LazyCell::new(|| {
        let mut objects = world.objects.in_order();
        objects.sort_by_key(|&id| !has_logic(world, world.objects[id].kind));
        objects.truncate(MOST_LISTED_OBJECTS);
        Vec::from_iter(objects.into_iter().map(|id| (id, world.printer().object_name(id))))
    });
    let names = std::iter::once(()).flat_map(|()| objects.iter().map(|(_, name)| name.as_str()));
    if let Some(id) = choice_menu(ui, "Select", names).map(|at| objects[at].0) {
        commands.push(Command::SelectInstance(Some(Instance::Object(id)), true));
    }
}

fn instance_rows(ui: &mut Ui, debugger: &Debugger, instance: Instance, commands: &mut Commands) {
    let world = debugger.world();
    let id = match instance {
        Instance::Object(id) if world.objects.get(id).is_some() => id,
        Instance::Object(_) => return help_text(ui, "It does not exist at this moment."),
        Instance::Cell(at) if (0..2).all(|axis| at[axis] < world.grid.shape.size[axis]) => {
            let [_, fade, hue, extra] = world.grid.read(Some(at)).0;
            let cell = world.view().show_cell(Some(at));
            ui.label(format!("{cell}; fade {fade}, hue {hue}, extra {extra}"));
            return;
        }
        Instance::Cell(_) => return,
    };
    let own = fields(world, debugger.program(), id);
    let property =
        |&it: &Property| row(world, it.name(), Watched::Variable(Variable::Transform(id, it)));
    let properties: Vec<Row> = Property::ALL.iter().filter_map(property).collect();
    let is_chosen = debugger.focus().instance == Some(instance);
    variable_rows(ui, &own, commands);
    variable_rows(ui, &properties[..1], commands);
    let rest = CollapsingHeader::new("Other transform properties").id_salt(is_chosen);
    rest.show(ui, |ui| variable_rows(ui, &properties[1..], commands));
}

fn variable_rows(ui: &mut Ui, rows: &[Row], commands: &mut Commands) {
    for (name, words, place) in rows {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            caption(ui, RichText::new(name).color(style::TEXT), 0.38 * ui.available_width())
                .on_hover_text(format!("{name} = {words}"));
            commands.extend(value_box(ui, words, place, ui.available_width() - 60.0));
            if let Settable::World(watched) = place
                && ui.small_button("Who?").on_hover_text("Who changed this?").clicked()
            {
                commands.push(find_last_write(*watched));
            }
        });
    }
}

pub fn find_last_write(watched: Watched) -> Command {
    Command::debug(move |debugger| debugger.who_wrote(watched, true))
}

pub fn value_box(ui: &mut Ui, value: &str, place: &Settable, width: f32) -> Option<Command> {
    let typed = Entry::new(&rounded(value), "", width).show(ui, format!("{place:?}"))?;
    Some(Command::SetValue(place.clone(), typed))
}
