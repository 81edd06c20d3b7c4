//! The edits and commands that change the open graph. Building one changes nothing.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Command;
use super::dialogs::Purpose;
use super::open_graph::OpenGraph;
use crate::tools::diagram::{Analysis, Card, End, Joint, Offer, Pin, Point, Wire, wire_from};
use crate::tools::draw::{Geometry, arrange, tidy};
use crate::tools::edit::{Edit, Slot, Workspace};

impl OpenGraph {
    /// Writes the automatic layout into the file. Once one node is placed by hand, the others must
    /// stay where they are shown.
    pub fn pin_layout(&self) -> Edit {
        Edit::Place { path: self.path.clone(), places: self.unplaced() }
    }

    /// For an edit that gives something a position, and those that go with it.
    pub fn place(&self, edit: Edit, more: impl IntoIterator<Item = Edit>) -> Command {
        Command::EditGraph([self.pin_layout(), edit].into_iter().chain(more).collect())
    }

    pub fn set_slot(&self, node: &str, slot: Slot, value: Option<Value>) -> Edit {
        Edit::SetSlot { path: self.path.clone(), node: node.into(), slot, value }
    }

    /// Clears the slot that a wire is written in. The wire of an expression has none.
    pub fn unlink(&self, wire: Wire) -> Option<Edit> {
        let (from, to) = (&self.diagram.cards[wire.from.card], &self.diagram.cards[wire.to.card]);
        let (node, slot) = match (wire.from.pin, wire.to.pin) {
            (Pin::Exit(row), _) => (&from.id, &from.exits[row].slot),
            (_, Pin::Input(row)) if !wire.is_mention => (&to.id, &to.inputs[row].slot),
            _ => return None,
        };
        Some(self.set_slot(node, slot.clone(), None))
    }

    pub fn unlink_all(&self, is_meant: impl Fn(End) -> bool) -> Command {
        let mut wires = self.diagram.wires.clone();
        wires.retain(|wire| is_meant(wire.from) || is_meant(wire.to));
        // The later steps of a sequence go first, so that the earlier keep their numbers.
        wires.sort_by_key(|wire| std::cmp::Reverse(wire.from));
        Command::EditGraph(wires.into_iter().filter_map(|wire| self.unlink(wire)).collect())
    }

    /// Adds a node, and asks for the first value that it lacks. If a wire was dropped at `at`, the
    /// port that it connects to is put there.
    pub fn add_node(
        &self,
        workspace: &Workspace,
        offer: &Offer,
        at: Point,
        wire: Option<End>,
        snap: impl Fn(Point) -> Point,
    ) -> Command {
        let id = workspace.free_id(&self.path, &offer.id);
        let add = |at| Edit::add_node(&self.path, &id, offer.node.clone(), at);
        let joint = wire.zip(offer.joins.as_ref());
        let port =
            joint.and_then(|(_, joint)| self.port_offset(workspace, add([0.0; 2]), &id, joint));
        let add = add(snap(port.map_or(at, |[x, y]| [at[0] - x, at[1] - y])));
        let link = joint.and_then(|(end, joint)| self.link_new_node(&id, joint, end));
        self.place(add, link.into_iter().chain(self.join_frame_at(at, vec![id.clone()])))
            .then(Command::Select(vec![id.clone()]))
            .then(Command::OpenMissingField(id))
    }

    /// Where a port would be on the card of the node that `add` adds.
    fn port_offset(&self, files: &Workspace, add: Edit, id: &str, joint: &Joint) -> Option<Point> {
        let mut trial = Workspace::open(Arc::new(files.draft())).ok()?;
        trial.apply(vec![add]).ok()?;
        let diagram = Analysis::of(&trial.draft()).diagram(&self.path).ok()?;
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

    fn link_new_node(&self, new: &str, joint: &Joint, End { card, pin }: End) -> Option<Edit> {
        let old = &self.diagram.cards[card];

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
        Some(self.set_slot(node, slot.clone(), Some(value)))
    }

    pub fn add_comment(&self, workspace: &Workspace, text: &str, at: Point) -> Command {
        let id = workspace.free_id(&self.path, "comment");
        let join = self.join_frame_at(at, vec![id.clone()]);
        self.place(Edit::add_comment(&self.path, &id, text, at), join)
            .then(Command::Select(vec![id]))
    }

    pub fn ask_to_rename(&self, card: usize) -> Command {
        let id = &self.diagram.cards[card].id;
        Purpose::RenameNode(id.clone()).ask(id)
    }

    pub fn ask_to_edit_comment(&self, comment: usize) -> Command {
        let comment = &self.diagram.comments[comment];
        Purpose::EditComment(comment.id.clone()).ask(&comment.text)
    }

    pub fn delete_selection(&self) -> Command {
        let ids = Vec::from_iter(self.selection.clone());
        let nodes = (!ids.is_empty()).then(|| Edit::Delete { path: self.path.clone(), ids });
        let wire = self.selected_wire.and_then(|wire| self.unlink(wire));
        Command::EditGraph(wire.into_iter().chain(nodes).collect())
    }

    pub fn copy(&self, workspace: &Workspace, context: &egui::Context) {
        self.selection_as_json(workspace).into_iter().for_each(|text| context.copy_text(text));
    }

    fn selection_as_json(&self, workspace: &Workspace) -> Option<String> {
        let places = self.selected_places();
        (!places.is_empty()).then(|| workspace.copy(&self.path, &places))
    }

    pub fn paste(&self, workspace: &Workspace, text: &str, at: Point) -> Command {
        workspace.read_clip(&self.path, text, at).map_or_else(Command::Fail, |clip| {
            let select = Command::Select(clip.ids());
            let join = self.join_frame_at(at, clip.ids()).filter(|_| !clip.has_frames());
            self.place(Edit::Add { path: self.path.clone(), clip }, join).then(select)
        })
    }

    pub fn duplicate(&self, workspace: &Workspace) -> Command {
        let corners = self.selected_places().into_iter().map(|(_, place)| egui::Pos2::from(place));
        match self.selection_as_json(workspace).zip(corners.reduce(egui::Pos2::min)) {
            Some((text, corner)) => {
                self.paste(workspace, &text, [corner.x + 40.0, corner.y + 40.0])
            }
            None => Command::DONE,
        }
    }

    /// Runs the automatic layout on the whole graph.
    pub fn tidy(&self) -> Command {
        let arranged = tidy(&self.diagram, &self.geometry);
        let ids = self.areas().map(|(id, _)| id.clone());
        let places = ids.zip(arranged.cards.into_iter().chain(arranged.comments)).collect();
        Command::EditGraph(vec![Edit::Place { path: self.path.clone(), places }])
            .then(Command::Select(Vec::new()))
            .then(Command::FitView)
    }
}
