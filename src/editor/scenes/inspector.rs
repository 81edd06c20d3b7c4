//! The properties of the selected object, or else of the scene or location itself.

use egui::{ComboBox, ScrollArea, Ui};
use serde_json::json;

use super::Scenes;
use crate::base::words::count;
use crate::content::format::GraphKind;
use crate::content::format::json::entries;
use crate::editor::widgets::{self, bold, caption, caution, choice_menu, help_text, section, tool};
use crate::editor::{Command, Commands, Model, forms};
use crate::tools::edit::List;
use crate::tools::stage::{Address, Item, Role, Stage, Subject};

impl Scenes {
    pub(super) fn show_inspector(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        model: Model,
        commands: &mut Commands,
    ) {
        let chosen = self.selection.first().and_then(|address| stage.find(address));
        let item = chosen.map(|at| &stage.items[at]).or(stage.subject_item());
        section(ui, "Properties", |ui| {
            let is_object = chosen.is_some_and(|at| stage.items[at].role == Role::Object);
            if is_object || matches!(stage.subject, Subject::Scene(_) | Subject::Location(_)) {
                ui.menu_button("Actions", |ui| {
                    commands.extend(match is_object {
                        true => self.show_actions(ui, stage, model),
                        false => self.show_place_menu(ui, stage, &stage.subject, model),
                    })
                });
            }
        });
        let scroll =
            ScrollArea::vertical().id_salt(format!("{:?}", item.map(|it| &it.entry.address)));
        scroll.auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 4.0);
            match item {
                Some(_) if self.selection.len() > 1 => {
                    ui.label(bold(format!("{} selected", count(self.selection.len(), "object"))));
                    commands.extend(self.choose_list(ui, stage));
                }
                Some(item) => self.show_item(ui, stage, item, model, commands),
                None if stage.subject == Subject::Map => {
                    help_text(
                        ui,
                        "The map is the game's world, and its locations are rooms or levels.",
                    );
                }
                None => {
                    help_text(ui, "These objects are in play from the start, and in every scene.");
                    commands.extend(tilemap_buttons(ui, stage, None, model));
                }
            }
        });
    }

    fn show_item(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        item: &Item,
        model: Model,
        commands: &mut Commands,
    ) {
        let (entry, layout) = (&item.entry, &stage.layout);
        if let Address::Entry(..) = entry.address {
            let (name, key) =
                (entry.name.as_deref().unwrap_or_default(), format!("{:?}", entry.address));
            if let Some(new) = widgets::Entry::new(name, "No name", f32::INFINITY).show(ui, key) {
                let edits = layout.rename(entry, new.trim(), &model.project.analysis);
                commands.push(edits.map_or_else(Command::Fail, Command::Edit));
            }
        } else {
            ui.label(bold(entry.title()));
        }
        if layout.has_kind(&entry.kind) {
            ui.horizontal_wrapped(|ui| {
                commands.extend(kind_buttons(ui, stage, item, model));
                commands.extend(tilemap_buttons(ui, stage, Some(item), model));
                let help = "Put the objects of its Tiled map in the game";
                let placing = layout.place_tiled_objects(entry);
                commands.extend(
                    placing.filter(|_| tool(ui, "Tiled objects", help, true)).map(Command::Edit),
                );
            });
        }
        match &entry.address {
            Address::Entry(list, index) => {
                if let Some(container) =
                    item.container.filter(|&at| stage.items[at].role == Role::Object)
                {
                    let kind = &stage.items[container].entry.kind;
                    caution(
                        ui,
                        &format!("It is a part of every {kind}, so a change reaches them all."),
                    );
                }
                commands.extend(self.choose_list(ui, stage));
                if *list == List::Scenes {
                    let mut shows_map = layout.written(&entry.address).get("window").is_some();
                    if ui.checkbox(&mut shows_map, "Shows the map").changed() {
                        let [width, height] = layout.catalog.screen.size;
                        let window = shows_map.then(|| json!([0, 0, width, height]));
                        commands.push(Command::edit(list.set(*index, &["window"], window)));
                    }
                }
                let index = index.to_string();
                let at = [&list.keys()[..], &[&index]].concat();
                let mut left_out = vec!["name", "file", "instance", "transform"];
                left_out.extend((*list != List::Scenes).then_some("window"));
                forms::form_without(ui, model, &at, &left_out, commands);
                // These two are not indented, since the panel is narrow.
                forms::form(ui, model, &[&at[..], &["instance"]].concat(), commands);
                section(ui, "Transform", |_| {});
                forms::form(ui, model, &[&at[..], &["transform"]].concat(), commands);
            }
            Address::Tiled(list, index, _) => {
                let file = layout.written(&entry.address)["file"].as_str().unwrap_or_default();
                caution(
                    ui,
                    &format!(
                        "It comes from {file}, and is edited in Tiled. Saving there updates it here."
                    ),
                );
                if tool(
                    ui,
                    "Remove the map's objects",
                    "Stops placing them. The file stays as it is",
                    true,
                ) {
                    commands.push(Command::edit(list.set(*index, &[], None)));
                }
            }
            Address::Marker(kind, name) => {
                help_text(ui, "A named point, which graphs find with `marker_position`.");
                forms::row(ui, model, &["objects", kind, "markers", name], commands);
            }
            Address::Kind(_) => {
                help_text(ui, "What you place here is a child of each object of this kind.")
            }
        }
    }

    /// Moves the selected objects between the stage's lists.
    fn choose_list(&mut self, ui: &mut Ui, stage: &Stage) -> Option<Command> {
        let lists = stage.lists();
        let position = |address: &Address| match address {
            Address::Entry(list, _) => lists.iter().position(|it| it == list),
            _ => None,
        };
        let all: Vec<usize> = self.selection.iter().map(position).collect::<Option<_>>()?;
        let mut chosen = *all.first().filter(|_| lists.len() > 1)?;
        let label = |at: usize| match (&lists[at], &stage.subject) {
            (List::Map, _) => "In every location",
            (List::Always, _) => "Always",
            (_, Subject::Location(_)) => "In this location",
            _ => "In this scene",
        };
        let row = ui.horizontal(|ui| {
            caption(ui, "In play", 50.0);
            let choices = ComboBox::from_id_salt("list").width(ui.available_width());
            choices.show_index(ui, &mut chosen, lists.len(), label).changed()
        });
        row.inner.then(|| self.add(stage.transfer(&self.selection, &lists[chosen])))
    }
}

/// They lead to an item's kind, its graphs and its children.
fn kind_buttons(ui: &mut Ui, stage: &Stage, item: &Item, model: Model) -> Option<Command> {
    let kind = item.entry.kind.as_str();
    let mut command = tool(ui, "Kind", &format!("Open the kind {kind}"), true)
        .then(|| Command::show(&["objects", kind]));
    let components =
        stage.layout.json["objects"][kind]["components"].as_array().into_iter().flatten();
    let graphs = Vec::from_iter(components.filter_map(|name| {
        Some((
            name.as_str()?,
            model.project.analysis.path_of(GraphKind::Component, name.as_str()?)?,
        ))
    }));
    let chosen = match graphs[..] {
        [] => None,
        [(name, _)] => tool(ui, "Graph", &format!("Open the component {name}"), true).then_some(0),
        _ => choice_menu(ui, "Graphs", graphs.iter().map(|(name, _)| *name)),
    };
    command = command.or(chosen.map(|at| Command::OpenFile(graphs[at].1.into())));
    let is_plain = item.role == Role::Object && !item.is_location();
    if is_plain
        && tool(ui, "Children", "Lay out the children that each object of this kind has", true)
    {
        command = Some(Command::show(&["objects", kind, "contents"]));
    }
    command
}

/// They open an item's tilemap, or give it one of its own. With no item, they add one to the game.
fn tilemap_buttons(
    ui: &mut Ui,
    stage: &Stage,
    item: Option<&Item>,
    model: Model,
) -> Option<Command> {
    let (layout, analysis) = (&stage.layout, &model.project.analysis);
    let entry = item.map(|item| &*item.entry);
    let add = |tileset: Option<&str>| {
        let area = item.filter(|it| it.is_location()).map(|it| it.outline.bounds());
        match layout.add_tilemap(
            entry,
            tileset,
            area.unwrap_or(layout.catalog.screen.area()),
            analysis,
        ) {
            Ok((edits, name)) => Command::Edit(edits).then(Command::show(&["tilemaps", &name])),
            Err(cause) => Command::Fail(cause),
        }
    };
    if let Some((entry, name)) = entry.and_then(|it| Some((it, layout.tilemap_of(it)?))) {
        let is_typed = layout.json["tilemaps"][name].get("file").is_none();
        let opens = tool(
            ui,
            if is_typed { "Paint tiles" } else { "Tilemap" },
            &format!("Open the tilemap {name}"),
            true,
        );
        let is_shared = is_typed
            && matches!(entry.address, Address::Entry(..))
            && layout.own_tilemap(entry, analysis).is_none();
        let help =
            format!("Something else shows {name} too. This makes a copy, to paint by itself");
        let copies = is_shared && tool(ui, "Own tilemap", &help, true);
        return opens
            .then(|| Command::show(&["tilemaps", name]))
            .or_else(|| copies.then(|| add(None)));
    }
    if item.is_some_and(|it| it.role == Role::Object && !it.is_location()) {
        return None;
    }
    let tilesets = Vec::from_iter(entries(&layout.json["tilesets"]).map(|(name, _)| name.as_str()));
    let help = "Adds a blank tilemap, and opens it";
    match tilesets[..] {
        [] => tool(ui, "Add a tilemap", "It needs a tileset, which Assets can make", true)
            .then(|| Command::show(&["tilesets"])),
        [only] => tool(ui, "Add a tilemap", help, true).then(|| add(Some(only))),
        _ => choice_menu(ui, "Add a tilemap", tilesets.iter().copied())
            .map(|at| add(Some(tilesets[at]))),
    }
}
