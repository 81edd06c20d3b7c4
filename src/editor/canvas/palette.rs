//! The palette: the nodes that can be added, by family or by search.

use egui::{Area, Context, Id, Key, Order, Pos2, RichText, ScrollArea, TextEdit, Ui, vec2};

use crate::editor::style;
use crate::editor::widgets::{
    bold, dim, focus, help_text, is_pressed_outside, line, marked, section, select_with_arrows,
    take_key, tinted,
};
use crate::tools::diagram::{End, Offer, Point};

const LIST_WIDTH: f32 = 250.0;
const HELP_WIDTH: f32 = 290.0;
const HEIGHT: f32 = 340.0;

/// Finds the nodes that match a text, and that a wire can connect to.
type Search<'a> = dyn Fn(&str, Option<End>) -> Vec<Offer> + 'a;

pub struct Palette {
    pub at: Point,
    /// The port whose wire was dropped here.
    pub wire: Option<End>,
    search: String,
    /// The results of `search`, once it has been run.
    offers: Option<Vec<Offer>>,
    chosen: Option<usize>,
    /// The family that is unfolded while there is no search.
    family: Option<String>,
    is_new: bool,
    pub is_closed: bool,
}

impl Palette {
    pub fn new(at: Point, wire: Option<End>) -> Self {
        let (search, offers, chosen, family) = Default::default();
        Self { at, wire, search, offers, chosen, family, is_new: true, is_closed: false }
    }

    /// Runs the search, and chooses the best result.
    fn look_up(&mut self, find: &Search) -> Vec<Offer> {
        self.chosen = (!self.is_tree()).then_some(0);
        find(&self.search, self.wire)
    }

    /// Returns the node that is picked.
    pub fn show(&mut self, context: &Context, at: Pos2, find: &Search) -> Option<Offer> {
        let (search_id, is_new) = (Id::unique("palette search"), std::mem::take(&mut self.is_new));
        if !context.memory(|memory| memory.has_focus(search_id)) {
            focus(context, search_id, "");
        }
        let mut offers = self.offers.take().unwrap_or_else(|| self.look_up(find));
        let has_moved = select_with_arrows(context, &mut self.chosen, offers.len());
        if has_moved {
            self.family = self.chosen.map(|at| offers[at].family.clone());
        }
        let [is_entered, is_escaped] = [Key::Enter, Key::Escape].map(|key| take_key(context, key));
        let (mut picked, mut is_stale) = (None, false);
        let corner = at + vec2(8.0, 8.0);
        let area = Area::new(Id::unique("palette")).order(Order::Foreground).fixed_pos(corner);
        let hint = if self.wire.is_some() { "Search nodes for this wire" } else { "Search nodes" };
        let shown = area.show(context, |ui| {
            style::popup().show(ui, |ui| {
                let search = TextEdit::singleline(&mut self.search).id(search_id).hint_text(hint);
                let search =
                    search.desired_width(LIST_WIDTH + HELP_WIDTH + 12.0).margin(vec2(6.0, 4.0));
                is_stale = ui.add(search).changed();
                ui.horizontal_top(|ui| {
                    column(ui, ("offers", &self.search.clone()), LIST_WIDTH, |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        picked = self.list(ui, &offers, has_moved);
                    });
                    ui.add_space(6.0);
                    let chosen = self.chosen.and_then(|at| offers.get(at));
                    column(ui, "help", HELP_WIDTH, |ui| help(ui, chosen));
                });
            });
        });
        if is_stale {
            offers = self.look_up(find);
        }
        let picked = picked.or(self.chosen.filter(|_| is_entered));
        let picked = picked.filter(|&at| at < offers.len()).map(|at| offers.swap_remove(at));
        let is_left = !is_new && is_pressed_outside(context, shown.response.rect);
        (self.offers, self.is_closed) = (Some(offers), picked.is_some() || is_escaped || is_left);
        picked
    }

    /// With no search and no wire, only one family's nodes are listed at a time.
    fn is_tree(&self) -> bool {
        self.search.trim().is_empty() && self.wire.is_none()
    }

    /// Returns the index of the offer that is clicked.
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
            ui.label(dim("No matching nodes"));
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
    ui.label(marked(&offer.help, 13.0, ui.visuals().text_color()));
    if !offer.ports.is_empty() {
        section(ui, "Ports", |_| {});
    }
    for (port, help) in &offer.ports {
        ui.colored_label(style::TEXT, port.replace("->", "→"));
        ui.add_space(-4.0);
        help_text(ui, help);
    }
}

fn column(ui: &mut Ui, key: impl egui::AsIdSalt, width: f32, contents: impl FnOnce(&mut Ui)) {
    let (size, layout) = (vec2(width, HEIGHT), egui::Layout::top_down(egui::Align::Min));
    ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        let scroll = ScrollArea::vertical().id_salt(key).max_height(HEIGHT);
        scroll.auto_shrink(false).show(ui, contents);
    });
}
