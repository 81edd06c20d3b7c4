//! The variables of the running game, to read, to change and to ask about.

use egui::{CollapsingHeader, Ui};

use super::game_view::has_logic;
use super::state_rows::{Row, Rows};
use crate::base::words::count;
use crate::base::{Id, ObjectId};
use crate::editor::widgets::{choice_menu, help_text, icon_button, section};
use crate::editor::{Command, Commands};
use crate::lang::check::Operation;
use crate::lang::program::Program;
use crate::lang::vm::watch::Instance;
use crate::tools::debug::Settable;
use crate::world::{Property, Variable, Watched, World, gate_of};

const MOST_LISTED_OBJECTS: usize = 500;

/// What a gate remembers, in words.
fn gate_state(type_name: &str, state: f64) -> String {
    match type_name {
        "flip_flop" => format!("{} is next", if state == 0.0 { "a" } else { "b" }),
        "wait_for_all" => {
            format!("{} followed", count((state as u64).count_ones() as usize, "wire"))
        }
        _ => format!("first has run {}", count(state as usize, "time")),
    }
}

fn fields(world: &World, program: &Program, id: ObjectId) -> Vec<Row> {
    let Some(object) = world.objects.get(id) else { return Vec::new() };
    let catalog = &world.catalog;
    let field = |(field, _): &(_, _)| {
        let (name, watched) =
            (catalog.fields.name(*field), Watched::Variable(Variable::Field(id, *field)));
        if let Some((type_name, gate)) = gate_of(catalog, *field) {
            let row = Row::of(world, &format!("gate {gate}"), watched)?;
            let words = gate_state(type_name, row.value.to_scalar());
            return Some(Row { words, place: None, ..row });
        }
        let Some((component, trigger)) = name.rsplit_once('/') else {
            return Row::of(world, name, watched);
        };
        let components = catalog.kinds[object.kind].components.iter();
        let graph =
            components.map(|it| &program.graphs[it.index()]).find(|it| *it.name == *component)?;
        let node = graph.flow_order.iter().find(|&&node| graph.id(node) == trigger)?;
        let Operation::Trigger(fires) = graph.operation(*node) else { return None };
        let mode = fires.modes.as_ref()?.names.get(watched.read(world)?.to_scalar() as usize)?;
        Some(Row {
            words: mode.to_string(),
            ..Row::of(world, &format!("mode of {trigger}"), watched)?
        })
    };
    catalog.kinds[object.kind].fields.iter().filter_map(field).collect()
}

pub fn show(ui: &mut Ui, view: &mut Rows) {
    let debugger = view.debugger;
    let (world, halt) = (debugger.world(), debugger.stop().map(|stop| &stop.halt));
    let held = halt.into_iter().flat_map(|halt| &halt.held);
    let held = Vec::from_iter(held.map(|(it, value)| {
        Row::new(world, &it.name, value.clone(), Some(Settable::Held(it.clone())))
    }));
    let globals = world.catalog.globals.iter().filter_map(|(id, _)| {
        let name = format!("${}", world.catalog.globals.name(id));
        Row::of(world, &name, Watched::Variable(Variable::Global(id)))
    });
    let globals: Vec<Row> =
        Row::of(world, "state", Watched::State).into_iter().chain(globals).collect();
    let running = halt.and_then(|halt| halt.instance());
    let chosen = debugger.focus().instance;
    if !held.is_empty() {
        section(ui, "In this flow", |_| {});
        view.list(ui, &held);
    }
    if let Some(running) = running.filter(|running| Some(*running) != chosen) {
        section(ui, &format!("Running on {}", instance_name(world, running)), |_| {});
        instance_rows(ui, view, running);
    }
    let title = chosen.map_or("No object is selected".into(), |it| {
        format!("Selected: {}", instance_name(world, it))
    });
    section(ui, &title, |ui| object_menu(ui, world, chosen.is_some(), view.commands));
    match chosen {
        Some(chosen) => instance_rows(ui, view, chosen),
        None => {
            help_text(ui, "Click an object in the game to see its variables and only its flows.")
        }
    }
    section(ui, "Game", |_| {});
    view.list(ui, &globals);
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

fn instance_rows(ui: &mut Ui, view: &mut Rows, instance: Instance) {
    let (debugger, world) = (view.debugger, view.debugger.world());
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
        |&it: &Property| Row::of(world, it.name(), Watched::Variable(Variable::Transform(id, it)));
    let properties: Vec<Row> = Property::ALL.iter().filter_map(property).collect();
    let is_chosen = debugger.focus().instance == Some(instance);
    view.list(ui, &own);
    if !view.filter.is_empty() {
        return view.list(ui, &properties);
    }
    view.list(ui, &properties[..1]);
    let rest = CollapsingHeader::new("Other transform properties").id_salt(is_chosen);
    rest.show(ui, |ui| view.list(ui, &properties[1..]));
}
