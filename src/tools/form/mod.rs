//! `game.json` as a tree of fields, each of which knows its help, its default and the shapes that it may take.
//!
//! The fields come from the file's JSON Schema, and from the game's own types where the schema cannot tell: in
//! start values and in a table's cells. A change to a field is a list of [`Edit`](crate::tools::edit::Edit)s.
//!
//! It never knows how a field is drawn.

mod changes;
mod declared;
mod dependents;
mod field;
mod homes;
mod keep;
mod places;
mod schema;
mod shape;
mod sheets;
#[cfg(test)]
mod tests;
mod typed;
mod variable;

use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub use field::{Column, Field, Role};
pub use keep::Tried;
pub use shape::Shape;
pub use typed::shown;
pub use variable::Variable;

use crate::base::{Color, Problem, SymbolKind, Type};
use crate::content::format::json::entries;
use crate::content::format::library::PREFIX;
use crate::content::format::{GAME_FILE, GraphKind};
use crate::tools::diagram::Analysis;
use crate::tools::edit::{Draft, Workspace};
use crate::tools::schema::hints;
use crate::world::Catalog;

/// One version of the file. A field is worked out when it is first asked for.
pub struct Form {
    game: Arc<Value>,
    catalog: Arc<Catalog>,
    draft: Draft,
    /// The name and the file of each.
    components: Vec<(String, Arc<Value>)>,
    /// Each with the keys that lead to the value that it is about.
    problems: Vec<(Vec<String>, Problem)>,
    root: Field,
    colors: OnceLock<Vec<Color>>,
}

impl Form {
    /// Gives nothing unless the file holds a JSON object.
    pub fn new(workspace: &Workspace, analysis: &Analysis) -> Option<Self> {
        let game = workspace.json(GAME_FILE).filter(|game| game.is_object())?;
        let graphs = workspace.graphs().into_iter().filter(|it| it.kind == GraphKind::Component);
        let components = graphs.map(|it| (it.name, workspace.json(&it.path).unwrap_or_default()));
        Some(Self {
            root: Field::root(&game),
            catalog: analysis.catalog.clone(),
            draft: workspace.draft(),
            components: components.collect(),
            problems: places::problems(analysis, &game, &workspace.draft()),
            colors: OnceLock::new(),
            game,
        })
    }

    /// Whether it was made from this analysis, and so is up to date.
    pub fn is_of(&self, analysis: &Analysis) -> bool {
        Arc::ptr_eq(&self.catalog, &analysis.catalog)
    }

    pub fn field(&self, at: &[impl AsRef<str>]) -> Option<&Field> {
        at.iter().try_fold(&self.root, |field, key| field.part(key.as_ref(), self))
    }

    /// Those about the value at `at`, and with `is_deep` also those about what it holds.
    pub fn problems(&self, at: &[String], is_deep: bool) -> impl Iterator<Item = &Problem> {
        let is_about =
            move |path: &[String]| if is_deep { path.starts_with(at) } else { path == at };
        self.problems.iter().filter(move |(path, _)| is_about(path)).map(|(_, problem)| problem)
    }

    /// Whether there is an error at or below `at`, if there is any problem.
    pub fn worst(&self, at: &[String]) -> Option<bool> {
        self.problems(at, true).map(Problem::is_error).max()
    }

    pub fn sections(&self) -> &[Field] {
        self.root.parts(self)
    }

    /// The first few that the file has, for a picker to offer again.
    pub fn colors(&self) -> &[Color] {
        fn gather(json: &Value, found: &mut Vec<Color>) {
            const MOST: usize = 36;
            let color = json.as_str().and_then(Color::parse);
            found.extend(color.filter(|it| found.len() < MOST && !found.contains(it)));
            let items = json.as_array().into_iter().flatten();
            items.chain(entries(json).map(|(_, it)| it)).for_each(|it| gather(it, found));
        }
        self.colors.get_or_init(|| {
            let mut found = Vec::new();
            gather(&self.game, &mut found);
            found
        })
    }

    /// What a picker offers for a shape, each with its help.
    pub fn choices(&self, shape: &Shape) -> Vec<(Value, &'static str)> {
        let texts = match shape {
            Shape::Words(words) => return words.clone(),
            Shape::Name { kind, is_location, .. } => self.names(*kind, *is_location),
            Shape::File { hint, built_in } => {
                [hints::files(hint, &self.draft), built_in.clone()].concat()
            }
            _ => Vec::new(),
        };
        texts.into_iter().map(|text| (text.into(), "")).collect()
    }

    fn names(&self, kind: SymbolKind, is_location: bool) -> Vec<String> {
        let catalog = &self.catalog;
        let names: Vec<&str> = match kind {
            SymbolKind::Component => self.components.iter().map(|(name, _)| &**name).collect(),
            SymbolKind::Kind => catalog.kinds.names().collect(),
            SymbolKind::Placement => {
                let all = catalog.placement_names.iter();
                let fitting = all.filter(|(_, id)| !is_location || catalog.locations.contains(id));
                fitting.map(|(at, _)| &**catalog.placement_names.name(at)).collect()
            }
            _ => catalog.declared(kind).into_iter().flat_map(|names| names.all()).collect(),
        };
        let is_offered = |name: &&str| kind == SymbolKind::Font || !name.starts_with(PREFIX);
        names.into_iter().filter(is_offered).map(String::from).collect()
    }

    /// The keys of the entry that a name stands for, if `game.json` declares it as one.
    pub fn entry_named(&self, kind: SymbolKind, name: &str) -> Option<&[String]> {
        let noun = if kind == SymbolKind::Kind { "kind" } else { kind.noun() };
        let section = self.sections().iter().find(|it| it.description.noun == Some(noun))?;
        Some(&section.part(name, self).filter(|it| matches!(it.role, Role::Entry { .. }))?.at)
    }

    fn parse_type(&self, written: &str) -> Type {
        let structure = |name: &str| self.catalog.structures.get(name).cloned();
        let parsed = Type::parse_with(written, &mut |name, _| structure(name).map(Type::Structure));
        parsed.unwrap_or(Type::Any)
    }
}

/// What these keys lead to, or `null`.
pub fn lookup<'a>(json: &'a Value, keys: &[impl AsRef<str>]) -> &'a Value {
    keys.iter().fold(json, |json, key| match key.as_ref().parse::<usize>() {
        Ok(index) if json.is_array() => &json[index],
        _ => &json[key.as_ref()],
    })
}
