//! Listing, making and deleting graphs.

use serde_json::json;

use super::batch::Batch;
use super::document::{Document, TOO_DEEP};
use super::{Draft, GAME_FILE, Workspace};
use crate::base::words::{quoted, slug};
use crate::content::format::json::entries;
use crate::content::format::{FORMAT, Folder, GraphKind, is_inside, is_litter, library};
use crate::tools::fmt::formatted_extract;
use crate::tools::schema::FileKind;

#[derive(Clone, Debug, PartialEq)]
pub struct GraphEntry {
    pub path: String,
    pub kind: GraphKind,
    /// The stem of its file, if that does not parse or gives no name.
    pub name: String,
    pub is_unsaved: bool,
}

impl Draft {
    /// A draft does not know which are unsaved.
    pub(super) fn graphs(&self) -> impl Iterator<Item = GraphEntry> {
        self.files.keys().filter_map(|path| self.graph(path))
    }

    fn graph(&self, path: &str) -> Option<GraphEntry> {
        let (usual_kind, file) = (GraphKind::of_path(path)?, self.file(path)?);
        let named = |kind: GraphKind| Some((kind, file.json.as_ref()?.get(kind.key())?.as_str()?));
        let stem = path.rsplit('/').next()?.rsplit_once('.')?.0;
        let (kind, name) = GraphKind::ALL.into_iter().find_map(named).unwrap_or((usual_kind, stem));
        Some(GraphEntry { path: path.into(), kind, name: name.into(), is_unsaved: false })
    }

    fn has_graph(&self, kind: GraphKind, name: &str) -> bool {
        self.graphs().any(|graph| graph.kind == kind && graph.name == name)
    }

    /// Letter case is ignored, as some file systems ignore it.
    fn is_taken(&self, path: &str) -> bool {
        let listed = self.list(path.split('/').next().unwrap_or_default()).unwrap_or_default();
        listed.iter().any(|known| known.eq_ignore_ascii_case(path))
    }

    /// The `$schema` for a new graph, going by a graph of its kind, another graph or `game.json`.
    fn schema_link(&self, path: &str, kind: GraphKind) -> Option<String> {
        let mut graphs: Vec<GraphEntry> = self.graphs().collect();
        graphs.sort_by_key(|graph| graph.kind != kind);
        let mut neighbours = graphs.iter().map(|graph| graph.path.as_str()).chain([GAME_FILE]);
        let (neighbour, link) = neighbours
            .find_map(|path| Some((path, self.json(path)?["$schema"].as_str()?.to_string())))?;
        let link = link.replace(FileKind::Game.schema_name(), FileKind::Graph.schema_name());
        if link.contains(':') || link.starts_with('/') {
            return Some(link);
        }
        let mut from_root: Vec<&str> = neighbour.split('/').collect();
        from_root.pop();
        for part in link.split('/').filter(|part| *part != ".") {
            match from_root.last() {
                Some(&last) if part == ".." && last != ".." => _ = from_root.pop(),
                _ => from_root.push(part),
            }
        }
        Some("../".repeat(path.matches('/').count()) + &from_root.join("/"))
    }
}

impl Workspace {
    /// A path for a new graph, which no file has and any system allows.
    pub fn path_for(&self, kind: GraphKind, name: &str) -> String {
        let stem = format!("{}/{}", GraphKind::FOLDERS[kind as usize], slug(name));
        let (mut path, mut number) = (format!("{stem}.json"), 1);
        while self.draft.is_taken(&path) {
            number += 1;
            path = format!("{stem}-{number}.json");
        }
        path
    }
}

impl Batch {
    pub fn make_graph(&mut self, path: &str, kind: GraphKind, name: &str) -> Result<(), String> {
        self.check_new_graph(path, kind, name)?;
        let mut graph = json!({ "format": FORMAT, kind.key(): name, "nodes": {} });
        match kind {
            GraphKind::Component => {}
            GraphKind::Function => graph["nodes"]["in"] = json!({ "type": "flow_in" }),
            GraphKind::Element => {
                graph["colors"] = json!(["#B0B0B0", "#808080"]);
                graph["nodes"]["visit"] = json!({ "type": "on_visit" });
            }
        }
        if let Some(link) = self.draft.schema_link(path, kind) {
            graph["$schema"] = link.into();
        }
        let text = formatted_extract(&graph.to_string(), true).ok_or("That name is too long.")?;
        self.put_new(path, text);
        Ok(())
    }

    /// It gives `to` the standard layout, and so is meant for a new graph.
    pub fn copy_nodes(&mut self, from: &str, to: &str, ids: &[String]) -> Result<(), String> {
        let open = |path: &str| {
            let document = self.draft.file(path).and_then(|file| Document::new(&file.text, true));
            document.ok_or_else(|| format!("There is no graph {path}."))
        };
        let (source, mut target) = (open(from)?, open(to)?);
        let copies: String =
            ids.iter().map(|id| source.excerpt(&["nodes", id])).collect::<Result<_, _>>()?;
        // A key that no node can have marks the end of `nodes`.
        target.set(&["nodes", "\0"], &0.into())?;
        let text = target.text().replace(r#""\u0000": 0"#, &copies);
        self.put_new(to, formatted_extract(&text, true).ok_or(TOO_DEEP)?);
        Ok(())
    }

    /// With the line endings of `game.json`.
    fn put_new(&mut self, path: &str, mut text: String) {
        if self.draft.file(GAME_FILE).is_some_and(|game| game.text.contains("\r\n")) {
            text = text.replace('\n', "\r\n");
        }
        self.put(path, Some(text.as_bytes().into()));
    }

    fn check_new_graph(&self, path: &str, kind: GraphKind, name: &str) -> Result<(), String> {
        let lacks_grid = self.draft.json(GAME_FILE).is_some_and(|game| game.get("grid").is_none());
        Err(if name.trim().is_empty() {
            "A graph needs a name.".into()
        } else if name.contains(char::is_control) {
            "A name cannot hold a line break or another control character.".into()
        } else if name.starts_with(library::PREFIX) {
            format!("Names that start with `{}` are kept for the library.", library::PREFIX)
        } else if self.draft.has_graph(kind, name) {
            format!("There is already {} called {}.", kind.described(), quoted(name))
        } else if kind == GraphKind::Element && lacks_grid {
            "An element needs a grid, and game.json has none.".into()
        } else if GraphKind::of_path(path) != Some(kind)
            || !is_inside(path)
            || path.split('/').any(is_litter)
        {
            let folder = GraphKind::FOLDERS[kind as usize];
            format!("The file of {} is a `.json` file under `{folder}/`.", kind.described())
        } else if self.draft.is_taken(path) {
            format!("There is already a file {path}.")
        } else {
            return Ok(());
        })
    }

    pub fn delete_graph(&mut self, path: &str) -> Result<(), String> {
        let GraphEntry { kind, name, .. } =
            self.draft.graph(path).ok_or_else(|| format!("There is no graph {path}."))?;
        self.put(path, None);
        let is_game_sound = self.draft.json(GAME_FILE).is_some_and(|game| game.is_object());
        if !is_game_sound || self.draft.has_graph(kind, &name) {
            return Ok(());
        }
        self.edit(GAME_FILE, |file, game| {
            let lists: Vec<Vec<&str>> = match kind {
                GraphKind::Component => entries(&game["objects"])
                    .map(|(kind, _)| vec!["objects", kind, "components"])
                    .collect(),
                GraphKind::Element => vec![vec!["grid", "elements"]],
                GraphKind::Function => Vec::new(),
            };
            for at in lists {
                let list = at.iter().fold(game, |json, key| &json[key]).as_array();
                let list = list.map_or(&[][..], Vec::as_slice);
                for index in (0..list.len()).rev().filter(|&index| list[index] == name) {
                    file.remove(&[&at[..], &[index.to_string().as_str()]].concat())?;
                }
            }
            Ok(())
        })
    }
}
