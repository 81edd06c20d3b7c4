//! What a game's graphs declare for one another, kept so that one can be checked by itself.

use super::declare::Interface;
use super::{Functions, GraphChecker, Outline, Scope};
use crate::base::{FieldId, KindId, Names, Sources, Text, Type};
use crate::content::format::GraphFile;
use crate::lang::registry::Registry;
use crate::world::Catalog;

pub struct Declared {
    pub functions: Functions,
    /// Each one's variables, and the kinds that list it.
    pub(super) components: Names<usize, (Interface, Vec<KindId>)>,
    pub(super) is_partial: bool,
    pub(super) lacks_components: bool,
}

impl Declared {
    pub(super) fn scope<'a>(
        &'a self,
        catalog: &'a Catalog,
        registry: &'a Registry,
        sources: &'a Sources,
    ) -> Scope<'a> {
        let Self { is_partial, lacks_components, .. } = *self;
        let functions = &self.functions;
        Scope { catalog, registry, sources, functions, is_partial, lacks_components }
    }

    /// Checks every node of `file`, which was read into `sources`.
    pub fn outline(
        &self,
        file: &GraphFile,
        sources: &Sources,
        catalog: &Catalog,
        registry: &Registry,
    ) -> Outline {
        let scope = self.scope(catalog, registry, sources);
        let unlisted = Default::default();
        let listed = file.component.as_ref().and_then(|name| self.components.get(name));
        let (interface, kinds) = listed.unwrap_or(&unlisted);
        GraphChecker { file, interface, kinds, scope }.outline()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.names()
    }

    pub fn function_inputs(&self, name: &str) -> Option<&[(Text, Type)]> {
        self.functions.get(name).map(|signature| &signature.inputs[..])
    }

    /// The variables that a component declares, and then the others of the kinds that list it.
    pub fn fields_of(&self, component: &str, catalog: &Catalog) -> Vec<FieldId> {
        let Some((interface, kinds)) = self.components.get(component) else { return Vec::new() };
        let mut fields: Vec<FieldId> = interface.fields().map(|field| field.id).collect();
        let mut others: Vec<FieldId> =
            kinds.iter().flat_map(|&kind| &catalog.kinds[kind].fields).map(|(id, _)| *id).collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|id| !fields.contains(id));
        fields.extend(others);
        fields
    }
}
