//! The pages of a tilemap and of a tileset.

use egui::{
    Align2, Event, Key, PointerButton, Popup, Response, Sense, Stroke, StrokeKind, Ui, Vec2,
};
use serde_json::json;

use super::edges;
use super::map_view::{Grid, LEAST_CELL, MapView};
use super::palette::{Palette, paint_tile, tile_controls, tile_heading};
use super::strokes::{BrushStroke, Tool, Typed};
use crate::base::tiles::{Bounds, Tilemap};
use crate::editor::assets::{Camera, FORM_WIDTH, Shown, add, dial, pictures};
use crate::editor::widgets::{choice_menu, help_text, section, tool};
use crate::editor::{Command, Commands, GAME_FILE, forms, style};
use crate::tools::edit::{Cell, Edit, NewAsset};

const TOOLS: [(Tool, Key, &str, &str); 5] = [
    (Tool::Brush, Key::B, "Brush", "Paint tiles"),
    (Tool::Rectangle, Key::R, "Rectangle", "Drag from corner to corner"),
    (Tool::Fill, Key::G, "Fill", "Replace a patch of equal tiles"),
    (Tool::Eraser, Key::E, "Eraser", "Erase tiles"),
    (Tool::Pick, Key::I, "Pick", "Take a tile from the map, as a right click does"),
];

#[derive(Default)]
pub struct TilePainter {
    tool: Tool,
    /// The tool to go back to once a tile has been chosen.
    painting_tool: Tool,
    palette: Palette,
    view: MapView,
    typed: Option<Typed>,
}

impl TilePainter {
    pub fn load(&mut self, shown: Shown) {
        let is_typed = shown.section == "tilemaps" && shown.entry().get("file").is_none();
        self.typed = is_typed.then(|| Typed::new(shown)).flatten();
    }

    pub fn choose_tile(&mut self, key: &str) {
        self.palette.tile = key.parse().ok();
    }

    /// Escape, and the key of a tool, drop a stroke that has not ended.
    pub fn press(&mut self, key: Key) {
        let Some(typed) = &mut self.typed else { return };
        let tool = TOOLS.iter().find(|(_, own, ..)| *own == key).map(|(tool, ..)| *tool);
        if tool.is_some() || key == Key::Escape {
            typed.take_stroke();
        }
        tool.into_iter().for_each(|tool| self.choose_tool(tool));
    }

    fn choose_tool(&mut self, tool: Tool) {
        self.tool = tool;
        if !matches!(tool, Tool::Eraser | Tool::Pick) {
            self.painting_tool = tool;
        }
    }

    pub fn show_tileset(&mut self, ui: &mut Ui, shown: Shown, commands: &mut Commands) {
        shown.page(ui, |ui| {
            let (catalog, help) = (shown.catalog(), "An empty map of the screen's size");
            if let Some(tileset) = catalog.tilesets.get(shown.name)
                && tool(ui, "New tilemap", help, true)
            {
                commands.push(add(NewAsset::tilemap(
                    shown.game,
                    shown.name,
                    tileset.size,
                    catalog.screen,
                )));
            }
            shown.form(ui, &["legend"], commands);
            section(ui, "Tiles", |_| {});
            self.palette.show(ui, shown, None, commands);
            let tile = self.palette.chosen(shown, None);
            let Some(tile) = tile else { return help_text(ui, "The + adds a tile.") };
            ui.set_max_width(ui.available_width().min(FORM_WIDTH));
            ui.horizontal(|ui| tile_heading(ui, shown, tile, commands));
            let at = ["tilesets", shown.name, "legend", &tile.to_string()];
            forms::form(ui, shown.model, &at, commands);
        });
    }

    pub fn show_tilemap(
        &mut self,
        ui: &mut Ui,
        shown: Shown,
        camera: &mut Camera,
        commands: &mut Commands,
    ) {
        self.view.surroundings.refresh(shown.model.project, shown.name);
        let Some(Typed { rows, .. }) = &self.typed else {
            return self.show_tiled(ui, shown, camera, commands);
        };
        let (bounds, empty) = (rows.bounds, rows.empty());
        let name = shown.entry()["tileset"].as_str().unwrap_or_default();
        let (tileset, mut resized) = (Shown { section: "tilesets", name, ..shown }, None);
        shown.bar(ui, |ui| {
            for (tool, key, label, help) in TOOLS {
                let button = ui.selectable_label(self.tool == tool, label);
                if button.on_hover_text(format!("{help} ({})", key.name())).clicked() {
                    self.choose_tool(tool);
                }
            }
            ui.separator();
            self.view_controls(ui);
        });
        shown.details(ui, |ui| {
            shown.problems(ui, None);
            ui.horizontal_wrapped(|ui| {
                tile_controls(ui, tileset, self.palette.chosen(tileset, Some(empty)), commands);
                if tool(ui, "More…", "Its colour and type, on the tileset's page", true) {
                    commands.push(Command::show(&tileset.at()));
                }
            });
            let list = egui::ScrollArea::vertical().id_salt("palette").max_height(116.0);
            if list.show(ui, |ui| self.palette.show(ui, tileset, Some(empty), commands)).inner {
                self.tool = self.painting_tool;
            }
            ui.horizontal_wrapped(|ui| {
                for (axis, label) in ["Columns", "Rows"].into_iter().enumerate() {
                    ui.label(label);
                    let most = Tilemap::LONGEST_SIDE as u32;
                    if let Some((side, is_done)) =
                        dial(ui, (shown.name, label), bounds.size[axis], 1..=most)
                    {
                        let mut size = bounds.size.map(|side| side.max(1));
                        size[axis] = side;
                        resized = Some((Bounds { size, ..bounds }, is_done));
                    }
                }
                ui.separator();
                ui.label("Tileset");
                let names = Vec::from_iter(shown.catalog().tilesets.names());
                if let Some(at) = choice_menu(ui, name, names.iter().copied()) {
                    let key = ["tilemaps", shown.name, "tileset"];
                    commands.push(Command::edit(Edit::set(GAME_FILE, &key, json!(names[at]))));
                }
                self.offer_place(ui, shown, commands);
            });
        });

        let Some(typed) = &self.typed else { return };
        let (response, painter, grid) = surface(ui, &typed.tilemap, camera);
        let tile = self.palette.chosen(tileset, Some(empty)).filter(|_| self.tool != Tool::Eraser);
        commands.extend(self.follow_pointer(&response, grid, tile.unwrap_or(empty), shown.name));
        self.paint(&painter, &response, grid, tile, shown);
        resized.iter().for_each(|(bounds, _)| edges::paint_outline(&painter, grid, *bounds));
        let typed_size = resized.filter(|(_, is_done)| *is_done).map(|(bounds, _)| bounds);
        if let Some(bounds) = edges::show(ui, &painter, grid, bounds).or(typed_size) {
            camera.move_origin(Vec2::from(bounds.first.map(|along| along as f32)) * grid.cell);
            commands
                .push(Command::edit(Edit::ResizeTilemap { tilemap: shown.name.into(), bounds }));
        }
    }

    fn view_controls(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.view.shows_grid, "Grid");
        ui.checkbox(&mut self.view.shows_blocking, "Blocking")
            .on_hover_text("Show the tiles that block");
        if self.view.surroundings.opening().is_some() {
            ui.checkbox(&mut self.view.shows_surroundings, "Scene")
                .on_hover_text("Show its backdrop, its objects and the next rooms, dimmed");
        }
    }

    fn offer_place(&self, ui: &mut Ui, shown: Shown, commands: &mut Commands) {
        let Some(opening) = self.view.surroundings.opening() else {
            return shown.offer_kind(ui, commands);
        };
        let help = "Open the place that shows it, on the Scenes page";
        commands.extend(tool(ui, "Place objects", help, true).then_some(opening));
    }

    /// Also a typed tilemap that has no tileset.
    fn show_tiled(
        &mut self,
        ui: &mut Ui,
        shown: Shown,
        camera: &mut Camera,
        commands: &mut Commands,
    ) {
        let Some(file) = shown.entry().get("file") else {
            return shown.page(ui, |ui| shown.form(ui, &["rows", "layer"], commands));
        };
        shown.bar(ui, |ui| {
            self.view_controls(ui);
            self.offer_place(ui, shown, commands);
        });
        shown.details(ui, |ui| {
            let file = file.as_str().unwrap_or("its file");
            let is_saved = !shown.model.project.workspace.differs_from_disk(file);
            let start = if is_saved { "Edit" } else { "Save the game, and then edit" };
            help_text(
                ui,
                &format!("{start} {file} in Tiled. It is reloaded whenever you save it there."),
            );
            shown.form(ui, &["tileset", "rows"], commands);
        });
        let Some(Some(tilemap)) = shown.catalog().tilemaps.get(shown.name) else { return };
        let (response, painter, grid) = surface(ui, tilemap, camera);
        self.view.paint(&painter, tilemap, grid, shown.catalog().screen.background);
        let at = response.hover_pos().map(|point| grid.cell_at(point));
        if let Some((at, (_, tile))) = at.and_then(|at| Some((at, tilemap.top(at)?))) {
            paint_status(&painter, at, &tilemap.tileset.name(tile));
        }
    }

    /// Goes by events, since a frame may have several moves, and both a press and a release.
    fn follow_pointer(
        &mut self,
        view: &Response,
        grid: Grid,
        tile: char,
        name: &str,
    ) -> Option<Command> {
        let (typed, mut painted) = (self.typed.as_mut()?, None);
        // A click that closes a menu is only for that.
        let is_here =
            (view.is_pointer_button_down_on() || view.clicked()) && !Popup::is_any_open(&view.ctx);
        let mut picked = view.interact_pointer_pos().filter(|_| view.secondary_clicked());
        for event in view.ctx.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed,
                    modifiers,
                } => {
                    let at = grid.cell_at(pos);
                    if !pressed {
                        typed.extend_stroke(self.tool, at);
                        painted = typed.take_stroke();
                    } else if is_here && (self.tool == Tool::Pick || modifiers.alt) {
                        picked = Some(pos);
                    } else if is_here {
                        typed.begin_stroke(self.tool, at, tile);
                    }
                }
                Event::PointerMoved(to) => typed.extend_stroke(self.tool, grid.cell_at(to)),
                _ => {}
            }
        }
        // The button may have come up while the page was hidden.
        if !view.ctx.input(|input| input.pointer.primary_down()) {
            typed.take_stroke();
        }
        if let Some(tile) = picked.and_then(|point| typed.rows.get(grid.cell_at(point))) {
            (self.palette.tile, self.tool) = (Some(tile), self.painting_tool);
        }
        let BrushStroke { tile, cells, .. } = painted.filter(|stroke| !stroke.cells.is_empty())?;
        Some(Command::edit(Edit::Paint { tilemap: name.into(), cells, tile }))
    }

    fn paint(
        &mut self,
        painter: &egui::Painter,
        view: &Response,
        grid: Grid,
        tile: Option<char>,
        shown: Shown,
    ) {
        let Some(Typed { rows, tilemap, .. }) = &self.typed else { return };
        self.view.paint(painter, tilemap, grid, shown.catalog().screen.background);
        if shown.catalog().tilemaps.get(shown.name).is_some_and(Option::is_none) {
            for at in grid.cells_in(rows.bounds, view.rect) {
                let is_unknown = |it: &char| tilemap.tileset.tile((None, (*it).into())).is_none();
                if let Some(unknown) = rows.get(at).filter(is_unknown) {
                    let (area, fill) = (grid.area_of(at), style::ERROR.gamma_multiply(0.6));
                    painter.rect_filled(area, 0, fill);
                    if area.height() >= 12.0 {
                        painter.text(
                            area.center(),
                            Align2::CENTER_CENTER,
                            unknown,
                            style::font(11.0, true),
                            style::TEXT,
                        );
                    }
                }
            }
        }
        let at = view.hover_pos().map(|point| grid.cell_at(point));
        let Some((at, under)) = at.and_then(|at| Some((at, rows.get(at)?))) else { return };
        if let Some(tile) = tile.filter(|_| self.tool != Tool::Pick) {
            let mut ghost = painter.clone();
            ghost.set_opacity(0.7);
            paint_tile(&ghost, &tilemap.tileset, tile, grid.area_of(at));
        }
        painter.rect_stroke(
            grid.area_of(at),
            0,
            Stroke::new(1.5, style::LIVE),
            StrokeKind::Outside,
        );
        paint_status(painter, at, &format!("\"{under}\""));
    }
}

/// Takes the rest of the page for a tilemap.
fn surface(ui: &mut Ui, tilemap: &Tilemap, camera: &mut Camera) -> (Response, egui::Painter, Grid) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let cell = Vec2::from(tilemap.tileset.size.map(|side| side as f32));
    let (whole, side) = (pictures::rect(tilemap.area([0.0; 2])), cell.min_elem());
    let view = camera.look(&response, whole, side, LEAST_CELL / side);
    (response, painter, Grid { view, cell })
}

fn paint_status(painter: &egui::Painter, [x, y]: Cell, tile: &str) {
    let corner = painter.clip_rect().left_bottom() + egui::vec2(4.0, -17.0);
    pictures::paint_label(painter, corner, format!("[{x}, {y}]  {tile}"), style::TEXT);
}
