//! The names that an expression in a graph can use, and finishing one that is half typed.

use rustc_hash::FxHashSet;

use super::context::{Wanted, ends_operand, last_operand, open_brackets};
use super::{Analysis, Diagram};
use crate::base::vectors::AXES;
use crate::base::words::continues_identifier;
use crate::base::{Color, FieldId, Type};
use crate::content::format::GraphKind;
use crate::lang::check::call_name;
use crate::lang::check::expression::{in_quotes, tokens};
use crate::lang::registry::PortType;
use crate::tools::edit::Brackets;
use crate::world::{Property, gate_of};

/// What sort of thing a name stands for, as far as an icon can tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Category {
    Variable,
    Field,
    Function,
    Structure,
    Event,
    Graph,
    Node,
    Key,
    Keyword,
    Value,
    File,
}

/// Something that can be typed next in an expression.
pub struct Word {
    /// A function ends in `(`, or in `()` if it takes nothing; a structure ends in `{`, and a label in `: `.
    pub text: String,
    pub category: Category,
    pub ty: Option<Type>,
    pub help: String,
}

impl Word {
    fn new(text: impl Into<String>, category: Category, ty: impl Into<Option<Type>>) -> Self {
        Self { text: text.into(), category, ty: ty.into(), help: String::new() }
    }

    fn helped(self, help: &str) -> Self {
        Self { help: help.into(), ..self }
    }
}

/// The name or the path that ends `typed`, which may be empty.
pub fn last_word(typed: &str) -> &str {
    let is_part = |c: char| continues_identifier(c) || matches!(c, '$' | '@' | '.');
    &typed[typed.trim_end_matches(is_part).len()..]
}

impl Analysis {
    /// What could take the place of the last word of an expression, best first.
    pub fn completions(&self, diagram: &Diagram, typed: &str) -> Vec<String> {
        let word = last_word(typed);
        if word.is_empty() || open_text(typed).is_some() {
            return Vec::new();
        }
        let (start, words) = self.words(diagram, typed, &Wanted::default());
        let stem = &typed[typed.len() - word.len()..start];
        let names = words.into_iter().map(|it| format!("{stem}{}", it.text));

        let wanted = word.to_lowercase();
        let rank = |name: &str| {
            let name = name.to_lowercase();
            let mut parts = name.match_indices(['$', '@', '.', '_']).map(|(at, _)| &name[at + 1..]);
            [name.starts_with(&wanted), parts.any(|part| part.starts_with(&wanted))]
                .iter()
                .position(|is_match| *is_match)
        };
        let mut seen = FxHashSet::default();
        let others = names.filter(|name| name != word && seen.insert(name.clone()));
        let mut found: Vec<_> = others.filter_map(|name| Some((rank(&name)?, name))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, name)| name).collect()
    }

    /// Where the name that ends `typed` starts, and all that could stand there, whatever has been typed of it.
    /// What suits the place comes first. `whole` is what the expression must give.
    pub fn words(&self, diagram: &Diagram, typed: &str, whole: &Wanted) -> (usize, Vec<Word>) {
        if let Some(quote) = open_text(typed) {
            let wanted = self.wanted(diagram, &typed[..quote], whole);
            return (quote + 1, names_in_quotes(&wanted, typed.as_bytes()[quote].into()).collect());
        }
        let before = typed.trim_end_matches(continues_identifier);
        let (start, operand, mut words) = match before.strip_suffix('.') {
            Some(path) => {
                let stem = last_operand(path);
                (before.len(), path.trim_end().len() - stem.len(), self.members(diagram, stem))
            }
            None => {
                let start = before.trim_end_matches(['$', '@']).len();
                (start, start, self.roots(diagram))
            }
        };
        let is_number = typed[operand..].starts_with(|c: char| c.is_ascii_digit());
        if is_number || ends_operand(&typed[..operand]) {
            return (start, Vec::new());
        }
        let wanted = self.wanted(diagram, &typed[..operand], whole);
        words.sort_by_key(|word| !word.ty.as_ref().is_some_and(|ty| wanted.is_met_by(ty)));
        if start == operand {
            let names = names_in_quotes(&wanted, '\'');
            let names = names.map(|name| Word { text: format!("'{}'", name.text), ..name });
            words.splice(..0, self.labels(&typed[..start]).into_iter().chain(names));
        }
        if let Some(sign) = typed[start..].chars().next().filter(|c| "$@".contains(*c)) {
            words.retain(|word| word.text.starts_with(sign));
        }
        (start, words)
    }

    /// What a value can start with.
    fn roots(&self, diagram: &Diagram) -> Vec<Word> {
        use Category::{Function, Keyword, Node, Structure, Variable};
        let locals = diagram.locals.iter().cloned().zip(diagram.local_types.iter().cloned());
        let variables = locals.chain(self.lasting_variables(diagram));
        let mut words = Vec::from_iter(variables.map(|(name, ty)| {
            let property = name.strip_prefix("self.transform.").and_then(Property::named);
            Word::new(name, Variable, ty).helped(property.map_or("", Property::help))
        }));
        for card in &diagram.cards {
            words.extend(card.outputs.iter().map(|it| {
                Word::new(format!("{}.{}", card.id, it.name), Node, it.ty.clone()).helped(&it.help)
            }));
        }
        let opening = |is_bare| if is_bare { "()" } else { "(" };
        for name in self.pure_functions().filter(|name| name.starts_with(char::is_uppercase)) {
            words.extend(self.declared.functions.get(name).map(|signature| {
                let ty =
                    if let [(_, ty)] = &signature.outputs[..] { Some(ty.clone()) } else { None };
                Word::new(call_name(name) + opening(signature.inputs.is_empty()), Function, ty)
            }));
        }
        words.extend(self.catalog.structures.iter().map(|(_, it)| {
            Word::new(format!("{}{{", it.name), Structure, Type::Structure(it.clone()))
        }));
        for node in self.registry.iter().filter(|it| it.is_callable() && self.allows(it, diagram)) {
            let ty = match node.outputs.first().map(|output| &output.ty) {
                Some(PortType::Is(ty)) => Some(ty.clone()),
                Some(PortType::Measure) => Some(Type::Number),
                _ => None,
            };
            let call = format!("{}{}", node.name, opening(node.inputs.is_empty()));
            words.push(Word::new(call, Function, ty).helped(node.help));
        }
        if diagram.kind != GraphKind::Element {
            words.push(Word::new("self", Keyword, Type::Object));
        }
        words.push(Word::new("local.index", Keyword, Type::Number));
        words.extend(["true", "false"].map(|word| Word::new(word, Keyword, Type::Boolean)));
        words.push(Word::new("none", Keyword, Type::None));
        words
    }

    /// What can follow `stem` and a `.`.
    fn members(&self, diagram: &Diagram, stem: &str) -> Vec<Word> {
        let field = |name: &str, ty: &Type| Word::new(name, Category::Field, ty.clone());
        let properties = |prefix: &'static str| {
            let named = move |it: &Property| field(&format!("{prefix}{}", it.name()), &it.ty());
            Property::ALL.iter().map(move |it| named(it).helped(it.help()))
        };
        if let Some(card) = diagram.cards.iter().find(|card| card.id == stem) {
            return card
                .outputs
                .iter()
                .map(|it| field(&it.name, &it.ty).helped(&it.help))
                .collect();
        }
        if stem == "local" {
            return vec![field("index", &Type::Number)];
        }
        if stem.ends_with(".transform") {
            return properties("").collect();
        }
        let functions = &self.declared.functions;
        let call = stem.strip_suffix(')').map(open_brackets).and_then(|mut open| open.pop());
        let called = call.and_then(|call| functions.get(functions.called(call.name?).next()?));
        let outputs = called.iter().flat_map(|signature| &signature.outputs);
        let mut words = Vec::from_iter(outputs.map(|(name, ty)| field(name, ty)));

        // The `@` may belong to the name that is being typed.
        let bare = stem.trim_start_matches('@');
        let shared = self.type_of(diagram, stem).filter(|_| bare != stem);
        let wants_shared = bare != stem && shared.is_none();
        match shared.or_else(|| self.type_of(diagram, bare)) {
            Some(Type::Vector) => words.extend(AXES.map(|it| field(it, &Type::Number))),
            Some(Type::Color) => words.extend(Color::CHANNELS.map(|it| field(it, &Type::Number))),
            Some(Type::Structure(it)) => {
                words.extend(it.fields.iter().map(|it| field(&it.name, &it.ty)))
            }
            Some(Type::Object | Type::Location | Type::Any) => {
                for id in self.fields((bare == "self").then_some(diagram)) {
                    let (name, ty) = (self.catalog.fields.name(id), &self.catalog.fields[id]);
                    let is_offered = name.starts_with('@') == wants_shared;
                    words.extend(is_offered.then(|| field(name.trim_start_matches('@'), ty)));
                }
                words.extend(properties("transform.").filter(|_| !wants_shared));
            }
            _ => {}
        }
        words
    }

    /// The inputs of a Function or the fields of a structure, if one of them can follow `before`.
    fn labels(&self, before: &str) -> Vec<Word> {
        let mut brackets = Brackets::default();
        tokens(before).for_each(|(token, _)| brackets.pass(token));
        let Some((bracket, name)) = brackets.label_owner() else { return Vec::new() };
        let open = open_brackets(before).pop();
        let given = Vec::from_iter(open.iter().flat_map(|open| open.labels().flatten()));
        let left = self.labelled(bracket, name).into_iter().filter(|(it, _)| !given.contains(it));
        left.map(|(name, ty)| Word::new(format!("{name}: "), Category::Key, ty.clone())).collect()
    }

    /// The fields of a structure if the bracket is `{`, or else the inputs of a Function.
    pub fn labelled(&self, bracket: &str, name: &str) -> Vec<(&str, &Type)> {
        if bracket == "{" {
            let fields = self.catalog.structures.get(name).into_iter().flat_map(|it| &it.fields);
            return fields.map(|field| (&*field.name, &field.ty)).collect();
        }
        let called = self.declared.functions.called(name);
        let inputs = called.filter_map(|it| self.declared.function_inputs(it)).flatten();
        inputs.map(|(name, ty)| (&**name, ty)).collect()
    }

    /// The locals, and then the variables of the game and of `self` whose type `fits`, as they are written.
    pub(super) fn variables(&self, diagram: &Diagram, fits: impl Fn(&Type) -> bool) -> Vec<String> {
        let lasting = self.lasting_variables(diagram).into_iter().filter(|(_, ty)| fits(ty));
        diagram.locals.iter().cloned().chain(lasting.map(|(name, _)| name)).collect()
    }

    fn lasting_variables(&self, diagram: &Diagram) -> Vec<(String, Type)> {
        let catalog = &self.catalog;
        let global = |(id, slot): (_, &crate::world::Slot)| {
            (format!("${}", catalog.globals.name(id)), slot.ty.clone())
        };
        let mut variables: Vec<_> = catalog.globals.iter().map(global).collect();
        if diagram.kind == GraphKind::Element {
            return variables;
        }
        for id in self.fields(Some(diagram)) {
            let name = catalog.fields.name(id);
            let written = match name.strip_prefix('@') {
                Some(shared) => format!("@self.{shared}"),
                None => format!("self.{name}"),
            };
            variables.push((written, catalog.fields[id].clone()));
        }
        let property = |it: &Property| (format!("self.transform.{}", it.name()), it.ty());
        variables.extend(Property::ALL.iter().map(property));
        variables
    }

    /// The variables that `self` has in a graph, or with none, that any object has.
    fn fields(&self, graph: Option<&Diagram>) -> Vec<FieldId> {
        let catalog = &*self.catalog;
        let mut fields = match graph.filter(|graph| graph.kind == GraphKind::Component) {
            Some(component) => self.declared.fields_of(&component.name, catalog),
            None => {
                // A structure that no object uses is only a type.
                let is_of_structure =
                    |id| catalog.members.contains_key(&id) || catalog.fields.name(id).contains('.');
                let is_held = |id| catalog.kinds.iter().any(|(_, kind)| kind.slot(id).is_some());
                let all = catalog.fields.iter().map(|(id, _)| id);
                all.filter(|&id| !is_of_structure(id) || is_held(id)).collect()
            }
        };
        let is_used = |members: &[_]| members.first().is_some_and(|it| fields.contains(it));
        let wholes = catalog.members.iter().filter(|(id, it)| is_used(it) && !fields.contains(id));
        fields.extend(Vec::from_iter(wholes.map(|(id, _)| *id)));
        fields.retain(|&id| !catalog.is_mode(id) && gate_of(catalog, id).is_none());
        fields
    }
}

/// The texts among the literals that are wanted, as they are written between these quotes.
fn names_in_quotes(wanted: &Wanted, quote: char) -> impl Iterator<Item = Word> {
    let names = wanted.literals.iter().filter_map(|literal| literal.as_str());
    names.map(move |name| Word::new(in_quotes(name, quote), Category::Value, None))
}

/// Where the quote is that is still open at the end of an expression.
fn open_text(typed: &str) -> Option<usize> {
    let (token, range) = tokens(typed).last()?;
    (token.is_none() && typed[range.clone()].starts_with(['\'', '"'])).then_some(range.start)
}
