//! What the user asks to rename, and whether the new name will do.

use std::collections::BTreeSet;
use std::path::Path;

use super::Objection;
use super::survey::{Survey, report};
use super::symbol::{Sort, Symbol, Use};
use crate::base::words::{one_of, quoted, suggestion};
use crate::base::{Diagnostic, Diagnostics};
use crate::content::format::{Spanned, library};
use crate::lang::check::{check_identifier, check_variable};

/// The doc comments here are the command's help.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum What {
    /// $score, self.bonus, @self.goal, self.slotNumber.slot or a local; bare if that is clear
    Variable,
    /// An entry of `structures`
    Structure,
    /// A Function
    Function,
    /// An input of a function, or a value that an event carries
    Input,
    /// An output of a function
    Output,
    /// An event, whether or not it is declared
    Event,
    /// A timer
    Timer,
    /// A Logic Component
    Component,
    /// An element of the grid
    Element,
    /// An entry of `objects`, or else a placement
    Object,
    /// The `name` of a placed object, a scene or a location
    Placement,
    /// A node's id
    Node,
    /// A table
    Table,
    /// A column of a table
    Column,
    /// One of `states`
    State,
}

pub struct Request<'a> {
    pub what: What,
    pub old: &'a str,
    pub new: &'a str,
    /// The name of what it belongs to, or the file that declares it.
    pub within: Option<&'a str>,
}

impl What {
    /// The sorts that it may mean. A later group counts only if no earlier one has the name.
    fn sorts(self) -> &'static [&'static [Sort]] {
        use Sort::{Field, Global, Instance, Local, Shared};
        match self {
            What::Variable => &[&[Global, Instance, Shared, Field, Local], &[Sort::Input]],
            What::Structure => &[&[Sort::Structure]],
            What::Function => &[&[Sort::Function]],
            What::Input => &[&[Sort::Input, Sort::EventValue]],
            What::Output => &[&[Sort::Output]],
            What::Event => &[&[Sort::Event]],
            What::Timer => &[&[Sort::Timer]],
            What::Component => &[&[Sort::Component]],
            What::Element => &[&[Sort::Element]],
            What::Object => &[&[Sort::Kind], &[Sort::Placement]],
            What::Placement => &[&[Sort::Placement]],
            What::Node => &[&[Sort::Node]],
            What::Table => &[&[Sort::Table]],
            What::Column => &[&[Sort::Column]],
            What::State => &[&[Sort::State]],
        }
    }

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The uses that bring a name into being. Events and timers need no declaring.
fn definitions(survey: &Survey) -> impl Iterator<Item = &Use> {
    let defines =
        |used: &&Use| used.is_declaration || matches!(used.symbol.sort, Sort::Event | Sort::Timer);
    let is_own = |used: &&Use| !library::has_path(&survey.sources.file(used.span.file).path);
    survey.found.uses.iter().filter(defines).filter(is_own)
}

impl Request<'_> {
    /// The first definition of the one thing that the request means.
    pub fn subject<'s>(&self, survey: &'s Survey) -> Result<&'s Use, Objection> {
        let in_reach = self.in_reach(survey)?;
        for sorts in self.what.sorts() {
            let mut seen = BTreeSet::new();
            let is_meant =
                |used: &&Use| sorts.contains(&used.symbol.sort) && self.names(&used.symbol);
            let meant: Vec<&Use> = in_reach
                .iter()
                .copied()
                .filter(is_meant)
                .filter(|used| seen.insert(&used.symbol))
                .collect();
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
        let is_owner = |sort| {
            matches!(
                sort,
                Sort::Component
                    | Sort::Function
                    | Sort::Element
                    | Sort::Event
                    | Sort::Structure
                    | Sort::Table
            )
        };
        let owners = || {
            definitions(survey)
                .filter(|used| is_owner(used.symbol.sort))
                .map(|used| &*used.symbol.name)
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
            Some((sort, owner)) if used.symbol.sort != Sort::Field => {
                let is_namesake = |(other, name): &(Sort, _)| other != sort && name == owner;
                let has_namesake =
                    meant.iter().filter_map(|used| used.symbol.owner.as_ref()).any(is_namesake);
                let file = &survey.sources.file(used.span.file).path;
                format!("--in '{}'", if has_namesake { file } else { &**owner })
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
        let sorts = self.what.sorts().concat();
        let has_prefix = self.old.contains(['$', '@', '.']);
        let known: Vec<String> = in_reach
            .iter()
            .map(|used| &used.symbol)
            .filter(|symbol| sorts.contains(&symbol.sort))
            .map(|symbol| if has_prefix { symbol.written() } else { symbol.name.to_string() })
            .collect();
        let namesake = definitions(survey).find(|used| self.names(&used.symbol));
        let place = self.within.map_or(String::new(), |within| format!(" in {}", quoted(within)));
        Objection::new(
            format!("there is no {} {}{place}", self.what.word(), quoted(self.old)),
            namesake
                .map(|used| format!("there is {}", used.symbol))
                .or_else(|| suggestion(self.old, known.iter().map(String::as_str))),
        )
    }

    /// The subject under its new name.
    pub fn renamed(&self, subject: &Use, survey: &Survey) -> Result<Symbol, Objection> {
        let old = &subject.symbol;
        let new = Symbol { name: old.bare(self.new).into(), ..old.clone() };
        if new == *old {
            return Err(format!("{old} has that name already").into());
        }
        check_name(&new)?;
        let clashes = |used: &&Use| {
            let Symbol { sort, owner, name } = &used.symbol;
            (sort.namespace(), owner, name) == (new.sort.namespace(), &new.owner, &new.name)
        };
        let Some(other) = definitions(survey).find(clashes) else { return Ok(new) };
        let mut error =
            Diagnostic::error(other.span, format!("the name is taken by {}", other.symbol));
        error.help("choose another name, or rename this one first");
        Err(report(error, &survey.sources).into())
    }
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
    is_its_file
        || used.symbol.owner.as_ref().map_or_else(is_its_graph, |(_, owner)| **owner == *within)
}

fn check_name(symbol: &Symbol) -> Result<(), Objection> {
    let (name, mut diagnostics) = (&*symbol.name, Diagnostics::default());
    let written = Spanned { value: name.to_string(), span: Default::default() };
    match symbol.sort {
        _ if name.trim().is_empty() => return Err(String::from("the new name is empty").into()),
        _ if name.contains(char::is_control) => {
            return Err(String::from(
                "a name cannot hold a line break or another control character",
            )
            .into());
        }
        Sort::Column if name == "name" => {
            return Err(String::from("no column may be called `name`").into());
        }
        sort if sort.is_free_text() => {}
        Sort::Node => check_identifier(&written, "a node", &mut diagnostics),
        Sort::Input | Sort::Output | Sort::EventValue => {
            check_identifier(&written, "a port", &mut diagnostics)
        }
        _ if name.contains(['$', '@', '.']) => {
            return Err(Objection::new(
                format!("{} is not the name of a {}", quoted(name), symbol.sort.noun()),
                "a rename cannot move a variable or change its sort; give just the new name"
                    .to_string(),
            ));
        }
        _ => check_variable(&written, &mut diagnostics),
    }
    diagnostics
        .into_vec()
        .pop()
        .map_or(Ok(()), |error| Err(Objection::new(error.message, error.help)))
}
