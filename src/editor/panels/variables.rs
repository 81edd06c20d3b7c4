//! The variables of the running game, to read, to change and to ask about.

use egui::collapsing_header::{CollapsingState, paint_default_icon};
use egui::{CollapsingHeader, DragValue, Label, RichText, Ui};

use super::game_view::has_logic;
use crate::base::words::count;
use crate::base::{Id, ObjectId, Value};
use crate::editor::widgets::{
    Entry, caption, choice_menu, dim, help_text, icon_button, rounded, section,
};
use crate::editor::{Command, Commands, style};
use crate::lang::check::Operation;
use crate::lang::program::Program;
use crate::lang::vm::watch::Instance;
use crate::tools::debug::{Debugger, Settable};
use crate::world::{Property, Variable, Watched, WatchedPart, World, gate_of};

const MOST_LISTED_OBJECTS: usize = 500;
const PARTS_AT_ONCE: usize = 30;

/// A variable, or a part of one.
struct Row {
    name: String,
    words: String,
    value: Value,
    /// `None` if it can only be read.
    place: Option<Settable>,
}

impl Row {
    fn new(world: &World, name: &str, value: Value, place: Option<Settable>) -> Self {
        Self { name: name.into(), words: world.show(&value), value, place }
    }

    fn watched(&self) -> Option<&WatchedPart> {
        if let Some(Settable::World(watched)) = &self.place { Some(watched) } else { None }
    }

    /// How many rows it unfolds to. An empty map unfolds too, to ask about a key that it has lost.
    fn part_count(&self) -> Option<usize> {
        match &self.value {
            Value::List(list) => Some(list.len()).filter(|&count| count > 0),
            Value::Map(map) => Some(map.len()),
            Value::Structure(record) => Some(record.values().len()),
            _ => None,
        }
    }

    /// One page of its items, entries or fields.
    fn parts(&self, world: &World, first: usize) -> Vec<Row> {
        let row = |name: &str, key: &Value, value: &Value| {
            let place = self.watched().map(|whole| Settable::World(whole.child(key)));
            Row::new(world, name, value.clone(), place)
        };
        let keyed = |key: &Value, value: &Value| row(&world.printer().show_key(key), key, value);
        match &self.value {
            Value::Map(map) => {
                let entries = map.sorted(first + PARTS_AT_ONCE).into_iter().skip(first);
                entries.map(|(key, value)| keyed(key, value)).collect()
            }
            Value::Structure(record) => {
                let fields = record.fields().skip(first).take(PARTS_AT_ONCE);
                fields.map(|(it, value)| row(&it.name, &Value::text(&it.name), value)).collect()
            }
            list => {
                let indexes = (first..first + PARTS_AT_ONCE).map(|at| Value::Number(at as f64));
                indexes.map_while(|at| Some(keyed(&at, &*list.part(&at).ok()??))).collect()
            }
        }
    }
}

fn row(world: &World, name: &str, watched: Watched) -> Option<Row> {
    Some(Row::new(world, name, watched.read(world)?, Some(Settable::World(watched.into()))))
}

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
            let row = row(world, &format!("gate {gate}"), watched)?;
            let words = gate_state(type_name, row.value.to_scalar());
            return Some(Row { words, place: None, ..row });
        }
        let Some((component, trigger)) = name.rsplit_once('/') else {
            return row(world, name, watched);
        };
        let components = catalog.kinds[object.kind].components.iter();
        let graph =
            components.map(|it| &program.graphs[it.index()]).find(|it| *it.name == *component)?;
        let node = graph.flow_order.iter().find(|&&node| graph.id(node) == trigger)?;
        let Operation::Trigger(fires) = graph.operation(*node) else { return None };
        let mode = fires.modes.as_ref()?.names.get(watched.read(world)?.to_scalar() as usize)?;
        Some(Row { words: mode.to_string(), ..row(world, &format!("mode of {trigger}"), watched)? })
    };
    catalog.kinds[object.kind].fields.iter().filter_map(field).collect()
}

pub fn show(ui: &mut Ui, debugger: &Debugger, commands: &mut Commands) {
    let (world, halt) = (debugger.world(), debugger.stop().map(|stop| &stop.halt));
    let held = halt.into_iter().flat_map(|halt| &halt.held);
    let held = Vec::from_iter(held.map(|(it, value)| {
        Row::new(world, &it.name, value.clone(), Some(Settable::Held(it.clone())))
    }));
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
        variable_rows(ui, debugger, &held, commands);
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
    variable_rows(ui, debugger, &globals, commands);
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
    variable_rows(ui, debugger, &own, commands);
    variable_rows(ui, debugger, &properties[..1], commands);
    let rest = CollapsingHeader::new("Other transform properties").id_salt(is_chosen);
    rest.show(ui, |ui| variable_rows(ui, debugger, &properties[1..], commands));
}

fn variable_rows(ui: &mut Ui, debugger: &Debugger, rows: &[Row], commands: &mut Commands) {
    for row @ Row { name, words, .. } in rows {
        let id = row
            .watched()
            .map_or(ui.scope_id().with(name), |it| egui::Id::unique(format!("{it:?}")));
        let count = row.part_count();
        let mut fold = count.map(|_| CollapsingState::load_with_default_open(ui.ctx(), id, false));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = 0.38 * ui.available_width();
            let toggle = fold.as_mut().map(|it| it.show_toggle_button(ui, paint_default_icon));
            let width = width - toggle.map_or(0.0, |it| it.rect.width() + 3.0);
            let label = caption(ui, RichText::new(name).color(style::TEXT), width.max(12.0));
            if label.on_hover_text(format!("{name} = {words}")).clicked() {
                fold.iter_mut().for_each(|fold| fold.toggle(ui));
            }
            match &row.place {
                Some(place) => {
                    commands.extend(value_box(ui, words, place, ui.available_width() - 60.0))
                }
                None => _ = ui.add(Label::new(dim(rounded(words))).truncate()),
            }
            if let Some(watched) = row.watched()
                && ui.small_button("Who?").on_hover_text("Who changed this?").clicked()
            {
                commands.push(find_last_write(watched.clone()));
            }
        });
        let Some((fold, count)) = fold.zip(count) else { continue };
        fold.store(ui.ctx());
        if fold.is_open() {
            ui.indent(id, |ui| part_rows(ui, debugger, row, (id, count), commands));
        }
    }
}

fn part_rows(
    ui: &mut Ui,
    debugger: &Debugger,
    row: &Row,
    (id, count): (egui::Id, usize),
    commands: &mut Commands,
) {
    let (page, mut first) = (id.with("first part"), 0);
    if count > PARTS_AT_ONCE {
        first = ui.data(|data| data.get_temp::<usize>(page)).unwrap_or(0).min(count - 1);
        let from = DragValue::new(&mut first).range(0..=count - 1).prefix("From ");
        ui.add(from.suffix(format!(" of {count}")));
        ui.data_mut(|data| data.insert_temp(page, first));
    }
    variable_rows(ui, debugger, &row.parts(debugger.world(), first), commands);
    let (Value::Map(_), Some(map)) = (&row.value, row.watched()) else { return };
    let entry = Entry::new("", "Who? Type a key, even a removed one", ui.available_width() - 8.0);
    if let Some(typed) = entry.show(ui, (id, "key")).filter(|typed| !typed.trim().is_empty()) {
        commands.push(debugger.entry_of(map, &typed).map_or_else(Command::Fail, find_last_write));
    }
}

pub fn find_last_write(watched: WatchedPart) -> Command {
    Command::debug(move |debugger| debugger.who_wrote(watched, true))
}

pub fn value_box(ui: &mut Ui, value: &str, place: &Settable, width: f32) -> Option<Command> {
    let key = match place {
        Settable::Held(held) => format!("held {}", held.name),
        Settable::World(_) => format!("{place:?}"),
    };
    let typed = Entry::new(&rounded(value), "", width).show(ui, key)?;
    Some(Command::SetValue(place.clone(), typed))
}
