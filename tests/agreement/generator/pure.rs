//! Pure Functions, and the three ways to call them. They cannot burn fuel, so `depth` ends their recursion.

use serde_json::{Value as Json, json};

use super::declarations::{Function, types};
use super::{Builder, Scope, Type};

impl<'a> Builder<'a> {
    pub(super) fn pure_function(mut self, at: usize) -> Json {
        let all = &self.declared.pure;
        let Function { name, inputs, outputs, recurses } = &all[at];
        let (locals, mut declared) = (self.locals(), types(inputs));
        self.variables.extend(inputs.iter().cloned());
        (self.outputs, self.is_pure) = (Some(&outputs[..]), true);
        // One that calls nothing may be inlined.
        self.callees = if *recurses || self.dice.percent(50) { &[] } else { &all[..at] };
        let mut first = self.pure_body(!recurses);
        if *recurses {
            declared["depth"] = json!("number");
            self.callees = &all[at - 1..];
            let deeper = self.pure_body(true);
            first = self.add(json!({ "type": "if", "a": { "expr": "depth" }, "compare": ">", "b": 0, "true": deeper, "false": first }));
        }
        self.add(json!({ "type": "flow_in", "next": first }));
        json!({
            "format": 1,
            "function": name,
            "inputs": declared,
            "outputs": types(outputs),
            "locals": locals,
            "nodes": self.nodes,
        })
    }

    fn pure_body(&mut self, may_act: bool) -> String {
        let mut scope = Scope::default();
        let body = (may_act && self.dice.percent(60)).then(|| self.flow(&mut scope, 2, 1));
        let last = (body.is_none() || self.dice.percent(90)).then(|| {
            let mut node = self.return_node(&mut scope);
            if self.dice.percent(60)
                && let Some((output, value)) = self.around_a_call(&mut scope)
            {
                node["values"][output] = json!({ "expr": value });
            }
            self.add(node)
        });
        match body {
            Some(body) => self.add(json!({ "type": "sequence", "steps": [body], "next": last })),
            None => last.unwrap(),
        }
    }

    /// An output, and an expression for it that reads one data node on both sides of a call.
    fn around_a_call(&mut self, scope: &mut Scope) -> Option<(String, String)> {
        let (output, ty) = self.dice.pick(self.outputs?);
        self.callee(Some(ty))?;
        let (shared, call) = (self.data_node(scope, ty, 1), self.pure_call(scope, ty, 1)?);
        Some((
            output,
            match ty {
                "number" => format!("{shared}.value * 3 + {call} - {shared}.value"),
                _ => format!("[{shared}.value, {call}, {shared}.value][1 + step() % 2]"),
            },
        ))
    }

    /// One with an output of the type, if that is given.
    fn callee(&mut self, ty: Option<Type>) -> Option<&'a Function> {
        let gives =
            |function: &&Function| function.outputs.iter().any(|it| ty.is_none_or(|ty| ty == it.1));
        self.dice.pick_if(&Vec::from_iter(self.callees), gives)
    }

    fn depth_argument(&mut self) -> &'static str {
        if self.is_pure { "depth - 1" } else { self.dice.pick(&["1", "2"]) }
    }

    pub(super) fn pure_call(
        &mut self,
        scope: &mut Scope,
        ty: Type,
        depth: usize,
    ) -> Option<String> {
        let Function { name, inputs, outputs, recurses } = self.callee(Some(ty))?;
        let mut args = self.labelled(scope, inputs, depth);
        if *recurses {
            args.push(format!("depth: {}", self.depth_argument()));
        }
        if let [lone] = &mut args[..]
            && self.dice.percent(50)
        {
            *lone = lone.split_once(": ")?.1.into();
        }
        let call = format!("{}({})", name.replace(' ', ""), args.join(", "));
        let (output, _) = self.dice.pick_if(outputs, |it| it.1 == ty)?;
        Some(if outputs.len() == 1 { call } else { format!("{call}.{output}") })
    }

    pub(super) fn evaluate_node(
        &mut self,
        scope: &mut Scope,
        ty: Type,
        depth: usize,
    ) -> Option<Json> {
        let (depth, function) = (depth.checked_sub(1)?, self.callee(Some(ty))?);
        let node = self.calling_node("evaluate", function, scope, depth);
        Some(self.one_output(scope, node, &function.outputs, ty))
    }

    pub(super) fn pure_call_node(&mut self, id: &str, scope: &mut Scope) -> Option<Json> {
        let function = self.callee(None)?;
        let node = self.calling_node("call", function, scope, 1);
        scope
            .outputs
            .extend(function.outputs.iter().map(|(name, ty)| (format!("{id}.{name}"), *ty)));
        Some(node)
    }

    fn calling_node(
        &mut self,
        sort: &str,
        function: &Function,
        scope: &mut Scope,
        depth: usize,
    ) -> Json {
        let mut args = Json::Null;
        function.inputs.iter().for_each(|(name, ty)| args[name] = self.wire(scope, ty, depth));
        if function.recurses {
            args["depth"] = json!({ "expr": self.depth_argument() });
        }
        json!({ "type": sort, "function": function.name, "args": args })
    }
}
