//! All that a new file needs.

use super::Proposal;
use super::template::{as_plain_text, entry, object, quoted, stop};
use crate::base::Spelling;
use crate::base::words::capitalised;
use crate::content::format::{FORMAT, GraphKind, SCHEMA_FOLDER};
use crate::tools::assist::{File, kind_of};
use crate::tools::diagram::Category;
use crate::tools::schema::FileKind;

impl File<'_> {
    /// For this file while it is still empty. A graph is named after it.
    pub(super) fn new_file(self) -> Proposal {
        let stem = self.path.rsplit('/').next().and_then(|name| name.split('.').next());
        let words = stem.unwrap_or_default().split(['-', '_', ' ']).map(capitalised);
        let (label, template) = self.starter(self.path, &Vec::from_iter(words).join(" "));
        Proposal::new(label, Category::Graph, template).detailed("a whole new file")
    }

    /// The text of a graph that is still to be made.
    pub(in crate::tools::assist) fn new_graph(self, path: &str, name: &str) -> String {
        as_plain_text(&self.starter(path, name).1) + "\n"
    }

    /// What a file at `path` is called, and its template.
    fn starter(self, path: &str, name: &str) -> (&'static str, String) {
        let name = format!("\"{}\"", stop(&Spelling::Json.spell(name)));
        let lines = |key: &str, [opening, closing]: [char; 2], line: &str| {
            entry(key, &format!("{opening}\n    {line}\n  {closing}"))
        };
        let kind = kind_of(path).unwrap_or(FileKind::Game);
        let schema = format!("{SCHEMA_FOLDER}/{}", kind.schema_name());
        let link = quoted(&("../".repeat(path.matches('/').count()) + &schema));
        let mut entries =
            Vec::from_iter(self.folder.read(&schema).ok().map(|_| entry("$schema", &link)));
        entries.push(entry("format", &FORMAT.to_string()));
        let label = match (kind, GraphKind::of_path(path)) {
            (_, Some(graph)) => {
                let trigger = ["on_start", "flow_in", "on_visit"][graph as usize];
                let start = object([entry("type", &(quoted(trigger) + &stop("")))]);
                entries.push(entry(graph.key(), &name));
                entries.extend(
                    (graph == GraphKind::Element)
                        .then(|| entry("colors", r##"["#000000", "#FFFFFF"]"##)),
                );
                entries.push(lines("nodes", ['{', '}'], &entry("start", &start)));
                graph.key()
            }
            (FileKind::Script, _) => {
                entries.push(lines("script", ['[', ']'], &object([entry("steps", &stop("1"))])));
                "script"
            }
            _ => {
                let player = object([entry("components", &format!("[{}]", stop("")))]);
                entries.push(entry("name", &name));
                entries.push(lines("objects", ['{', '}'], &entry("Player", &player)));
                entries.push(lines(
                    "scene",
                    ['[', ']'],
                    r#"{ "object": "Player", "name": "Player" }"#,
                ));
                "game"
            }
        };
        (label, format!("{{\n  {}\n}}", entries.join(",\n  ")))
    }
}
