//! A graph on the canvas: where its cards are, which are selected, and what part is in view.

use std::collections::{BTreeSet, HashMap};

use egui::{Pos2, Rect, Vec2, vec2};

use super::Project;
use crate::content::format::{GraphKind, library};
use crate::tools::debug::NodeName;
use crate::tools::diagram::{Analysis, Card, Content, Diagram, Point, Wire};
use crate::tools::draw::{Area, Geometry, Places, Primitive, arrange, wire_primitive};
use crate::tools::edit::Slot;

const ZOOMS: std::ops::RangeInclusive<f32> = 0.1..=2.0;
/// The least zoom at which text can be read.
const READABLE: f32 = 0.77;
const MARGIN: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the canvas that is at the top left of the view.
    pub corner: Pos2,
    pub zoom: f32,
}

#[derive(Default)]
pub struct OpenGraph {
    pub path: String,
    pub diagram: Diagram,
    /// Why the file has no diagram.
    pub failure: Option<String>,
    pub geometry: Geometry,
    /// The curve of each wire. Routing them round the cards is too slow to do in each frame.
    pub wires: Vec<Primitive>,
    /// The ids of nodes and comments.
    pub selection: BTreeSet<String>,
    pub selected_wire: Option<Wire>,
    camera: Option<Camera>,
    /// Where the automatic layout first put each card, so that an edit does not shuffle them.
    auto_layout: HashMap<String, Point>,
}

pub fn rect(area: Area) -> Rect {
    Rect::from_min_max(area.min.into(), area.max.into())
}

impl Camera {
    fn around(middle: Pos2, zoom: f32, view: Vec2) -> Self {
        Self { corner: middle - view / zoom / 2.0, zoom }
    }

    fn fitting(bounds: Rect, view: Vec2) -> Self {
        let zoom =
            ((view - Vec2::splat(2.0 * MARGIN)) / bounds.size().max(vec2(1.0, 1.0))).min_elem();
        Self::around(bounds.center(), zoom.clamp(*ZOOMS.start(), 1.0), view)
    }

    /// Zooms, keeping what is at `offset` from the view's corner where it is.
    pub fn zoomed(self, factor: f32, offset: Vec2) -> Self {
        let zoom = (self.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
        Self { corner: self.corner + offset / self.zoom - offset / zoom, zoom }
    }
}

impl OpenGraph {
    pub fn at(path: &str) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn is_built_in(&self) -> bool {
        library::has_path(&self.path)
    }

    pub fn exists(&self, project: &Project) -> bool {
        self.is_built_in() || project.analysis.graphs().any(|(.., path)| path == self.path)
    }

    pub fn read(&mut self, project: &Project) {
        let read = project.analysis.diagram(&self.path);
        self.failure = read.as_ref().err().cloned();
        self.diagram = read.unwrap_or_default();
        let mut placed = self.diagram.clone();
        let cards = placed.cards.iter_mut().map(|card| (&card.id, &mut card.position));
        let comments = placed.comments.iter_mut().map(|it| (&it.id, &mut it.position));
        for (id, position) in cards.chain(comments) {
            *position = position.or(self.auto_layout.get(id).copied());
        }
        self.put_at(&arrange(&placed));
        let unplaced = self.unplaced();
        self.auto_layout.extend(unplaced);
        let ids: BTreeSet<String> = self.areas().map(|(id, _)| id.clone()).collect();
        (self.selection, self.selected_wire) = (&self.selection & &ids, None);
    }

    pub fn forget_auto_layout(&mut self) {
        self.auto_layout.clear();
    }

    /// Keeps a node in place when it gets another id. If the new id is taken, the rename will be refused.
    pub fn copy_position(&mut self, old: &str, new: &str) {
        let is_free = self.areas().all(|(id, _)| id != new);
        if let Some(&place) = self.auto_layout.get(old).filter(|_| is_free) {
            self.auto_layout.insert(new.into(), place);
        }
    }

    /// Each node and then each comment, by id.
    pub fn areas(&self) -> impl DoubleEndedIterator<Item = (&String, Area)> {
        let (diagram, geometry) = (&self.diagram, &self.geometry);
        let cards =
            diagram.cards.iter().zip(&geometry.cards).map(|(card, frame)| (&card.id, frame.area));
        cards.chain(diagram.comments.iter().map(|it| &it.id).zip(geometry.comments.iter().copied()))
    }

    /// The positions of the nodes and comments that have none in the file.
    pub fn unplaced(&self) -> Vec<(String, Point)> {
        let positions = self.diagram.cards.iter().map(|card| card.position);
        let positions = positions.chain(self.diagram.comments.iter().map(|it| it.position));
        let unplaced = self.areas().zip(positions).filter(|(_, position)| position.is_none());
        unplaced.map(|((id, area), _)| (id.clone(), area.min)).collect()
    }

    pub fn selected_places(&self) -> Vec<(String, Point)> {
        let selected = self.areas().filter(|(id, _)| self.selection.contains(*id));
        selected.map(|(id, area)| (id.clone(), area.min)).collect()
    }

    /// Shows these at other positions, without editing the file.
    pub fn shift(&mut self, moved: &[(String, Point)]) {
        let moved: HashMap<&String, Point> = moved.iter().map(|(id, place)| (id, *place)).collect();
        let mut cards: Vec<Point> =
            self.areas().map(|(id, area)| *moved.get(id).unwrap_or(&area.min)).collect();
        let comments = cards.split_off(self.diagram.cards.len());
        self.put_at(&Places { cards, comments });
    }

    fn put_at(&mut self, places: &Places) {
        let Self { diagram, geometry, wires, .. } = self;
        *geometry = Geometry::new(diagram, places);
        *wires = diagram.wires.iter().map(|wire| wire_primitive(diagram, geometry, wire)).collect();
    }

    /// The cards from back to front. Those that are selected are in front.
    pub fn paint_order(&self) -> impl DoubleEndedIterator<Item = usize> {
        let layer = |is_selected| {
            (0..self.diagram.cards.len()).filter(move |&card| {
                self.selection.contains(&self.diagram.cards[card].id) == is_selected
            })
        };
        layer(false).chain(layer(true))
    }

    pub fn card(&self, id: &str) -> Option<usize> {
        self.diagram.cards.iter().position(|card| card.id == id)
    }

    pub fn node_name(&self, id: &str) -> NodeName {
        let Diagram { kind, name, .. } = &self.diagram;
        NodeName { kind: *kind, graph: name.as_str().into(), id: id.into() }
    }

    /// The path of the Function that a node calls.
    pub fn callee(&self, card: usize, analysis: &Analysis) -> Option<String> {
        let card = Some(&self.diagram.cards[card])
            .filter(|card| matches!(&*card.type_name, "call" | "evaluate"))?;
        let name = card.inputs.iter().find_map(|row| match &row.content {
            Content::Literal(name) if row.slot == Slot::key("function") => Some(name),
            _ => None,
        });
        analysis.path_of(GraphKind::Function, name?).map(String::from)
    }

    /// The one thing that is selected, if that is a node.
    pub fn selected_card(&self) -> Option<(usize, &Card)> {
        let index = self.card(self.selection.first().filter(|_| self.selection.len() == 1)?)?;
        Some((index, &self.diagram.cards[index]))
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = String>) {
        (self.selection, self.selected_wire) = (ids.into_iter().collect(), None);
    }

    /// At first it shows the whole graph or, if the text would be too small, its top left.
    pub fn camera(&mut self, view: Vec2) -> &mut Camera {
        let bounds = rect(self.geometry.bounds());
        self.camera.get_or_insert_with(|| match Camera::fitting(bounds, view) {
            whole if whole.zoom >= READABLE => whole,
            _ => Camera { corner: bounds.min - Vec2::splat(MARGIN), zoom: READABLE },
        })
    }

    pub fn selection_bounds(&self) -> Option<Area> {
        let selected = self.areas().filter(|(id, _)| self.selection.contains(*id));
        Area::around(selected.map(|(_, area)| area))
    }

    /// Brings a selection of several into view, or else everything.
    pub fn fit(&mut self, view: Vec2) {
        let bounds = self.selection_bounds().filter(|_| self.selection.len() > 1);
        self.camera = Some(Camera::fitting(rect(bounds.unwrap_or(self.geometry.bounds())), view));
    }

    /// Selects a node, and brings it into view if it is not.
    pub fn reveal(&mut self, id: &str, view: Vec2) {
        let Some(area) = self.card(id).map(|card| rect(self.geometry.cards[card].area)) else {
            return;
        };
        self.select([id.into()]);
        let bounds = rect(self.geometry.bounds()).expand(MARGIN);
        let camera = self.camera(view);
        let in_view = Rect::from_min_size(camera.corner, view / camera.zoom);
        if camera.zoom < READABLE || !in_view.shrink(MARGIN - 1.0).contains_rect(area) {
            let zoom = camera.zoom.max(READABLE);
            // As much of the graph as can be is kept in view around it.
            let leeway = ((bounds.size() - view / zoom) / 2.0).max(Vec2::ZERO);
            let middle = area.center().clamp(bounds.center() - leeway, bounds.center() + leeway);
            *camera = Camera::around(middle, zoom, view);
        }
    }
}
