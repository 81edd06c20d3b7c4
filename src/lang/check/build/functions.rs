//! Calls of the game's Functions: by a `call` node, by an `evaluate` node, and in an expression.

use super::expressions::Labelled;
use super::ports::Ports;
use super::{Builder, Operand};
use crate::base::words::{listed, quoted};
use crate::base::{Access, Span, Spelling, SymbolKind, Text, Type, Use};
use crate::content::format::library;
use crate::lang::check::functions::{Signature, call_name};
use crate::lang::check::model::{Evaluation, Operation};

impl<'a> Builder<'a, '_> {
    /// The Function that a node names, and its `args` in order of name.
    pub(super) fn called_by_node(
        &mut self,
        ports: &Ports,
    ) -> Option<(&'a Signature, Vec<Operand>)> {
        let (name, functions) = (ports.name("function")?, self.scope.functions);
        let is_in_library = self.graph.name.starts_with(library::PREFIX);
        let is_in_reach = |name: &&str| is_in_library || !library::is_internal(name);
        let Some(signature) = functions.get(&name).filter(|_| is_in_reach(&&*name)) else {
            if !self.scope.is_partial {
                self.unknown(
                    ports.span("function"),
                    "function",
                    &name,
                    functions.names().filter(is_in_reach),
                )
                .note("functions are read from the `.json` files under `functions/`");
            }
            return None;
        };
        let are_required = !ports.has_unknown_key && ports.get("args").is_none();
        let owner = format!("the function {} has no input", quoted(&name));
        let among = SymbolKind::Input.of(SymbolKind::Function.named(&name));
        let args = self.named_values(ports.values, &signature.inputs, among, &owner, are_required);
        if &*name == library::REBIND {
            // Arguments are in order of name, and `input` comes first.
            args.iter().take(1).for_each(|input| self.named_input(input));
        }
        Some((signature, args))
    }

    /// Checks and indexes an argument that names one of the game's `inputs`.
    fn named_input(&mut self, operand: &Operand) {
        let inputs = &self.scope.catalog.inputs;
        let literal = operand.as_literal().and_then(|value| value.as_text());
        if let Some(name) = literal.filter(|name| inputs.find(name).is_none()) {
            self.unknown(operand.span, "named input", name, inputs.names());
        } else if self.is_indexing() {
            self.index_operand(operand, crate::base::Access::Set, &SymbolKind::NamedInput.into());
        }
    }

    pub(super) fn evaluate_node(&mut self, ports: &Ports, span: Span) -> Operand {
        let Some((signature, args)) = self.called_by_node(ports) else {
            return Operand::invalid(span);
        };
        let output = (signature.outputs.len() == 1).then_some(0);
        self.evaluation(signature, (0..args.len()).collect(), args, output, span)
    }

    fn evaluation(
        &mut self,
        signature: &Signature,
        order: Vec<usize>,
        args: Vec<Operand>,
        output: Option<usize>,
        span: Span,
    ) -> Operand {
        let ty = output.map_or(Type::Any.list(), |position| signature.outputs[position].1.clone());
        let call = Evaluation { function: signature.graph, order, output, is_random: false };
        self.vertex(Operation::Evaluate(Box::new(call)), ty, args, span)
    }

    /// A call in an expression, of a name that some Function has. `follower` is the name after it and a `.`, which this
    /// takes if that is one of the Function's outputs.
    pub(super) fn call_in_expression(
        &mut self,
        (written, name_span): (&str, Span),
        args: Vec<Labelled>,
        follower: &mut Option<(String, Span)>,
        span: Span,
    ) -> Operand {
        let functions = self.scope.functions;
        let mut meant = functions.called(written);
        let (1, Some(name)) = (meant.len(), meant.next()) else {
            let message = format!(
                "{} could mean the functions {}",
                quoted(written),
                listed(functions.called(written))
            );
            return self.refuse(
                name_span,
                message,
                "rename one, or name it in full in an `evaluate` node",
            );
        };
        let symbol = SymbolKind::Function.named(name);
        if self.is_indexing() {
            let used = Use {
                symbol: symbol.clone(),
                span: name_span,
                spelling: Spelling::Unspaced,
                access: Access::Read,
            };
            self.diagnostics.symbols.uses.push(used);
        }
        let Some(signature) =
            functions.get(name).filter(|_| written.starts_with(char::is_uppercase))
        else {
            let message = format!(
                "an expression can call a function only if its name starts with a capital letter, and {} does not",
                quoted(name)
            );
            return self.refuse(
                name_span,
                message,
                "rename it, or run it with an `evaluate` or a `call` node",
            );
        };
        let Some((order, args)) = self.arguments(name, &signature.inputs, args, span) else {
            return Operand::invalid(span);
        };
        let outputs = &signature.outputs;
        let position =
            |(port, _): &(String, Span)| outputs.iter().position(|(known, _)| **known == **port);
        let has_members = |ty: &Type| {
            matches!(
                ty,
                Type::Vector
                    | Type::Color
                    | Type::Object
                    | Type::Location
                    | Type::Structure(_)
                    | Type::Any
            )
        };
        let is_named = |port: &mut (String, Span)| match &outputs[..] {
            [(_, ty)] => position(port).is_some() && !has_members(ty),
            several => !several.is_empty(),
        };
        let output = match follower.take_if(is_named) {
            Some(ref named @ (ref port, span)) => {
                self.diagnostics.symbols.word(
                    Access::Read,
                    SymbolKind::Output.of(symbol),
                    port,
                    span,
                );
                if position(named).is_none() {
                    self.unknown(span, "output", port, outputs.iter().map(|(known, _)| &**known))
                        .message =
                        format!("the function {} has no output {}", quoted(name), quoted(port));
                    return Operand::invalid(span);
                }
                position(named)
            }
            None if outputs.len() > 1 => {
                let message = format!(
                    "the function {} has several outputs: {}",
                    quoted(name),
                    listed(outputs.iter().map(|(it, _)| &**it))
                );
                return self.refuse(
                    span,
                    message,
                    format!("name one, as in `{written}(…).{}`", outputs[0].0),
                );
            }
            None => (!outputs.is_empty()).then_some(0),
        };
        let value = self.evaluation(signature, order, args, output, span);
        // One with no outputs is not pure, which is reported once all Functions are known.
        if outputs.is_empty() { Operand::invalid(span) } else { value }
    }

    /// For each of a Function's inputs, which argument it is; and the arguments, each fitted to its input.
    fn arguments(
        &mut self,
        function: &str,
        inputs: &[(Text, Type)],
        args: Vec<Labelled>,
        span: Span,
    ) -> Option<(Vec<usize>, Vec<Operand>)> {
        let (mut order, mut fitted, is_lone) =
            (vec![None; inputs.len()], Vec::new(), inputs.len() == 1 && args.len() == 1);
        let names = || inputs.iter().map(|(name, _)| &**name);
        let usage = || {
            format!(
                "write `{}({})`",
                call_name(function),
                Vec::from_iter(names().map(|it| format!("{it}: …"))).join(", ")
            )
        };
        for (label, value) in args {
            let position = match &label {
                None if is_lone => 0,
                None => {
                    let what = if inputs.is_empty() {
                        "has no inputs"
                    } else {
                        "takes its inputs by name"
                    };
                    self.error(value.span, format!("the function {} {what}", quoted(function)))
                        .help(usage());
                    return None;
                }
                Some((name, span)) => {
                    self.diagnostics.symbols.word(
                        Access::Set,
                        SymbolKind::Input.of(SymbolKind::Function.named(function)),
                        name,
                        *span,
                    );
                    let Some(position) = names().position(|known| known == name) else {
                        self.unknown(*span, "input", name, names()).message = format!(
                            "the function {} has no input called {}",
                            quoted(function),
                            quoted(name)
                        );
                        return None;
                    };
                    if order[position].is_some() {
                        self.error(*span, format!("{} is given twice", quoted(name)));
                        return None;
                    }
                    position
                }
            };
            order[position] = Some(fitted.len());
            fitted.push(self.convert(value, &inputs[position].1));
        }
        let missing = Vec::from_iter(
            names().zip(&order).filter(|(_, given)| given.is_none()).map(|(name, _)| name),
        );
        if !missing.is_empty() {
            self.error(span, format!("this call lacks {}", listed(missing.into_iter())))
                .help(usage());
        }
        Some((order.into_iter().collect::<Option<_>>()?, fitted))
    }
}
