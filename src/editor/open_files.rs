//! Which file is shown in the middle of the window, and which were shown before.

use std::collections::HashMap;

use super::open_graph::OpenGraph;
use super::{GAME_FILE, Project};

#[derive(Default)]
pub struct OpenFiles {
    /// The graph on the canvas. A page may be covering it.
    pub graph: OpenGraph,
    /// Which of the editor's pages is shown, if the canvas is not.
    pub page: Option<usize>,
    /// The graphs that were open earlier, which keep their selection and camera.
    hidden: HashMap<String, OpenGraph>,
    /// The paths to go back to, the latest last.
    history: Vec<String>,
}

impl OpenFiles {
    pub fn new(project: &Project) -> Self {
        let mut files = Self::default();
        files.refresh(project);
        files
    }

    pub fn shown_graph(&self) -> Option<&OpenGraph> {
        (self.page.is_none() && !self.graph.path.is_empty()).then_some(&self.graph)
    }

    pub fn shown_path(&self) -> &str {
        self.shown_graph().map_or(GAME_FILE, |graph| &graph.path)
    }

    /// Calls `on_switch` if that puts another graph on the canvas.
    pub fn open(&mut self, path: &str, project: &Project, on_switch: impl FnOnce()) {
        if path != self.graph.path {
            let mut graph = self.hidden.remove(path).unwrap_or_else(|| OpenGraph::at(path));
            graph.read(project);
            if !graph.exists(project) {
                return;
            }
            let previous = std::mem::replace(&mut self.graph, graph);
            self.history.extend((!previous.path.is_empty()).then(|| previous.path.clone()));
            self.hidden.insert(previous.path.clone(), previous);
            on_switch();
        }
        self.page = None;
    }

    pub fn can_go_back(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn go_back(&mut self, project: &Project, on_switch: impl FnOnce()) {
        if let Some(path) = self.history.pop() {
            let length = self.history.len();
            self.open(&path, project, on_switch);
            self.history.truncate(length);
        }
    }

    pub fn refresh(&mut self, project: &Project) {
        self.graph.read(project);
        if !self.graph.exists(project) {
            let first = project.workspace.graphs().into_iter().next();
            self.graph = first.map_or_else(OpenGraph::default, |it| OpenGraph::at(&it.path));
            self.graph.read(project);
        }
    }

    pub fn forget_auto_layout(&mut self, paths: &[String]) {
        let graphs = self.hidden.values_mut().chain([&mut self.graph]);
        graphs.filter(|graph| paths.contains(&graph.path)).for_each(OpenGraph::forget_auto_layout);
    }
}
