//! The kinds that can be placed, each with its picture.

use std::rc::Rc;

use egui::emath::GuiRounding;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, Rect, ScrollArea, Sense, TextEdit, Ui, Vec2, vec2};

use super::{Picture, Placing, View};
use crate::content::format::json::entries;
use crate::editor::widgets::{dim, help_text};
use crate::editor::{Command, Commands, Model, forms, style};
use crate::tools::stage::{Stage, Subject, gallery};
use crate::world::World;

const CELL: Vec2 = vec2(60.0, 52.0);
const THUMBNAIL: f32 = 34.0;
/// With more kinds than this, there is a box to filter them by.
const MANY: usize = 12;

#[derive(Default)]
pub struct Palette {
    filter: String,
    /// The stage, the filter and the number of columns that the rest is for.
    made_for: Option<(Rc<Stage>, String, usize)>,
    /// Each with whether it has anything to draw.
    kinds: Vec<(String, bool)>,
    world: Option<Rc<World>>,
    picture: Picture,
}

/// The middle of a kind's picture, from the corner of the whole palette.
fn middle(index: usize, columns: usize) -> Vec2 {
    CELL * vec2((index % columns) as f32, (index / columns) as f32)
        + vec2(CELL.x, THUMBNAIL + 4.0) / 2.0
}

impl Palette {
    fn refresh(&mut self, stage: &Rc<Stage>, columns: usize) {
        let is_current = |(old, filter, count): &(Rc<Stage>, String, usize)| {
            Rc::ptr_eq(old, stage) && *filter == self.filter && *count == columns
        };
        if self.made_for.as_ref().is_some_and(is_current) {
            return;
        }
        self.made_for = Some((stage.clone(), self.filter.clone(), columns));
        let (layout, needle) = (&stage.layout, self.filter.trim().to_lowercase());
        let is_offered = |kind: &&String| {
            let subject = layout.subject_for(kind);
            matches!(subject, Subject::Kind(_))
                && subject != stage.subject
                && kind.to_lowercase().contains(&needle)
        };
        let kinds = Vec::from_iter(
            entries(&layout.json["objects"]).map(|(kind, _)| kind).filter(is_offered),
        );
        let placed = kinds.iter().enumerate().map(|(at, kind)| {
            let Vec2 { x, y } = middle(at, columns);
            (kind.as_str(), [x.into(), y.into()])
        });
        let (world, are_drawn) =
            gallery(&layout.catalog, &Vec::from_iter(placed), f64::from(THUMBNAIL) - 2.0);
        self.kinds = kinds.into_iter().cloned().zip(are_drawn).collect();
        self.world = Some(Rc::new(world));
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        stage: &Rc<Stage>,
        placing: &mut Option<Placing>,
        model: Model,
        commands: &mut Commands,
    ) {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(76.0);
                if ui.button("New kind").on_hover_text("Add a kind of object").clicked() {
                    commands.push(forms::ask_for_entry(ui, model, &["objects"]));
                }
                if self.kinds.len() > MANY || !self.filter.is_empty() {
                    ui.add(TextEdit::singleline(&mut self.filter).hint_text(dim("Filter")));
                }
            });
            let columns = (((ui.available_width() - 8.0) / CELL.x) as usize).max(1);
            self.refresh(stage, columns);
            let rows = self.kinds.len().div_ceil(columns).max(1) as f32;
            let most = if ui.content_rect().height() > 760.0 { 2.0 } else { 1.0 };
            // A part of the next row shows that there is more.
            let height = CELL.y * rows.min(most + 0.4);
            let scroll = ScrollArea::vertical()
                .id_salt("kinds")
                .max_height(height)
                .min_scrolled_height(height);
            scroll.auto_shrink(false).show(ui, |ui| match self.kinds.is_empty() {
                true if self.filter.is_empty() => {
                    help_text(ui, "Each kind of object is listed here, ready to be placed.")
                }
                true => help_text(ui, "No kind has such a name."),
                false => {
                    self.show_cells(ui, CELL * vec2(columns as f32, rows), stage, placing, commands)
                }
            });
        });
    }

    fn show_cells(
        &mut self,
        ui: &mut Ui,
        size: Vec2,
        stage: &Stage,
        placing: &mut Option<Placing>,
        commands: &mut Commands,
    ) {
        let area = ui.allocate_space(size).1.round_to_pixels(ui.pixels_per_point());
        let (columns, painter) = ((size.x / CELL.x).round() as usize, ui.painter());
        let background = style::paint(stage.layout.catalog.screen.background).to_opaque();
        for (at, (kind, is_drawn)) in self.kinds.iter().enumerate() {
            let thumbnail =
                Rect::from_center_size(area.min + middle(at, columns), Vec2::splat(THUMBNAIL));
            let cell = Rect::from_min_size(thumbnail.center_top() - vec2(CELL.x / 2.0, 2.0), CELL);
            if !ui.is_rect_visible(cell) {
                continue;
            }
            let response = ui.interact(cell, ui.scope_id().with(kind), Sense::CLICK | Sense::DRAG);
            let is_chosen = placing.as_ref().is_some_and(|it| it.kind == *kind);
            let hovered = if response.hovered() { style::LINE } else { Color32::TRANSPARENT };
            painter.rect_filled(
                cell,
                4,
                if is_chosen { ui.visuals().selection.bg_fill } else { hovered },
            );
            style::paint_outlined(painter, thumbnail, 3, background, style::LINE);
            if !is_drawn {
                let initial = kind.chars().take(1).collect::<String>();
                painter.text(
                    thumbnail.center(),
                    Align2::CENTER_CENTER,
                    initial,
                    style::font(15.0, true),
                    style::EXPRESSION,
                );
            }
            let mut job =
                LayoutJob::simple_singleline(kind.clone(), style::font(11.0, false), style::TEXT);
            job.wrap = TextWrapping::truncate_at_width(CELL.x - 2.0);
            let galley = painter.layout_job(job);
            painter.galley(
                thumbnail.center_bottom() + vec2(-galley.size().x / 2.0, 1.0),
                galley,
                style::TEXT,
            );

            if response.clicked() && is_chosen {
                *placing = None;
            } else if response.clicked() || response.drag_started_by(egui::PointerButton::Primary) {
                match Placing::new(stage, kind, !response.clicked()) {
                    Ok(new) => *placing = Some(new),
                    Err(cause) => commands.push(Command::Fail(cause)),
                }
            }
            response.context_menu(|ui| {
                for (label, at) in [
                    ("Open the kind", &["objects", kind][..]),
                    ("Lay out its children", &["objects", kind, "contents"]),
                ] {
                    commands.extend(ui.button(label).clicked().then(|| Command::show(at)));
                }
            });
            response.on_hover_text(format!(
                "{kind}: drag it into the view, or click it and then click there"
            ));
        }
        self.world.iter().for_each(|world| self.picture.paint(painter, world, View::plain(area)));
    }
}
