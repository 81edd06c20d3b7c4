//! The commands that frame, align and collapse what is selected in the open graph.

use serde_json::json;

use super::dialogs::Purpose;
use super::open_graph::OpenGraph;
use super::{Command, Project};
use crate::tools::collapse::Selection;
use crate::tools::diagram::Point;
use crate::tools::draw::{Alignment, Area, aligned, frame_around};
use crate::tools::edit::{Edit, Workspace};

impl OpenGraph {
    /// A frame counts as selected while all that it holds is.
    pub fn is_frame_selected(&self, frame: usize) -> bool {
        self.diagram.members(frame).all(|id| self.selection.contains(id))
    }

    fn selected_frames(&self) -> impl Iterator<Item = usize> {
        (0..self.diagram.frames.len()).filter(|&frame| self.is_frame_selected(frame))
    }

    /// The frame that is selected, if nothing else is.
    pub fn selected_frame(&self) -> Option<usize> {
        self.selected_frames().find(|&it| self.diagram.members(it).count() == self.selection.len())
    }

    pub fn holds_selected(&self, frame: usize) -> bool {
        self.diagram.members(frame).any(|id| self.selection.contains(id))
    }

    /// What is selected, other than as part of a whole frame.
    fn loose_selection(&self) -> Vec<String> {
        let mut loose = self.selection.clone();
        self.selected_frames()
            .flat_map(|it| self.diagram.members(it))
            .for_each(|id| _ = loose.remove(id));
        self.areas().map(|(id, _)| id.clone()).filter(|id| loose.contains(id)).collect()
    }

    /// The frame that the selection would join if it were dropped here.
    pub fn drop_frame(&self, at: Point) -> Option<usize> {
        let is_target = |&frame: &usize| {
            self.geometry.frames[frame].contains(at) && !self.holds_selected(frame)
        };
        (0..self.diagram.frames.len())
            .rfind(is_target)
            .filter(|_| !self.loose_selection().is_empty())
    }

    fn put_in(&self, frame: Option<usize>, ids: Vec<String>) -> Edit {
        let into = frame.map(|frame| self.diagram.frames[frame].id.clone());
        Edit::Frame { path: self.path.clone(), ids, into }
    }

    /// What is added inside a frame belongs to it.
    pub fn join_frame_at(&self, at: Point, ids: Vec<String>) -> Option<Edit> {
        let frame = self.geometry.frames.iter().rposition(|area| area.contains(at))?;
        Some(self.put_in(Some(frame), ids))
    }

    /// `pointer` is where the drag has ended.
    pub fn commit_move(&self, pointer: Point) -> Command {
        let place = Edit::Place { path: self.path.clone(), places: self.selected_places() };
        let join = self.drop_frame(pointer).map(|it| self.put_in(Some(it), self.loose_selection()));
        self.place(place, join)
    }

    pub fn ask_for_frame(&self) -> Command {
        match self.selected_frame() {
            Some(frame) => self.ask_to_retitle(frame),
            None if self.selection.iter().any(|id| self.card(id).is_some()) => {
                Purpose::NewFrame.ask("")
            }
            None => Command::Fail("Select the nodes to put a frame round".into()),
        }
    }

    pub fn ask_to_retitle(&self, frame: usize) -> Command {
        let frame = &self.diagram.frames[frame];
        Purpose::RetitleFrame(frame.id.clone()).ask(&frame.title)
    }

    /// Makes a frame round the selection, or with `id` gives that frame a new title.
    pub fn set_frame(&self, workspace: &Workspace, id: Option<&str>, title: &str) -> Command {
        if title.is_empty() {
            return Command::Fail("A frame needs a title".into());
        }
        if let Some(id) = id {
            return Command::EditGraph(vec![Edit::set(
                &self.path,
                &["frames", id, "title"],
                json!(title),
            )]);
        }
        let outline = frame_around(self.selection_bounds().unwrap_or_default(), title);
        // It also takes the comments that it would be drawn over.
        let is_in = |(id, area): &(&String, Area)| {
            self.selection.contains(*id) || (self.card(id).is_none() && area.overlaps(outline))
        };
        let ids = self.areas().filter(is_in).map(|(id, _)| id.clone()).collect();
        Command::EditGraph(workspace.new_frame(&self.path, title, ids))
    }

    pub fn unframe_selection(&self) -> Command {
        Command::EditGraph(vec![self.put_in(None, Vec::from_iter(self.selection.clone()))])
    }

    /// What moves as one when the selection is aligned: each whole frame, and each other node or comment.
    pub fn selected_parts(&self) -> Vec<(Area, Vec<&String>)> {
        let frames = self
            .selected_frames()
            .map(|it| (self.geometry.frames[it], self.diagram.members(it).collect()));
        // In a single frame, it is the contents that are meant.
        let mut parts: Vec<(Area, Vec<&String>)> =
            frames.filter(|_| self.selected_frame().is_none()).collect();
        let mut loose = self.selection.clone();
        parts.iter().flat_map(|(_, ids)| ids).for_each(|id| _ = loose.remove(*id));
        parts.extend(
            self.areas().filter(|(id, _)| loose.contains(*id)).map(|(id, area)| (area, vec![id])),
        );
        parts
    }

    pub fn align(&self, alignment: Alignment) -> Command {
        let (areas, ids): (Vec<Area>, Vec<_>) = self.selected_parts().into_iter().unzip();
        let moves = aligned(&areas, alignment);
        let moved = |(id, area): (&String, Area)| {
            let part = ids.iter().position(|ids| ids.contains(&id))?;
            Some((id.clone(), area.moved(moves[part]).min))
        };
        let places = self.areas().filter_map(moved).collect();
        self.place(Edit::Place { path: self.path.clone(), places }, None)
    }

    fn to_collapse<'a>(&'a self, project: &'a Project) -> Result<Selection<'a>, String> {
        let ids = Vec::from_iter(self.selection.clone());
        Selection::new(&project.workspace, &project.analysis, &self.path, &ids)
    }

    /// Most reasons to refuse are given before the name is asked for.
    pub fn ask_to_collapse(&self, project: &Project) -> Command {
        let title = self.selected_frame().map_or("", |frame| &self.diagram.frames[frame].title);
        self.to_collapse(project).map_or_else(Command::Fail, |_| Purpose::Collapse.ask(title))
    }

    pub fn collapse(&mut self, project: &Project, name: &str) -> Result<Command, String> {
        let collapse = self.to_collapse(project)?.collapse(name)?;
        self.copy_position(&collapse.replaced, &collapse.call);
        let notice = format!("Made the Function {name}. Double-click its node to open it");
        Ok(Command::EditGraph(collapse.edits)
            .then(Command::Select(vec![collapse.call]))
            .then(Command::Info(notice)))
    }
}
