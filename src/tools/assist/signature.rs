//! The signatures of what an expression can call.

use super::cursor::Cursor;
use super::mend::Mended;
use super::{File, kind_of};
use crate::base::{Text, Type};
use crate::content::format::GraphKind;
use crate::lang::registry::{Node, Port, PortType};
use crate::tools::diagram::open_brackets;
use crate::tools::reference::{Page, type_name};

pub struct Signature {
    /// What comes before the parameters, and after them.
    pub opening: String,
    pub closing: String,
    /// Each as `name: type`, with its help.
    pub parameters: Vec<(String, &'static str)>,
    pub help: Page,
}

impl Signature {
    pub const SEPARATOR: &str = ", ";

    pub fn label(&self) -> String {
        let parameters = Vec::from_iter(self.parameters.iter().map(|(label, _)| &**label));
        [&*self.opening, &parameters.join(Self::SEPARATOR), &self.closing].concat()
    }

    fn of_node(node: &Node) -> Self {
        let plain = |ty: &PortType| type_name(ty).replace('`', "");
        let parameter = |port: &Port| {
            let mark = if port.is_required() || node.is_variadic { "" } else { "?" };
            (format!("{}{mark}: {}", port.name, plain(&port.ty)), port.help)
        };
        let mut parameters = Vec::from_iter(node.inputs.iter().map(parameter));
        if node.is_variadic {
            parameters.truncate(3);
            parameters.last_mut().into_iter().for_each(|(label, _)| *label = "…".into());
        }
        let result = node.outputs.first().map(|output| format!(" -> {}", plain(&output.ty)));
        let mut help = Page::default();
        help.paragraph(node.help);
        Self {
            opening: format!("{}(", node.name),
            closing: format!("){}", result.unwrap_or_default()),
            parameters,
            help,
        }
    }
}

/// `coins: number, among: number`.
pub fn ports(ports: &[(Text, Type)]) -> String {
    Vec::from_iter(ports.iter().map(|(name, ty)| format!("{}: {ty}", &**name)))
        .join(Signature::SEPARATOR)
}

impl File<'_> {
    /// That of the innermost call around an offset, and which of its parameters is there.
    pub fn signature_at(self, offset: usize) -> Option<(Signature, Option<usize>)> {
        let mended = Mended::new(self.text, Some(offset));
        let cursor = Cursor::new(kind_of(self.path)?, &mended, mended.hole.as_ref()?.start);
        let typed = cursor.expression(self.analysis().registry())?.before(offset);
        open_brackets(typed).into_iter().rev().find_map(|bracket| {
            let (name, position) = (bracket.name?, bracket.arguments.len() - 1);
            let signature = self.signature(bracket.symbol, name)?;
            let active =
                match self.analysis().registry().get(name).filter(|_| bracket.symbol == "(") {
                    Some(node) if node.is_variadic => {
                        Some(position.min(signature.parameters.len() - 1))
                    }
                    Some(node) => Some(position).filter(|&at| at < node.inputs.len()),
                    None => {
                        let names = self.analysis().labelled(bracket.symbol, name);
                        bracket.position_among(names.iter().map(|(name, _)| name))
                    }
                };
            Some((signature, active))
        })
    }

    /// That of what an expression writes as this name and this bracket.
    pub(super) fn signature(self, bracket: &str, name: &str) -> Option<Signature> {
        let (analysis, mut help) = (self.analysis(), Page::default());
        let closing = if bracket == "{" {
            analysis.catalog.structures.get(name).map(|_| "}".to_string())?
        } else if let Some(node) = analysis.registry().get(name) {
            return node.is_callable().then(|| Signature::of_node(node));
        } else {
            let function = analysis.declared.functions.called(name).next()?;
            help.words(analysis.about(GraphKind::Function, function));
            format!("){}", results(&analysis.declared.functions.get(function)?.outputs))
        };
        let parameters = analysis.labelled(bracket, name).into_iter();
        let parameters = parameters.map(|(name, ty)| (format!("{name}: {ty}"), "")).collect();
        Some(Signature { opening: format!("{name}{bracket}"), closing, parameters, help })
    }
}

/// ` -> rest: number`, or nothing.
pub fn results(outputs: &[(Text, Type)]) -> String {
    if outputs.is_empty() { String::new() } else { format!(" -> {}", ports(outputs)) }
}
