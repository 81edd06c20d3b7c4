//! Turns what `game.json` and the graphs declare into the catalog.

mod animations;
mod asset_files;
mod cells;
mod families;
mod fields;
mod fonts;
mod grid;
mod layout;
mod objects;
mod particles;
mod saved;
mod sections;
mod settings;
mod sheets;
mod sounds;
mod sprites;
mod structures;
mod tables;
mod tiled;
mod tiles;
mod variables;

pub use asset_files::AssetFiles;
pub use fields::{Interface, gate_field, mode_field};
pub use grid::{NO_GRID, declared_cell};
pub use objects::Follow;
pub use sections::unknown_key;
#[cfg(feature = "cli")]
pub use sprites::cutting::cut as cut_sheet;
pub use structures::SAVED_AS;
pub use variables::{declared_types, declared_variable};

use crate::base::words::quoted;
use crate::base::{Diagnostics, GraphId, Id, Sources};
use crate::content::format::{Folder, GameFile, GraphFile, GraphKind, Spanned};
use crate::lang::check::Functions;
use crate::lang::registry::Registry;
use crate::world::{Catalog, Kind};

pub struct Declarations<'a> {
    pub catalog: Catalog,
    /// The graphs that have a name of their own, by id.
    pub graphs: Vec<&'a GraphFile>,
    /// For each of `graphs`, the variables that it gives an object.
    pub interfaces: Vec<Interface>,
    pub functions: Functions,
    /// The properties that follow an expression. Their graphs' ids go on from the last of `graphs`.
    pub follows: Vec<Follow<'a>>,
}

/// What the parts of declaring share.
pub struct Context<'a, 'd> {
    pub game: &'a GameFile,
    pub folder: &'d dyn Folder,
    /// Sprites and maps share the limits on a game's pictures.
    pub pictures: AssetFiles<'d>,
    pub sources: &'d Sources,
    pub registry: &'d Registry,
    /// Whether a graph could not be read, so that a name may be missing through no fault of its user.
    pub is_partial: bool,
    /// Whether a kind lists a component that is missing, and so may lack variables in the same way.
    pub lacks_components: bool,
    pub diagnostics: &'d mut Diagnostics,
}

pub fn declare<'a>(
    graphs: &'a [Spanned<GraphFile>],
    context: &mut Context<'a, '_>,
) -> Declarations<'a> {
    let game = context.game;
    let mut catalog = settings::empty_catalog(game, context.diagnostics);
    let graphs = named_graphs(graphs, context);
    // Any start value may name an element, a sprite, a kind or a placement, so those names come first.
    grid::declare(&graphs, &mut catalog, context);
    sections::declare(&mut catalog, context);
    for (name, kind) in game.objects.sorted() {
        if catalog.kinds.find(name).is_none() {
            let saved_as = saved::written(kind.saved_as.as_ref());
            saved::add(&mut catalog.saved.kinds, (), name, saved_as, context.diagnostics);
        }
        catalog.kinds.add(name, Kind::default());
    }
    families::measure(&mut catalog, context);
    let placements = layout::placements(&mut catalog, context);
    let structures = structures::declare(&mut catalog, context);
    for (name, declaration) in game.variables.sorted() {
        variables::declare_global(name, declaration, &mut catalog, context.diagnostics);
    }
    for (name, values) in game.events.sorted() {
        let values = declared_types(values, "an event's value", &catalog, context.diagnostics);
        catalog.events.add(name, values);
    }
    tables::declare(&graphs, &mut catalog, context);

    let interfaces = fields::interfaces(&graphs, &structures, &mut catalog, context);
    let follows = objects::declare(&graphs, &interfaces, &placements, &mut catalog, context);
    let mut functions = Functions::default();
    for (id, file) in graphs.iter().enumerate() {
        if let Some(name) = file.function.as_ref().filter(|_| file.is_function()) {
            let inputs = declared_types(&file.inputs, "an input", &catalog, context.diagnostics);
            let outputs = declared_types(&file.outputs, "an output", &catalog, context.diagnostics);
            functions.add(name, GraphId::from_index(id), [inputs, outputs]);
        }
    }
    Declarations { catalog, graphs, interfaces, functions, follows }
}

/// Components, functions and then elements, by name, so that the names of their files change nothing.
fn named_graphs<'a>(files: &'a [Spanned<GraphFile>], context: &mut Context) -> Vec<&'a GraphFile> {
    let mut named = Vec::new();
    for file in files {
        context.is_partial |=
            file.name().is_some_and(|name| context.diagnostics.is_wrong(name.span));
        match file.names().collect::<Vec<_>>()[..] {
            [] => {
                context.is_partial = true;
                // A misspelt key has been reported already, and is the same mistake.
                if !context.diagnostics.has_errors_in(file.span.file) {
                    let message = "this graph has no name";
                    let help = "add `\"component\": \"Its Name\"`, or the same with `function` or `element`";
                    context.diagnostics.error(file.span, message).help(help);
                }
            }
            [(first, _), (second, name), ..] => {
                let [one, other] = [first, second].map(GraphKind::described);
                let message = format!("a graph is {one} or {other}, not both");
                let help = format!("remove `{}` or `{}`", first.key(), second.key());
                context.diagnostics.error(name.span, message).help(help);
                context.is_partial = true;
                continue;
            }
            [(_, name)] => {
                crate::content::format::check_length(name, name.span, context.diagnostics);
                check_sections(file, context.diagnostics);
            }
        }
        named
            .extend(file.name().map(|name| ((file.kind(), name.as_str()), name.span, &file.value)));
    }
    named.sort_by_key(|&(key, span, _)| (key, span));
    named.dedup_by(|(key, span, _), (kept, kept_span, _)| {
        if key == kept {
            let what = GraphKind::FOLDERS[key.0 as usize];
            context
                .diagnostics
                .error(*span, format!("two {what} are named {}", quoted(key.1)))
                .note(format!("the other is at {}", context.sources.locate(*kept_span)))
                .help("rename one, or remove the file if it is a copy");
            context.is_partial = true;
        }
        key == kept
    });
    named.into_iter().map(|(_, _, file)| file).collect()
}

/// Reports the sections that only another kind of graph may have.
fn check_sections(file: &GraphFile, diagnostics: &mut Diagnostics) {
    use GraphKind::{Component, Element, Function};
    let help = match file.kind() {
        Component => "a component keeps its values under `instance`, `shared` or `locals`",
        Function => {
            "a function uses the variables of its caller's object, and has `locals` of its own"
        }
        Element => {
            "an element keeps its values in its cells' data, in game variables or under `locals`"
        }
    };
    let sections = [
        (Component, "shared", Vec::from_iter(file.shared.keys())),
        (Component, "instance", file.instance.keys().collect()),
        (Component, "uses", file.uses.iter().collect()),
        (Component, "random", file.random.iter().collect()),
        (Function, "inputs", file.inputs.keys().collect()),
        (Function, "outputs", file.outputs.keys().collect()),
    ];
    let only = |owner: GraphKind, key: &str| format!("only {} has `{key}`", owner.described());
    for (owner, section, names) in sections {
        if let Some(first) = names.first().filter(|_| owner != file.kind()) {
            let of_streams =
                "a function draws from the stream of its caller, and an element from the game's";
            diagnostics.error(first.span, only(owner, section)).help(if section == "random" {
                of_streams
            } else {
                help
            });
            diagnostics.lose(names.iter().map(|name| name.as_str()));
        }
    }
    let looks = [
        ("colors", file.colors.as_ref().map(|it| it.span)),
        ("saved_as", file.saved_as.as_ref().map(|it| it.span)),
        ("hidden", file.hidden.as_ref().map(|it| it.span)),
    ];
    for (key, span) in looks.into_iter().filter(|_| file.kind() != Element) {
        span.into_iter().for_each(|span| _ = diagnostics.error(span, only(Element, key)));
    }
}
