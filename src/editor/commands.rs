//! What can be done to the open graph, each as one step that can be undone.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Editor;
use crate::content::format::GraphKind;
use crate::tools::debug::NodeName;
use crate::tools::diagram::{
    Analysis, Card, Content, Diagram, End, Joint, Link, Offer, Pin, Point, Wire, wire_from,
};
use crate::tools::draw::{Geometry, arrange};
use crate::tools::edit::{Edit, Slot, Workspace};

impl Editor {
    pub(super) fn edit_graph(&mut self, edits: Vec<Edit>) -> bool {
        if self.graph.is_built_in() {
            self.notices.refuse("A built-in function cannot be changed");
            self.graph.read(&self.project);
            return false;
        }
        self.apply(edits)
    }

    fn path(&self) -> String {
        self.graph.path.clone()
    }

    /// Once anything is placed by hand, all else must keep the place that it is shown in.
    pub(super) fn pinning(&self) -> Edit {
        Edit::Place { path: self.path(), places: self.graph.unplaced() }
    }

    pub(super) fn setting(&self, node: &str, slot: Slot, value: Option<Value>) -> Edit {
        let (path, node) = (self.path(), node.into());
        match value {
            Some(value) => Edit::SetSlot { path, node, slot, value },
            None => Edit::ClearSlot { path, node, slot },
        }
    }

    pub(super) fn linking(&self, Link { node, slot, value }: Link) -> Edit {
        self.setting(&node, slot, Some(value))
    }

    /// The card and the slot that a wire is written in.
    pub(super) fn slot_of(&self, wire: Wire) -> Option<(&str, &Slot)> {
        let cards = &self.graph.diagram.cards;
        let (from, to) = (&cards[wire.from.card], &cards[wire.to.card]);
        match (wire.from.pin, wire.to.pin) {
            (Pin::Exit(row), _) => Some((&from.id, &from.exits[row].slot)),
            (_, Pin::Input(row)) if !wire.is_mention => Some((&to.id, &to.inputs[row].slot)),
            _ => None,
        }
    }

    pub(super) fn unlinking(&self, wire: Wire) -> Option<Edit> {
        self.slot_of(wire).map(|(node, slot)| self.setting(node, slot.clone(), None))
    }

    pub(super) fn unlink_all(&mut self, is_meant: impl Fn(End) -> bool) {
        let mut wires = self.graph.diagram.wires.clone();
        wires.retain(|wire| is_meant(wire.from) || is_meant(wire.to));
        // The later steps of a sequence go first, so that the earlier keep their numbers.
        wires.sort_by_key(|wire| std::cmp::Reverse(wire.from));
        let edits = wires.into_iter().filter_map(|wire| self.unlinking(wire)).collect();
        self.edit_graph(edits);
    }

    pub(super) fn commit_move(&mut self) {
        let places = self.graph.selected_places();
        self.edit_graph(vec![self.pinning(), Edit::Place { path: self.path(), places }]);
    }

    /// Adds a node at a point, and asks for the first input that it lacks. If a wire was dropped
    /// there, the point is where that joins it.
    pub(super) fn add_node(&mut self, offer: &Offer, at: Point, wire: Option<End>) {
        let id = self.project.workspace.free_id(&self.graph.path, &offer.id);
        let joint = wire.zip(offer.joins.as_ref());
        let port = joint.and_then(|(_, joint)| self.port_offset(offer, &id, joint));
        let at = self.snapped(port.map_or(at, |[x, y]| [at[0] - x, at[1] - y]));
        let add = Edit::AddNode { path: self.path(), id: id.clone(), node: offer.node.clone(), at };
        let joint = joint.and_then(|(end, joint)| self.joining(&id, joint, end));
        if !self.edit_graph([self.pinning(), add].into_iter().chain(joint).collect()) {
            return;
        }
        let lacking = self.graph.card(&id).and_then(|card| {
            let (inputs, fields) =
                (&self.graph.diagram.cards[card].inputs, &self.graph.geometry.cards[card].fields);
            let (row, area) =
                fields.iter().find(|(row, _)| inputs[*row].content == Content::Missing)?;
            Some((card, *row, area.min))
        });
        self.graph.select([id]);
        if let Some((card, row, corner)) = lacking {
            let corner = self.view().to_screen(corner);
            self.open_field(card, row, corner);
        }
    }

    /// Where a port would be on the card of a node that has not been added yet.
    fn port_offset(&self, offer: &Offer, id: &str, joint: &Joint) -> Option<Point> {
        let add = Edit::AddNode {
            path: self.path(),
            id: id.into(),
            node: offer.node.clone(),
            at: [0.0; 2],
        };
        let mut trial = Workspace::open(Arc::new(self.project.workspace.draft())).ok()?;
        trial.apply(vec![add]).ok()?;
        let diagram = Analysis::of(&trial.draft()).diagram(&self.graph.path).ok()?;
        let card = diagram.cards.iter().position(|card| card.id == id)?;
        let Card { exits, inputs, outputs, .. } = &diagram.cards[card];
        let pin = match joint {
            Joint::FlowIn => Pin::FlowIn,
            Joint::Exit(slot) => Pin::Exit(exits.iter().position(|row| row.slot == *slot)?),
            Joint::Input(slot) => Pin::Input(inputs.iter().position(|row| row.slot == *slot)?),
            Joint::Output(name) => Pin::Output(outputs.iter().position(|row| row.name == *name)?),
        };
        Some(Geometry::new(&diagram, &arrange(&diagram)).pin(End { card, pin }))
    }

    fn joining(&self, new: &str, joint: &Joint, End { card, pin }: End) -> Option<Edit> {
        let old = &self.graph.diagram.cards[card];

        let (node, slot, value) = match (pin, joint) {
            (Pin::Exit(row), Joint::FlowIn) => (old.id.as_str(), &old.exits[row].slot, json!(new)),
            (Pin::FlowIn, Joint::Exit(slot)) => (new, slot, json!(old.id)),
            (Pin::Output(row), Joint::Input(slot)) => {
                (new, slot, wire_from(&old.id, &old.outputs[row].name))
            }
            (Pin::Input(row), Joint::Output(port)) => {
                (old.id.as_str(), &old.inputs[row].slot, wire_from(new, port))
            }
            _ => return None,
        };
        Some(self.setting(node, slot.clone(), Some(value)))
    }

    pub(super) fn add_comment(&mut self, text: &str, at: Point) {
        let id = self.project.workspace.free_id(&self.graph.path, "comment");
        let add = Edit::AddComment { path: self.path(), id: id.clone(), text: text.into(), at };
        if self.edit_graph(vec![self.pinning(), add]) {
            self.graph.select([id]);
        }
    }

    pub(super) fn delete_selection(&mut self) {
        let ids = Vec::from_iter(self.graph.selection.clone());
        let nodes = (!ids.is_empty()).then(|| Edit::Delete { path: self.path(), ids });
        let wire = self.graph.selected_wire.and_then(|wire| self.unlinking(wire));
        self.edit_graph(wire.into_iter().chain(nodes).collect());
    }

    pub(super) fn copied(&self) -> Option<String> {
        let places = self.graph.selected_places();
        (!places.is_empty()).then(|| self.project.workspace.copy(&self.graph.path, &places))
    }

    pub(super) fn paste(&mut self, text: &str, at: Point) {
        match self.project.workspace.read_clip(&self.graph.path, text, at) {
            Err(cause) => self.notices.refuse(cause),
            Ok(clip) => {
                let ids = clip.ids();
                if self.edit_graph(vec![self.pinning(), Edit::Paste { path: self.path(), clip }]) {
                    self.graph.select(ids);
                }
            }
        }
    }

    pub(super) fn duplicate(&mut self) {
        let corners =
            self.graph.selected_places().into_iter().map(|(_, place)| egui::Pos2::from(place));
        if let Some((text, corner)) = self.copied().zip(corners.reduce(egui::Pos2::min)) {
            self.paste(&text, [corner.x + 40.0, corner.y + 40.0]);
        }
    }

    /// Lays the whole graph out afresh.
    pub(super) fn tidy(&mut self) {
        let mut loose = Diagram::clone(&self.graph.diagram);
        loose.cards.iter_mut().for_each(|card| card.position = None);
        loose.comments.iter_mut().for_each(|comment| comment.position = None);
        let arranged = arrange(&loose);
        let ids = self.graph.areas().map(|(id, _)| id.clone());
        let places = ids.zip(arranged.cards.into_iter().chain(arranged.comments)).collect();
        if self.edit_graph(vec![Edit::Place { path: self.path(), places }]) {
            self.graph.select([]);
            self.graph.fit(self.canvas_area.size());
        }
    }

    pub(super) fn rename_node(&mut self, old: &str, new: &str) {
        self.graph.carry_place(old, new);
        let was = self.node_name(old);
        if self.edit_graph(vec![Edit::rename_node(&self.graph.path, old, new)]) {
            self.graph.select([new.into()]);
            let now = self.node_name(new);
            if let Some(breakpoints) = self.session.debugger.as_mut().map(|it| &mut it.breakpoints)
            {
                let condition = breakpoints.condition(&was).map(String::from);
                breakpoints.set(was, None);
                breakpoints.set(now, condition);
            }
        }
    }

    /// Undoes or redoes, and shows the file in which that happened.
    pub(super) fn retrace(&mut self, is_redo: bool) {
        let workspace = &mut self.project.workspace;
        let were_behind = workspace.behind();
        let Some(path) = (if is_redo { workspace.redo() } else { workspace.undo() }) else {
            return;
        };
        let mut behind = workspace.behind();
        behind.retain(|path| !were_behind.contains(path));
        self.read_back();
        self.open_file(&path);
        if !behind.is_empty() {
            self.notices.tell(format!(
                "That takes out what another program changed in {}. {} brings it back",
                behind.join(", "),
                if is_redo { "Undo" } else { "Redo" }
            ));
        }
    }

    /// The path of the function that a node calls.
    pub(super) fn callee(&self, card: usize) -> Option<String> {
        let card = Some(&self.graph.diagram.cards[card]).filter(|card| card.type_name == "call")?;
        let name = card.inputs.iter().find_map(|row| match &row.content {
            Content::Literal(name) if row.slot == Slot::key("function") => Some(name),
            _ => None,
        });
        self.project.analysis.path_of(GraphKind::Function, name?).map(String::from)
    }

    pub(super) fn node_name(&self, id: &str) -> NodeName {
        let diagram = &self.graph.diagram;
        NodeName { kind: diagram.kind, graph: diagram.name.as_str().into(), id: id.into() }
    }

    pub(super) fn toggle_breakpoint(&mut self, id: &str) {
        let node = self.node_name(id);
        match self.session.debugger.as_mut().map(|debugger| &mut debugger.breakpoints) {
            Some(breakpoints) => {
                let condition = breakpoints.condition(&node).is_none().then(String::new);
                breakpoints.set(node, condition);
            }
            None => self.notices.refuse("The game is not running"),
        }
    }
}
