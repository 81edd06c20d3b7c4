//! The lines that show values of the running game, which unfold into their parts.

use egui::collapsing_header::{CollapsingState, paint_default_icon};
use egui::{DragValue, Id, Label, RichText, Ui};

use crate::base::Value;
use crate::editor::widgets::{Entry, Tip, caption, dim, rounded};
use crate::editor::{Command, Commands, style};
use crate::tools::debug::{Debugger, Settable};
use crate::world::{Watched, WatchedPart, World};

const PARTS_AT_ONCE: usize = 30;
const WHO_WIDTH: f32 = 60.0;
const LEAST_VALUE_WIDTH: f32 = 64.0;

/// A variable, or a part of one.
pub struct Row {
    pub name: String,
    pub words: String,
    pub value: Value,
    /// `None` if it can only be read.
    pub place: Option<Settable>,
}

impl Row {
    pub fn new(world: &World, name: &str, value: Value, place: Option<Settable>) -> Self {
        Self { name: name.into(), words: world.show(&value), value, place }
    }

    pub fn of(world: &World, name: &str, watched: Watched) -> Option<Self> {
        Some(Self::new(world, name, watched.read(world)?, Some(Settable::World(watched.into()))))
    }

    pub fn id(&self, ui: &Ui) -> Id {
        self.watched().map_or(ui.scope_id().with(&self.name), |it| Id::unique(format!("{it:?}")))
    }

    fn watched(&self) -> Option<&WatchedPart> {
        if let Some(Settable::World(watched)) = &self.place { Some(watched) } else { None }
    }

    /// How many rows it unfolds to. An empty map unfolds too, to ask about a key that it has lost.
    pub fn part_count(&self) -> Option<usize> {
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

/// Keeps the line whose Who? was pressed under the pointer, while the rewind changes the lines above it.
pub struct Pin {
    row: Id,
    y: f32,
    /// How far down the whole list is moved for that.
    pub shift: f32,
}

impl Pin {
    /// It holds until the pointer leaves the list, or scrolls it.
    pub fn holds(&self, ui: &Ui) -> bool {
        let is_scrolling = ui.input(|input| input.smooth_scroll_delta.y != 0.0);
        ui.rect_contains_pointer(ui.available_rect_before_wrap()) && !is_scrolling
    }
}

pub struct Rows<'a> {
    pub debugger: &'a Debugger,
    pub commands: &'a mut Commands,
    /// In lower case.
    pub filter: String,
    pub pin: &'a mut Option<Pin>,
}

impl Rows<'_> {
    pub fn is_wanted(&self, name: &str) -> bool {
        self.filter.is_empty() || name.to_lowercase().contains(&self.filter)
    }

    /// Shows those that the filter leaves.
    pub fn list(&mut self, ui: &mut Ui, rows: &[Row]) {
        let wanted = Vec::from_iter(rows.iter().filter(|row| self.is_wanted(&row.name)));
        self.lines(ui, &wanted);
    }

    /// The names are as wide as the longest needs. One that would leave no room has a line to itself.
    fn lines(&mut self, ui: &mut Ui, rows: &[&Row]) {
        let needed = |row: &&Row| {
            let name = ui.painter().layout_no_wrap(
                row.name.clone(),
                style::font(13.0, false),
                style::TEXT,
            );
            name.size().x + 2.0 + row.part_count().map_or(0.0, |_| ui.spacing().indent + 3.0)
        };
        let (widths, room) = (Vec::from_iter(rows.iter().map(needed)), ui.available_width());
        let fitting = widths.iter().filter(|width| **width <= room - WHO_WIDTH - LEAST_VALUE_WIDTH);
        let column = fitting.fold(0.3 * room, |most, width| width.max(most));
        for (row, width) in rows.iter().zip(widths) {
            let id = row.id(ui);
            let mut fold = row
                .part_count()
                .map(|_| CollapsingState::load_with_default_open(ui.ctx(), id, false));
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let toggle = fold.as_mut().map(|it| it.show_toggle_button(ui, paint_default_icon));
                let own = if width > column { room } else { column };
                let own = own - toggle.map_or(0.0, |it| it.rect.width() + 3.0);
                let label = caption(ui, RichText::new(&row.name).color(style::TEXT), own.max(12.0));
                if label.on_hover_text(format!("{} = {}", row.name, row.words)).clicked() {
                    fold.iter_mut().for_each(|fold| fold.toggle(ui));
                }
                if width <= column {
                    self.value(ui, row, id);
                }
            });
            if width > column {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    ui.add_space(column + 3.0);
                    self.value(ui, row, id);
                });
            }
            fold.iter().for_each(|fold| fold.store(ui.ctx()));
            if fold.is_some_and(|fold| fold.is_open()) {
                ui.indent(id, |ui| self.parts(ui, row));
            }
        }
    }

    fn value(&mut self, ui: &mut Ui, row: &Row, id: Id) {
        match &row.place {
            Some(place) => {
                let width = (ui.available_width() - WHO_WIDTH).max(20.0);
                self.commands.extend(value_box(ui, &row.words, place, width))
            }
            None => _ = ui.add(Label::new(dim(rounded(&row.words))).truncate()),
        }
        let Some(watched) = row.watched() else { return };
        let who = ui.small_button("Who?").tip("Who changed this?");
        let y = who.rect.center().y;
        if who.clicked() {
            self.commands.push(find_last_write(watched.clone()));
            let shift = self.pin.as_ref().map_or(0.0, |pin| pin.shift);
            *self.pin = Some(Pin { row: id, y, shift });
        } else if let Some(pin) = self.pin.as_mut().filter(|pin| pin.row == id) {
            pin.shift += pin.y - y;
        }
    }

    pub fn parts(&mut self, ui: &mut Ui, row: &Row) {
        let (id, count) = (row.id(ui), row.part_count().unwrap_or(0));
        let (page, mut first) = (id.with("first part"), 0);
        if count > PARTS_AT_ONCE {
            first = ui.data(|data| data.get_temp::<usize>(page)).unwrap_or(0).min(count - 1);
            let from = DragValue::new(&mut first).range(0..=count - 1).prefix("From ");
            ui.add(from.suffix(format!(" of {count}")));
            ui.data_mut(|data| data.insert_temp(page, first));
        }
        self.lines(ui, &Vec::from_iter(&row.parts(self.debugger.world(), first)));
        let (Value::Map(_), Some(map)) = (&row.value, row.watched()) else { return };
        let entry =
            Entry::new("", "Who? Type a key, even a removed one", ui.available_width() - 8.0);
        if let Some(typed) = entry.show(ui, (id, "key")).filter(|typed| !typed.trim().is_empty()) {
            let entry = self.debugger.entry_of(map, &typed);
            self.commands.push(entry.map_or_else(Command::Fail, find_last_write));
        }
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
