//! The keys and the defaults that come from the game's own declarations.

use serde_json::Value;

use super::shape::{Member, empty};
use super::{Form, Variable, lookup};
use crate::base::Type;
use crate::content::format::json::entries;
use crate::lang::check::SAVED_AS;

impl Form {
    /// The members of the object at `at`, by the schema's [hint](crate::tools::schema::hints::KEYS).
    pub(super) fn declared_keys(&self, hint: &str, at: &[String]) -> Vec<Member> {
        match (hint, at) {
            ("columns", [table @ .., _, _]) => self.columns(lookup(&self.game, table)),
            (_, [owner @ .., _]) => self.start_values(hint, owner),
            _ => Vec::new(),
        }
    }

    fn columns(&self, table: &Value) -> Vec<Member> {
        let help = "What graphs find the row by, if not by its index.";
        let name = Member::typed("name", Type::Text, None, Some(help.into()));
        let column = |(name, ty): (&String, &Value)| {
            Member::typed(name, self.parse_type(ty.as_str().unwrap_or_default()), None, None)
        };
        let columns = entries(&table["columns"]).filter(|(key, _)| *key != "name");
        [name].into_iter().chain(columns.map(column)).collect()
    }

    pub(super) fn fields_of(&self, structure: &str) -> Vec<Member> {
        let fields = entries(&self.game["structures"][structure]).filter(|it| it.0 != SAVED_AS);
        fields.map(|(name, declaration)| self.variable(name, declaration)).collect()
    }

    fn variable(&self, name: &str, declaration: &Value) -> Member {
        let Variable { ty, start } = Variable::read(declaration);
        let ty = self.parse_type(&ty);
        Member::typed(name, ty.clone(), start.or_else(|| empty(&ty)), None)
    }

    /// The kind that the entry at `at` places, if it is a placement.
    fn placed_kind(&self, at: &[String]) -> Option<&Value> {
        self.game["objects"].get(lookup(&self.game, at)["object"].as_str()?)
    }

    /// The `instance` or `shared` variables of the kind or the placement at `owner`.
    fn start_values(&self, section: &str, owner: &[String]) -> Vec<Member> {
        let (own, placed) = (lookup(&self.game, owner), self.placed_kind(owner));
        let listed = placed.unwrap_or(own)["components"].as_array().into_iter().flatten();
        let files = listed.filter_map(|name| self.components.iter().find(|it| *name == *it.0));
        let mut members: Vec<Member> = Vec::new();
        for (component, file) in files {
            let variables = entries(&file[section]).map(|(name, it)| self.variable(name, it));
            let used = file["uses"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let used = used.filter(|_| section == "instance").flat_map(|it| self.used(it, own));
            for mut member in variables.chain(used) {
                member.help = Some(format!("A variable of the component {component}."));
                if members.iter().all(|known| known.key != member.key) {
                    members.push(member);
                }
            }
        }
        for member in &mut members {
            // `health.now` counts on top of `health`, and a placement on top of its kind.
            let of_whole = |holder: &Value| {
                let (whole, field) = member.key.split_once('.')?;
                Some(holder[section].get(whole)?.get(field).cloned().or(member.default.clone()))
            };
            let of_kind = placed.and_then(|kind| {
                kind[section].get(&member.key).cloned().map(Some).or_else(|| of_whole(kind))
            });
            member.default = of_whole(own).or(of_kind).unwrap_or(member.default.clone());
        }
        members
    }

    /// The variables that a structure gives. It is offered as a whole only where it is written so.
    fn used(&self, structure: &str, owner: &Value) -> Vec<Member> {
        let whole = owner["instance"].get(structure);
        let whole = whole.map(|_| Member::typed(structure, self.parse_type(structure), None, None));
        let dotted = |field: Member| Member { key: format!("{structure}.{}", field.key), ..field };
        whole.into_iter().chain(self.fields_of(structure).into_iter().map(dotted)).collect()
    }

    /// What the kind has for a property, if `at` leads to a placement's transform.
    pub(super) fn inherited_property(&self, at: &[String], property: &str) -> Option<Value> {
        let (key, owner) = at.split_last().filter(|(key, _)| *key == "transform")?;
        self.placed_kind(owner)?[key].get(property).cloned()
    }
}
