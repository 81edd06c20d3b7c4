//! The palette: the nodes that can be added, by family or by search.

use egui::{Area, Context, Id, Key, Order, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::widgets::{
    arrow_through, bold, dim, focus, is_pressed_outside, line, section, take_key, tinted,
};
use super::{Editor, style};
use crate::tools::diagram::{End, Offer, Point};

const LIST_WIDTH: f32 = 250.0;
const HELP_WIDTH: f32 = 290.0;
const HEIGHT: f32 = 340.0;

pub struct Palette {
    at: Point,
    pub wire: Option<End>,
    search: String,
    /// For `search`, once they have been looked up.
    offers: Option<Vec<Offer>>,
    chosen: Option<usize>,
    /// The family that is unfolded while there is no search.
    family: Option<String>,
    is_new: bool,
}

impl Palette {
    pub fn place(&self) -> Point {
        self.at
    }

    /// With no search and no wire, only one family's nodes are listed at a time.
    fn is_tree(&self) -> bool {
        self.search.trim().is_empty() && self.wire.is_none()
    }

    /// Gives the offer that is clicked.
    fn list(&mut self, ui: &mut Ui, offers: &[Offer], has_moved: bool) -> Option<usize> {
        let (mut clicked, is_pointing) = (None, ui.input(|input| input.pointer.is_moving()));
        for (at, offer) in offers.iter().enumerate() {
            let is_open = !self.is_tree() || self.family.as_ref() == Some(&offer.family);
            if self.is_tree() && (at == 0 || offers[at - 1].family != offer.family) {
                let title = format!("{}  {}", if is_open { "⏷" } else { "⏵" }, offer.family);
                if line(ui, RichText::new(title).color(style::TEXT), false).clicked() {
                    self.family = (!is_open).then(|| offer.family.clone());
                    self.chosen = (!is_open).then_some(at);
                }
            }
            if !is_open {
                continue;
            }
            let (indent, family) =
                if self.is_tree() { ("    ", "") } else { ("", offer.family.as_str()) };
            let words =
                tinted(&[(&format!("{indent}{}", offer.title), style::TEXT), (family, style::DIM)]);
            let row = line(ui, words, self.chosen == Some(at));
            if has_moved && self.chosen == Some(at) {
                row.scroll_to_me(None);
            } else if row.hovered() && is_pointing {
                self.chosen = Some(at);
            }
            clicked = clicked.or(row.clicked().then_some(at));
        }
        if offers.is_empty() {
            ui.label(dim("No node fits"));
        }
        clicked
    }
}

fn help(ui: &mut Ui, offer: Option<&Offer>) {
    let Some(offer) = offer else {
        ui.label(dim("Type to search, or open a family. The arrow keys choose, and Enter adds."));
        return;
    };
    ui.label(bold(&offer.title));
    ui.label(&offer.help);
    if !offer.ports.is_empty() {
        section(ui, "Ports", |_| {});
    }
    for (port, help) in &offer.ports {
        ui.label(RichText::new(port.replace("->", "→")).color(style::TEXT));
        ui.add_space(-4.0);
        ui.label(dim(help).small());
    }
}

impl Editor {
    pub(super) fn open_palette(&mut self, at: Point, wire: Option<End>) {
        let (search, offers, chosen, family) = Default::default();
        self.palette = Some(Palette { at, wire, search, offers, chosen, family, is_new: true });
    }

    /// The offers for the palette's search, of which the best is then chosen.
    fn look_up(&self, palette: &mut Palette) -> Vec<Offer> {
        palette.chosen = (!palette.is_tree()).then_some(0);
        self.project.analysis.offers(
            &self.graph.path,
            &self.graph.diagram,
            &palette.search,
            palette.wire,
        )
    }

    pub(super) fn show_palette(&mut self, context: &Context) {
        let Some(mut palette) = self.palette.take() else { return };
        let (search_id, is_new) = (Id::new("palette search"), std::mem::take(&mut palette.is_new));
        focus_unless_typing(context, search_id);
        let mut offers = palette.offers.take().unwrap_or_else(|| self.look_up(&mut palette));
        let has_moved = arrow_through(context, &mut palette.chosen, offers.len());
        if has_moved {
            palette.family = palette.chosen.map(|at| offers[at].family.clone());
        }
        let (is_entered, is_escaped) =
            (take_key(context, Key::Enter), take_key(context, Key::Escape));
        let (mut picked, mut is_stale) = (None, false);
        let corner = self.view().to_screen(palette.at) + vec2(8.0, 8.0);
        let area = Area::new(Id::new("palette")).order(Order::Foreground).fixed_pos(corner);
        let shown = area.show(context, |ui| {
            style::popup().show(ui, |ui| {
                let hint = if palette.wire.is_some() {
                    "Search the nodes that fit"
                } else {
                    "Search nodes"
                };
                let search =
                    TextEdit::singleline(&mut palette.search).id(search_id).hint_text(hint);
                is_stale = ui
                    .add(search.desired_width(LIST_WIDTH + HELP_WIDTH).margin(vec2(6.0, 4.0)))
                    .changed();
                ui.horizontal_top(|ui| {
                    column(ui, ("offers", &palette.search.clone()), LIST_WIDTH, |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        picked = palette.list(ui, &offers, has_moved);
                    });
                    ui.add_space(6.0);
                    column(ui, "help", HELP_WIDTH, |ui| {
                        help(ui, palette.chosen.and_then(|at| offers.get(at)))
                    });
                });
            });
        });
        if is_stale {
            offers = self.look_up(&mut palette);
        }
        if let Some(offer) =
            picked.or(palette.chosen.filter(|_| is_entered)).and_then(|at| offers.get(at))
        {
            self.add_node(offer, palette.at, palette.wire);
        } else if !is_escaped && (is_new || !is_pressed_outside(context, shown.response.rect)) {
            self.palette = Some(Palette { offers: Some(offers), ..palette });
        }
    }
}

fn focus_unless_typing(context: &Context, id: Id) {
    if !context.memory(|memory| memory.has_focus(id)) {
        focus(context, id, "");
    }
}

fn column(ui: &mut Ui, key: impl std::hash::Hash, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(width, HEIGHT),
        egui::Layout::top_down(egui::Align::Min),
        |ui| {
            ui.set_min_size(vec2(width, HEIGHT));
            ScrollArea::vertical()
                .id_salt(key)
                .max_height(HEIGHT)
                .auto_shrink(false)
                .show(ui, contents);
        },
    );
}
