//! What the user asks to rename, and whether the new name will do.

use std::collections::BTreeSet;
use std::path::Path;

use clap::ValueEnum;

use super::Objection;
use super::survey::{Survey, refusal};
use crate::base::words::{one_of, quoted, suggestion};
use crate::base::{Access, Diagnostics, Symbol, SymbolKind, Use, sections};
use crate::content::format::{Spanned, library};
use crate::lang::check::{check_identifier, check_variable};

/// Each row has a KIND of the command, the symbols that it may mean, and its help.
macro_rules! what {
    ($($(#[$help:meta])* $kind:ident $key:ident: $entry:ty => $kept:ty, $noun:literal;)*) => {
        what! {
            @all
            Variable [Global Instance Shared Field Local] [Input]
                "$score, self.bonus, @self.goal, a field such as Item.count, or a local. \
                 The name alone, such as score, is enough if only one variable has it",
            Structure [Structure] "An entry of `structures`",
            Function [Function] "A Function",
            Input [Input EventValue]
                "An input of a Function, or a value that an event carries. For `inputs` in game.json, use named-input",
            Output [Output] "An output of a Function",
            Event [Event] "An event, whether or not it is declared",
            Timer [Timer] "A timer",
            Component [Component] "A Logic Component",
            Element [Element] "An element of the grid",
            Object [Kind] [Placement] "An entry of `objects` or, if none has the name, a placement",
            Placement [Placement] "The `name` of a placed object, a scene or a location",
            Marker [Marker] "One of the `markers` of a kind of object",
            Node [Node] "A node's id",
            Mode [Mode] "One of a trigger's `modes`",
            Table [Table] "A table",
            Column [Column] "A column of a table",
            Row [Row] "The `name` of a table's row",
            State [State] "One of `states`",
            $($kind [$kind] (concat!("An entry of `", stringify!($key), "` in game.json")),)*
            Tag [Tag] "The `tag` of a key in a timeline",
            TileType [TileType] "The `type` of a tile in a legend",
        }
    };
    (@all $($what:ident $([$($kind:ident)*])+ $($text:literal)? $(($made:expr))?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
        pub enum What {
            $(#[value(help = $($text)? $($made)?)] $what,)*
        }

        impl What {
            /// The kinds that it may mean. A later group counts only if no earlier one has the name.
            fn kinds(self) -> &'static [&'static [SymbolKind]] {
                match self { $(What::$what => &[$(&[$(SymbolKind::$kind),*]),+],)* }
            }

            fn word(self) -> String {
                self.to_possible_value().map_or(String::new(), |it| it.get_name().replace('-', " "))
            }
        }
    };
}

sections!(what);

pub struct Request<'a> {
    pub what: What,
    pub old: &'a str,
    pub new: &'a str,
    /// The name of what it belongs to, or the file that declares it.
    pub within: Option<&'a str>,
}

/// The uses that bring a name into being. Events and timers need no declaring.
pub fn definitions(survey: &Survey) -> impl Iterator<Item = &Use> {
    let defines = |used: &&Use| {
        used.access == Access::Declare
            || matches!(used.symbol.kind, SymbolKind::Event | SymbolKind::Timer)
    };
    let is_own = |used: &&Use| !library::has_path(&survey.sources.file(used.span.file).path);
    survey.symbols.uses.iter().filter(defines).filter(is_own)
}

impl Request<'_> {
    /// The first definition of the one thing that the request means.
    pub fn subject<'s>(&self, survey: &'s Survey) -> Result<&'s Use, Objection> {
        let in_reach = self.in_reach(survey)?;
        for kinds in self.what.kinds() {
            let mut seen = BTreeSet::new();
            let is_meant =
                |used: &&Use| kinds.contains(&used.symbol.kind) && self.names(&used.symbol);
            let mut meant: Vec<&Use> = in_reach.iter().copied().filter(is_meant).collect();
            meant.retain(|used| seen.insert(&used.symbol));
            match meant[..] {
                [] => {}
                [only] => return Ok(only),
                _ => return Err(self.ambiguous(&meant, survey)),
            }
        }
        Err(self.unknown(&in_reach, survey))
    }

    fn names(&self, symbol: &Symbol) -> bool {
        symbol.bare(self.old) == &*symbol.name
    }

    /// The definitions that `within` leaves.
    fn in_reach<'s>(&self, survey: &'s Survey) -> Result<Vec<&'s Use>, Objection> {
        let Some(within) = self.within else { return Ok(definitions(survey).collect()) };
        let in_reach: Vec<&Use> =
            definitions(survey).filter(|used| lies_within(used, within, survey)).collect();
        let owners = || {
            use SymbolKind::*;
            let is_owner = |it: &&Symbol| {
                matches!(it.kind, Component | Function | Element | Event | Structure | Table)
            };
            definitions(survey).map(|used| &used.symbol).filter(is_owner).map(|it| &*it.name)
        };
        if in_reach.is_empty() && !owners().any(|owner| owner == within) {
            let message =
                format!("there is no graph, event, structure or table {}", quoted(within));
            return Err(Objection::new(message, suggestion(within, owners())));
        }
        Ok(in_reach)
    }

    fn ambiguous(&self, meant: &[&Use], survey: &Survey) -> Objection {
        const MOST_LISTED: usize = 12;
        let way_to_say = |used: &&Use| match &used.symbol.owner {
            Some(trigger) if let Some(graph) = &trigger.owner => {
                format!("--in '{}.{}'", graph.name, trigger.name)
            }
            Some(owner) if used.symbol.kind != SymbolKind::Field => {
                let mut owners = meant.iter().filter_map(|used| used.symbol.owner.as_ref());
                let has_namesake = owners.any(|it| it.kind != owner.kind && it.name == owner.name);
                let file = &survey.sources.file(used.span.file).path;
                format!("--in '{}'", if has_namesake { file } else { &*owner.name })
            }
            _ => used.symbol.written(),
        };
        let ways: Vec<String> = meant.iter().take(MOST_LISTED).map(way_to_say).collect();
        let more = if meant.len() > MOST_LISTED { ", among others" } else { "" };
        Objection::new(
            format!("{} {}s are called {}", meant.len(), self.what.word(), quoted(self.old)),
            format!("say which, with {}{more}", one_of(ways.iter().map(String::as_str))),
        )
    }

    fn unknown(&self, in_reach: &[&Use], survey: &Survey) -> Objection {
        let kinds = self.what.kinds().concat();
        let has_prefix = self.old.contains(['$', '@', '.']);
        let known = in_reach.iter().map(|used| &used.symbol).filter(|it| kinds.contains(&it.kind));
        let written = |it: &Symbol| if has_prefix { it.written() } else { it.name.to_string() };
        let known = Vec::from_iter(known.map(written));
        let namesake = definitions(survey).find(|used| self.names(&used.symbol));
        let place = self.within.map_or(String::new(), |within| format!(" in {}", quoted(within)));
        Objection::new(
            format!("there is no {} {}{place}", self.what.word(), quoted(self.old)),
            namesake
                .map(|used| format!("there is {}", used.symbol))
                .or_else(|| suggestion(self.old, known.iter().map(String::as_str))),
        )
    }
}

/// The subject under its new name.
pub fn renamed(subject: &Use, name: &str, survey: &Survey) -> Result<Symbol, Objection> {
    let old = &subject.symbol;
    let new = Symbol { name: old.bare(name).into(), ..old.clone() };
    if new == *old {
        return Err(format!("{old} has that name already").into());
    }
    check_name(&new)?;
    let other = definitions(survey).find(|used| used.symbol.clashes_with(&new));
    let Some(other) = other else { return Ok(new) };
    let message = format!("the name is taken by {}", other.symbol);
    let lines = [&message, "choose another name, or rename this one first"];
    Err(refusal(other.span, &lines, &survey.sources).into())
}

fn lies_within(used: &Use, within: &str, survey: &Survey) -> bool {
    let file = used.span.file;
    let is_its_graph = || {
        let graph = survey.graphs.binary_search_by_key(&file, |graph| graph.span.file);
        graph.is_ok_and(|at| survey.graphs[at].name().is_some_and(|name| name.value == within))
    };
    let path = Path::new(within);
    let is_its_file = path.extension().is_some()
        && Path::new(&survey.sources.file(file).path)
            .ends_with(path.strip_prefix(".").unwrap_or(path));
    // A mode's owner is its trigger, which belongs to a graph.
    let is_its_owner = |owner: &Symbol| match &owner.owner {
        _ if *owner.name == *within => true,
        Some(graph) => *graph.name == *within || format!("{}.{}", graph.name, owner.name) == within,
        None => false,
    };
    is_its_file || used.symbol.owner.as_deref().map_or_else(is_its_graph, is_its_owner)
}

fn check_name(symbol: &Symbol) -> Result<(), Objection> {
    let (name, mut diagnostics) = (&*symbol.name, Diagnostics::default());
    let written = Spanned { value: name.to_string(), span: Default::default() };
    let is_variable = !symbol.prefix().is_empty() || symbol.kind == SymbolKind::Local;
    let refuse = |message: &str| Err(message.to_string().into());
    match symbol.kind {
        _ if name.trim().is_empty() => return refuse("the new name is empty"),
        _ if name.contains(char::is_control) => {
            return refuse("a name cannot hold a line break or another control character");
        }
        SymbolKind::Column if name == "name" => return refuse("no column may be called `name`"),
        SymbolKind::Node => check_identifier(&written, "a node", &mut diagnostics),
        SymbolKind::Input | SymbolKind::Output | SymbolKind::EventValue => {
            check_identifier(&written, "a port", &mut diagnostics)
        }
        _ if !is_variable => {}
        _ if name.contains(['$', '@', '.']) => {
            let message = format!("{} is not the name of a {}", quoted(name), symbol.kind.noun());
            let help = "a rename cannot move a variable to another owner; give only the new name";
            return Err(Objection::new(message, help.to_string()));
        }
        _ => check_variable(&written, &mut diagnostics),
    }
    let error = diagnostics.into_vec().pop();
    error.map_or(Ok(()), |error| Err(Objection::new(error.message, error.help)))
}
